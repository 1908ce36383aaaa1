/* Call counts: an open-addressed table on (call site, callee), safe under any preemption. A CPU
 * port's hook handles the hits. The rest is bareprof_arcs_miss, which Thumb-2 has in its hook. */
#ifndef BAREPROF_ARCS_H
#define BAREPROF_ARCS_H

#include "runtime.h"

/* The hooks have no "is it running" test. A multiplier of 0 sends every call to slot 0, which is
 * never used, and any other value, such as uninitialised RAM holds, stays inside the table. */
struct bareprof_arcs {
    struct bareprof_arcs_header header;
    struct bareprof_arc slots[BAREPROF_ARC_SLOTS];
};

extern volatile struct bareprof_arcs bareprof_arcs;

/* The first slot to look at. The search goes upwards, and ends at a slot whose `sum` is 0. */
BAREPROF_INLINE uint32_t bareprof_arcs_home(uint32_t sum)
{
    return sum * bareprof_arcs.header.multiplier >> BAREPROF_ARC_HASH_SHIFT;
}

/* Counts one call in any state of the table: a new arc, a count about to wrap, no room, stopped. */
BAREPROF_UNTRACED void bareprof_arcs_miss(uint32_t sum, uint32_t caller);

/* Notes a call for which there is no slot. */
BAREPROF_UNTRACED void bareprof_arcs_lose(uint32_t sum, uint32_t caller);

#endif
