// Exceptions that leave timed functions, in a loop that goes on to other work.
#define SEPARATE __attribute__((noinline))

static volatile unsigned sink;

extern "C" SEPARATE void thrower()
{
    if (sink != ~0U) {
        throw 1;
    }
}

extern "C" SEPARATE void middle()
{
    thrower();
    sink = 1;
}

extern "C" SEPARATE void after_catch()
{
    for (unsigned i = 0; i < 20000; i++) {
        sink = i;
    }
}

int main()
{
    for (int i = 0; i < 20; i++) {
        try {
            middle();
        } catch (int) {
            sink = 0;
        }
        after_catch();
    }
}
