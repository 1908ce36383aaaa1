/* What every bundled timer driver starts with. */
#ifndef BAREPROF_TIMERS_DRIVER_H
#define BAREPROF_TIMERS_DRIVER_H

#include "../runtime.h"

#ifdef BAREPROF_TIMER_HEADER
#include BAREPROF_TIMER_HEADER
#endif

#define TIMER_REGISTER(offset) (*(volatile uint32_t *)((uintptr_t)(BAREPROF_TIMER_BASE) + (offset)))

#endif
