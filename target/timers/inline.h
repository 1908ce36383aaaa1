/* The sampler reads the timer and moves its deadline through these two. Where a call would cost a
 * large frame, the driver's code stands in its header, and the driver wraps it for everybody else.
 */
#ifndef BAREPROF_TIMERS_INLINE_H
#define BAREPROF_TIMERS_INLINE_H

#include "../runtime.h"

#if defined(BAREPROF_TIMER_CLINT)
#include "clint.h"
#elif defined(BAREPROF_TIMER_CMSDK)
#include "cmsdk.h"
#elif defined(BAREPROF_TIMER_A9_PRIVATE)
#include "a9_private.h"
#elif defined(BAREPROF_TIMER_ARM_GENERIC)
#include "arm_generic.h"
#else
#define bareprof_timer_read_inline() bareprof_timer_advance(0)
#define bareprof_timer_advance_inline bareprof_timer_advance
#endif

#endif
