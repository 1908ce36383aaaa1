/* What every bundled timer driver starts with. */
#ifndef BAREPROF_TIMERS_DRIVER_H
#define BAREPROF_TIMERS_DRIVER_H

#include "../runtime.h"

#ifdef BAREPROF_TIMER_HEADER
#define BAREPROF_USER_HEADER BAREPROF_TIMER_HEADER
#include "../include/bareprof_user_header.h"
#endif

#define TIMER_REGISTER(offset) (*(volatile uint32_t *)((uintptr_t)(BAREPROF_TIMER_BASE) + (offset)))

#endif
