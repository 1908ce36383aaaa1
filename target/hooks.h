/* Opens and shuts the hooks that the compiler calls, whichever this build has. */
#ifndef BAREPROF_HOOKS_H
#define BAREPROF_HOOKS_H

#include "arcs.h"
#include "hooks/handlers.h"
#include "timeline/events.h"
#include "timing/timing.h"

/* The hooks that tell the time, which they cannot without the timer. */
BAREPROF_INLINE void bareprof_clocked_hooks_enable(bool enable)
{
    enable = enable && bareprof_has_timer();
    bareprof_timing_enable(enable);
    bareprof_timeline_enable(enable);
}

/* It can be long, and lets interrupts in if the caller does. */
BAREPROF_INLINE void bareprof_hooks_enable(bool enable)
{
#ifdef BAREPROF_CALLS
    bareprof_arcs.header.multiplier = enable ? BAREPROF_ARCS_OPEN : 0;
#endif
    bareprof_clocked_hooks_enable(enable);
}

/* The hooks' share of a sample. It may be preempted. */
BAREPROF_INLINE void bareprof_hooks_attend(void)
{
    bareprof_timing_attend();
    bareprof_hook_new_handlers();
}

#endif
