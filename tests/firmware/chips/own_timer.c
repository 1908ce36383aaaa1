/* Sets a timer up before the profiler starts. SET_UP lists addresses and values in turn. */
#include "../accuracy/scenario.h"

#ifndef SET_UP
#define SET_UP 0x40000c00, 1
#endif
#define WORDS (sizeof set_up / sizeof set_up[0])

static const uint32_t set_up[] = {SET_UP};

static SEPARATE void register_was_left_alone(void)
{
}

void before_profiling(void)
{
    for (uint32_t i = 0; i < WORDS; i += 2) {
        REGISTER(set_up[i]) = set_up[i + 1];
    }
}

int main(void)
{
    for (uint32_t i = 0; i < WORDS; i += 2) {
        if (REGISTER(set_up[i]) == set_up[i + 1]) {
            register_was_left_alone();
        }
    }
    return 0;
}
