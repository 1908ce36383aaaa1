// Time spent in a throw, in the destructors that it runs, and in the handler that catches it.
#include "work.h"

extern "C" APART void spin(uint32_t turns)
{
    count_down(turns);
}

struct Guard {
    ~Guard()
    {
        spin(6000);
    }
};

extern "C" APART void fail()
{
    throw 1;
}

extern "C" APART void clean_up()
{
    Guard guard;
    fail();
}

int main()
{
    for (int round = 0; round < 300; round++) {
        try {
            clean_up();
        } catch (int) {
            spin(6000);
        }
    }
}
