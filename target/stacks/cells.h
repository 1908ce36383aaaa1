/* What adding to the stack table and making room in it share. */
#ifndef BAREPROF_CELLS_H
#define BAREPROF_CELLS_H

#include "tree.h"

/* The last cell of a chain names its bucket, so a cell can be unlinked without its hash. */
#define BAREPROF_CHAIN_END 0x1000u

#define BAREPROF_HEAVY (1u << 31) /* such a sample joins no lottery, so no count wraps */

BAREPROF_INLINE uint32_t bareprof_next(const struct bareprof_cell *cell)
{
    return cell->links >> BAREPROF_NEXT_SHIFT;
}

BAREPROF_INLINE bool bareprof_is_cell(uint32_t index)
{
    return index - 1U < BAREPROF_MAX_CELLS;
}

BAREPROF_INLINE bool bareprof_is_sample(const struct bareprof_cell *cell)
{
    return (cell->links & BAREPROF_SPREAD_MASK) != 0;
}

/* True with a chance of `part` in `whole`. */
BAREPROF_INLINE bool bareprof_draw(uint32_t part, uint32_t whole)
{
    return bareprof_scale(bareprof_random(), whole) < part;
}

/* The events that a sample has won from other functions. */
BAREPROF_INLINE uint32_t bareprof_winnings(const struct bareprof_cell *cell)
{
    uint32_t spread = (cell->links & BAREPROF_SPREAD_MASK) >> BAREPROF_SPREAD_SHIFT;
    uint32_t won = spread >= BAREPROF_SPREAD_FIRST_SIZE ? BAREPROF_SPREAD_SIZE(spread) : 0U;
    return won < cell->count ? won : cell->count;
}

BAREPROF_INLINE void bareprof_set_sample(struct bareprof_cell *cell, uint32_t events,
                                         uint32_t spread)
{
    cell->count = events;
    cell->links = (cell->links & ~BAREPROF_SPREAD_MASK) | spread;
}

/* The spread, in place in `links`, for `won` events. */
BAREPROF_UNTRACED uint32_t bareprof_spread_for(uint32_t won);

/* Frees a sample, and the callers that it alone had. */
BAREPROF_UNTRACED void bareprof_release(struct bareprof_tree *tree, uint32_t index);

/* Frees at least one cell, unless the table has no two samples that can be merged. */
BAREPROF_UNTRACED bool bareprof_evict(struct bareprof_tree *tree, bool with_care);

#endif
