/* Calls `level` as often as the number of the timer's priority, on a chip with four levels. */
#include <bareprof.h>

#include "../accuracy/scenario.h"

#define TIMER2_PRIORITY (REGISTER(0xe000e408) >> 22 & 3)

static SEPARATE void level(void)
{
    spin_turns(1000);
}

int main(void)
{
    bareprof_stop();
    bareprof_start();
    for (uint32_t i = TIMER2_PRIORITY; i > 0; i--) {
        level();
    }
    return 0;
}
