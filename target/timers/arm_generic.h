/* The part of the generic timer's driver that runs on every sample. */
#ifndef BAREPROF_TIMERS_ARM_GENERIC_H
#define BAREPROF_TIMERS_ARM_GENERIC_H

#include "driver.h"

BAREPROF_INLINE uint64_t bareprof_now(void)
{
    uint64_t now;
    __asm__ volatile("isb\n mrrc p15, 1, %Q0, %R0, c14" : "=r"(now));
    return now;
}

BAREPROF_INLINE void bareprof_set_deadline(uint64_t deadline)
{
    __asm__ volatile("mcrr p15, 3, %Q0, %R0, c14" : : "r"(deadline));
}

/* The timer keeps the time left in a register of its own. */
BAREPROF_INLINE int32_t bareprof_timer_read_inline(void)
{
    uint32_t left;
    __asm__ volatile("isb\n mrc p15, 0, %0, c14, c3, 0" : "=r"(left));
    return (int32_t)(0 - left);
}

BAREPROF_INLINE int32_t bareprof_timer_advance_inline(uint32_t ticks)
{
    uint64_t deadline;
    __asm__ volatile("mrrc p15, 3, %Q0, %R0, c14" : "=r"(deadline));
    deadline += (uint64_t)(int32_t)ticks;
    bareprof_set_deadline(deadline);
    return (int32_t)(bareprof_now() - deadline);
}

#endif
