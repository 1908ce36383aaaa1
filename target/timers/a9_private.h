/* The part of the private timer's driver that runs on every sample. */
#ifndef BAREPROF_TIMERS_A9_PRIVATE_H
#define BAREPROF_TIMERS_A9_PRIVATE_H

#include "driver.h"

#define A9_LOAD TIMER_REGISTER(0x0)
#define A9_CLEAR_INTERRUPT TIMER_REGISTER(0xc)
#define A9_GLOBAL_TIME TIMER_REGISTER(-0x400u)

extern uint32_t bareprof_deadline;

BAREPROF_INLINE int32_t bareprof_timer_read_inline(void)
{
    return (int32_t)(A9_GLOBAL_TIME - bareprof_deadline);
}

BAREPROF_INLINE int32_t bareprof_timer_advance_inline(uint32_t ticks)
{
    A9_CLEAR_INTERRUPT = 1;
    uint32_t left = (bareprof_deadline += ticks) - A9_GLOBAL_TIME;
    A9_LOAD = left; /* if it has passed, the sampler moves it again */
    return (int32_t)(0 - left);
}

#endif
