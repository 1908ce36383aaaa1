// A throw that passes a destructor and two frames, and is caught.
#define APART extern "C" __attribute__((noipa))

static volatile int sink;

APART void work()
{
    sink = sink + 1;
}

struct Guard {
    ~Guard()
    {
        work();
    }
};

APART void fail()
{
    throw 1;
}

APART void clean_up()
{
    Guard guard;
    fail();
}

APART void pass_on()
{
    clean_up();
    sink = 0;
}

APART void recover()
{
    try {
        pass_on();
    } catch (int) {
        work();
    }
    sink = 0;
}

int main()
{
    for (int round = 0; round < 3; round++) {
        recover();
    }
}
