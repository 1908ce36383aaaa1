/* What every bundled timer driver starts with. */
#ifndef BAREPROF_TIMERS_DRIVER_H
#define BAREPROF_TIMERS_DRIVER_H

#include "../runtime.h"

#ifdef BAREPROF_TIMER_HEADER
#define BAREPROF_USER_HEADER BAREPROF_TIMER_HEADER
#include "../include/bareprof_user_header.h"
#endif

#define TIMER_REGISTER(offset) (*(volatile uint32_t *)((uintptr_t)(BAREPROF_TIMER_BASE) + (offset)))

/* The compare value for a deadline, on a timer whose highest count is `top`. Renode's timers miss a
 * match at that count or at 0, so those two deadlines come at 1. */
BAREPROF_INLINE uint32_t bareprof_compare_value(uint32_t deadline, uint32_t top)
{
    return ((deadline + 1) & top) < 2 ? 1 : deadline & top;
}

#endif
