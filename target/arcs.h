/* Call counts: a hash table on (call site, callee), laid out as bareprof_format.h says. A CPU's
 * hook finds an arc and counts the call. For an arc that it does not find, it has
 * bareprof_arcs_make_room change the table, and then looks again. Assembly includes this too. */
#ifndef BAREPROF_ARCS_H
#define BAREPROF_ARCS_H

#include "arch/core.h"

/* Offsets in `bareprof_arcs` and in a slot, for the hooks. arcs.c checks each. */
#define BAREPROF_ARCS_LOST 32
#define BAREPROF_ARCS_MULTIPLIER 44
#define BAREPROF_ARCS_FIRST_SLOT 48
#define BAREPROF_ARC_SUM 0
#define BAREPROF_ARC_CALLER 4
#define BAREPROF_ARC_COUNT 8
#define BAREPROF_ARC_LINK 14
#define BAREPROF_ARC_SIZE_SHIFT 4
#define BAREPROF_ARC_CARRY 4     /* from a count to the 16 bits above it */
#define BAREPROF_ARC_NO_NEXT 1   /* a link above this leads on */
#define BAREPROF_SKETCH_SHIFT 29 /* turns a hash into its word of the sketch */

/* Turns a hash into the first slot of its chain, in the lower half of the table. */
#define BAREPROF_HOME_SHIFT (BAREPROF_HASH_SHIFT(BAREPROF_ARC_SLOTS) + 1)

/* The multiplier while calls are counted. A hit needs no test of it: 0 sends every call to slot 0,
 * which holds no arc, and any other value, such as uninitialised RAM has, stays inside the table.
 * Links are followed only under this value, which a table of another size does not have. */
#define BAREPROF_ARCS_OPEN (0x9e3779b1 + 2 * BAREPROF_ARC_SLOTS)

#define BAREPROF_ARCS_BYTES                                                                        \
    (BAREPROF_ARCS_FIRST_SLOT + (BAREPROF_ARC_SLOTS << BAREPROF_ARC_SIZE_SHIFT))

#ifndef __ASSEMBLER__

#include "arch/claims.h"
#include "arch/hooks.h"

struct bareprof_arc_table {
    struct bareprof_arcs_header header;
    struct bareprof_arc slots[BAREPROF_ARC_SLOTS];
};

extern volatile struct bareprof_arc_table BAREPROF_PER_CORE(bareprof_arcs);

/* Gives the arc a slot, or notes in the sketch that it has none. `last` is the slot at which the
 * hook's search ended. */
BAREPROF_UNTRACED void bareprof_arcs_make_room(uint32_t sum, volatile struct bareprof_arc *last,
                                               uint32_t caller, uint32_t hash);

/* For each sample. A hook cannot note what it has no right to count, so the sampler does. */
BAREPROF_INLINE void bareprof_arcs_watch(void)
{
#if defined(BAREPROF_CALLS) && !defined(BAREPROF_UNPRIVILEGED)
    if (BAREPROF_HOOK_SKIPS_UNPRIVILEGED && bareprof_thread_unprivileged()) {
        bareprof_arcs.header.unprivileged = 1;
    }
#endif
}

#endif
#endif
