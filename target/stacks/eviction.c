/* A full table makes room by lottery: of two light samples, one takes the events of both, with a
 * chance in proportion to its own. That keeps the total exact and every sum of stacks unbiased. */
#include "../runtime.h"

#ifdef BAREPROF_STACKS

#include "cells.h"

#define BAREPROF_SWEEP 10u /* samples among which an eviction chooses */
#define BAREPROF_HASTY_SWEEP 4u

void bareprof_release(struct bareprof_tree *tree, uint32_t index)
{
    struct bareprof_cell *cells = tree->cells;
    do {
        struct bareprof_cell *cell = &cells[index];
        uint32_t next = bareprof_next(cell);
        uint32_t end = next;
        while (end < BAREPROF_CHAIN_END) {
            end = bareprof_next(&cells[end]);
        }
        uint16_t *bucket = &tree->buckets[end - BAREPROF_CHAIN_END];
        if (*bucket == index) {
            *bucket = (uint16_t)next;
        } else {
            struct bareprof_cell *before = &cells[*bucket];
            while (bareprof_next(before) != index) {
                before = &cells[bareprof_next(before)];
            }
            before->links ^= (index ^ next) << BAREPROF_NEXT_SHIFT;
        }
        cell->word = tree->header->first_free;
        tree->header->first_free = (uint16_t)index;
        tree->header->live--;
        if (index == tree->header->open) {
            tree->header->open = BAREPROF_NO_CELL;
        }
        index = BAREPROF_CELL_PARENT(cell->links);
        cell->count = 0;
        cell->links = 0;
    } while (index != BAREPROF_NO_CELL && --cells[index].count == 0);
}

/* Rounding at random lets small gains add up. */
uint32_t bareprof_spread_for(uint32_t won)
{
    uint32_t shift = 0;
    while (won >> shift >= 8U) {
        shift++;
    }
    uint32_t leading = (won >> shift) + bareprof_draw(won & ((1U << shift) - 1U), 1U << shift);
    leading = leading > BAREPROF_SPREAD_FIRST_SIZE ? leading : BAREPROF_SPREAD_FIRST_SIZE;
    return (4U * shift + leading) << BAREPROF_SPREAD_SHIFT;
}

/* Finds up to `wanted` samples from the cursor on, and puts the lightest first. Returns how many.
 */
BAREPROF_INLINE uint32_t bareprof_sweep(struct bareprof_tree *tree, uint16_t *found,
                                        uint32_t wanted)
{
    const struct bareprof_cell *cells = tree->cells;
    uint32_t index = tree->header->cursor;
    uint32_t count = 0;
    for (uint32_t left = tree->header->touched; left != 0 && count < wanted; left--) {
        index = index > 1U ? index - 1U : tree->header->touched;
        if (bareprof_is_sample(&cells[index]) && cells[index].count < BAREPROF_HEAVY) {
            found[count] = (uint16_t)index;
            if (cells[index].count < cells[found[0]].count) {
                found[count] = found[0];
                found[0] = (uint16_t)index;
            }
            count++;
        }
    }
    tree->header->cursor = (uint16_t)index;
    return count;
}

BAREPROF_INLINE uint32_t bareprof_parent(const struct bareprof_cell *cells, uint32_t index)
{
    return BAREPROF_CELL_PARENT(cells[index].links);
}

BAREPROF_INLINE uint32_t bareprof_depth(const struct bareprof_cell *cells, uint32_t index)
{
    uint32_t depth = 0;
    for (; index != BAREPROF_NO_CELL; index = bareprof_parent(cells, index)) {
        depth++;
    }
    return depth;
}

/* How many outer callers two samples have in common, with their root. */
BAREPROF_UNTRACED static uint32_t bareprof_kinship(const struct bareprof_cell *cells, uint32_t a,
                                                   uint32_t a_depth, uint32_t b)
{
    uint32_t b_depth = bareprof_depth(cells, b);
    while (a != b) {
        if (a_depth >= b_depth) {
            a = bareprof_parent(cells, a);
            a_depth--;
        } else {
            b = bareprof_parent(cells, b);
            b_depth--;
        }
    }
    return a_depth;
}

/* Of the samples found that weigh at most `most`, the closest kin of the first. */
BAREPROF_INLINE uint32_t bareprof_closest_kin(const struct bareprof_cell *cells,
                                              const uint16_t *found, uint32_t count, uint32_t most)
{
    uint32_t depth = bareprof_depth(cells, found[0]);
    uint32_t closest = BAREPROF_NO_CELL;
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (cells[found[i]].count > most) {
            continue;
        }
        uint32_t kinship = bareprof_kinship(cells, found[0], depth, found[i]);
        if (closest == BAREPROF_NO_CELL || kinship > best ||
            (kinship == best && cells[found[i]].count < cells[closest].count)) {
            closest = found[i];
            best = kinship;
        }
    }
    return closest;
}

/* With care, a light sample meets its closest kin, so that little time moves between the main
 * branches of the tree. */
bool bareprof_evict(struct bareprof_tree *tree, bool with_care)
{
    struct bareprof_cell *cells = tree->cells;
    uint16_t found[BAREPROF_SWEEP];
    uint32_t count = bareprof_sweep(tree, found, with_care ? BAREPROF_SWEEP : BAREPROF_HASTY_SWEEP);
    if (count < 2U) {
        return false;
    }
    uint32_t first = found[0];
    uint32_t second = found[1];
    for (uint32_t i = 2; i < count; i++) {
        second = cells[found[i]].count < cells[second].count ? found[i] : second;
    }
    if (with_care) {
        tree->header->light = cells[second].count;
        uint32_t most =
            tree->header->light < BAREPROF_HEAVY / 2U ? 2U * tree->header->light : BAREPROF_HEAVY;
        second = bareprof_closest_kin(cells, found, count, most);
    }

    uint32_t events = cells[first].count + cells[second].count;
    uint32_t winner = bareprof_draw(cells[first].count, events) ? first : second;
    struct bareprof_cell *cell = &cells[winner];
    bareprof_set_sample(cell, events,
                        bareprof_spread_for(bareprof_winnings(cell) + events - cell->count));
    bareprof_release(tree, first ^ second ^ winner);
    return true;
}

#endif
