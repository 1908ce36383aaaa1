/* Opens and shuts the hooks that the compiler calls, whichever this build has. */
#ifndef BAREPROF_HOOKS_H
#define BAREPROF_HOOKS_H

#include "arcs.h"
#include "timing/timing.h"

BAREPROF_INLINE void bareprof_hooks_enable(bool enable)
{
#ifdef BAREPROF_CALLS
    bareprof_arcs.header.multiplier = enable ? BAREPROF_ARCS_OPEN : 0;
#endif
    bareprof_timing_enable(enable);
}

#endif
