/* Adding samples to the stack table. */
#include "../runtime.h"

#ifdef BAREPROF_STACKS

#include "cells.h"

#define BAREPROF_CROWDED 12u          /* cells in a line's bucket before new samples scatter */
#define BAREPROF_CAREFUL_EVICTIONS 2u /* for one sample; the rest are hasty */

/* A lottery within one function moves no self time, so the partner may be this many times as heavy
 * as a stranger. It does move time between callers, so it stays below so many cells' share. */
#define BAREPROF_NEAR_RATIO 64u
#define BAREPROF_NEAR_CELLS 10u

void bareprof_tree_open(struct bareprof_tree *tree, void *table, uint32_t bytes)
{
    uint32_t offset = BAREPROF_TREE_CELLS_OFFSET(bytes);
    /* A twelfth, without a division, which Cortex-M0 lacks. */
    uint32_t capacity = (bytes - offset) * 21845U >> 18;
    tree->header = (struct bareprof_tree_header *)table;
    tree->buckets = (uint16_t *)(tree->header + 1);
    tree->bucket_count = BAREPROF_TREE_BUCKETS(bytes);
    tree->cells = (struct bareprof_cell *)(void *)((char *)table + offset) - 1;
    tree->capacity = capacity < BAREPROF_MAX_CELLS ? capacity : BAREPROF_MAX_CELLS;
}

void bareprof_tree_take(struct bareprof_tree *tree, uint32_t *stack, uint32_t *root)
{
    bool too_deep = (uint32_t)(root - stack) > tree->capacity / 2U;
    tree->stack = stack;
    tree->root = too_deep ? stack + tree->capacity / 2U : root;
    tree->displaced = *tree->root;
    if (too_deep) {
        *tree->root = *root | BAREPROF_ROOT_CUT;
    }
}

void bareprof_tree_put_back(const struct bareprof_tree *tree)
{
    *tree->root = tree->displaced;
}

BAREPROF_INLINE uint32_t bareprof_bucket_of(const struct bareprof_tree *tree, uint32_t word,
                                            uint32_t salt)
{
    return ((word ^ salt << 19) * 0x9e3779b1U >> 16) * tree->bucket_count >> 16;
}

/* Takes a cell that the caller knows to be there. The parent's count is the caller's to raise. */
BAREPROF_INLINE uint32_t bareprof_new_cell(struct bareprof_tree *tree, uint32_t bucket,
                                           uint32_t word, uint32_t count, uint32_t links)
{
    struct bareprof_tree_header *header = tree->header;
    uint32_t index = header->first_free;
    if (index != BAREPROF_NO_CELL) {
        header->first_free = (uint16_t)tree->cells[index].word;
    } else {
        index = ++header->touched;
    }
    uint32_t next = tree->buckets[bucket];
    struct bareprof_cell *cell = &tree->cells[index];
    cell->word = word;
    cell->count = count;
    cell->links = links | (next != BAREPROF_NO_CELL ? next : BAREPROF_CHAIN_END + bucket)
                              << BAREPROF_NEXT_SHIFT;
    tree->buckets[bucket] = (uint16_t)index;
    header->live++;
    return index;
}

/* Follows the sample in hand down from its root, while the tree has its callers. Returns the first
 * word that is missing, and leaves the cell before it in `parent`. */
BAREPROF_INLINE const uint32_t *bareprof_descend(const struct bareprof_tree *tree, uint32_t *parent)
{
    const struct bareprof_cell *cells = tree->cells;
    const uint32_t *pc = tree->stack + BAREPROF_STACK_PC;
    const uint32_t *word = tree->root;
    for (*parent = BAREPROF_NO_CELL; word != pc; word--) {
        uint32_t index = tree->buckets[bareprof_bucket_of(tree, *word, *parent)];
        for (;; index = bareprof_next(&cells[index])) {
            if (!bareprof_is_cell(index)) {
                return word;
            }
            if (cells[index].word == *word &&
                (cells[index].links & ((1U << BAREPROF_NEXT_SHIFT) - 1U)) == *parent) {
                break;
            }
        }
        *parent = index;
    }
    return word;
}

/* Stores the sample in hand, at the cost of others if need be, and returns its cell. */
BAREPROF_UNTRACED static uint32_t bareprof_insert(struct bareprof_tree *tree, uint32_t events,
                                                  uint32_t spread)
{
    const uint32_t *pc = tree->stack + BAREPROF_STACK_PC;
    uint32_t parent;
    const uint32_t *word = bareprof_descend(tree, &parent);
    if (parent != BAREPROF_NO_CELL) {
        tree->cells[parent].count++; /* now, so that making room cannot free it */
    }
    for (uint32_t done = 0; tree->header->live + (uint32_t)(word - pc) >= tree->capacity; done++) {
        if (!bareprof_evict(tree, done < BAREPROF_CAREFUL_EVICTIONS)) {
            return BAREPROF_NO_CELL; /* the table is all heavy samples: years of them */
        }
    }
    for (; word != pc; word--) {
        parent = bareprof_new_cell(tree, bareprof_bucket_of(tree, *word, parent), *word, 1, parent);
    }
    return bareprof_new_cell(tree, tree->bucket, *pc, events, parent | spread);
}

BAREPROF_INLINE bool bareprof_has_callers(const struct bareprof_tree *tree,
                                          const struct bareprof_cell *cell)
{
    for (const uint32_t *word = tree->stack + BAREPROF_STACK_CALLERS; word <= tree->root; word++) {
        uint32_t parent = BAREPROF_CELL_PARENT(cell->links);
        cell = &tree->cells[parent];
        if (parent == BAREPROF_NO_CELL || cell->word != *word) {
            return false;
        }
    }
    return BAREPROF_CELL_PARENT(cell->links) == BAREPROF_NO_CELL;
}

enum bareprof_search {
    BAREPROF_ADDED,
    BAREPROF_ABSENT,
    BAREPROF_ABSENT_FROM_CROWD,
};

/* Adds the sample in hand to its equal in `tree->bucket`. */
BAREPROF_UNTRACED static enum bareprof_search
bareprof_add_to_equal(const struct bareprof_tree *tree)
{
    uint32_t events = tree->stack[BAREPROF_STACK_EVENTS];
    uint32_t pc = tree->stack[BAREPROF_STACK_PC];
    uint32_t passed = 0;
    for (uint32_t index = tree->buckets[tree->bucket]; bareprof_is_cell(index); passed++) {
        struct bareprof_cell *cell = &tree->cells[index];
        if (cell->word == pc && bareprof_is_sample(cell) && cell->count + events >= events &&
            bareprof_has_callers(tree, cell)) {
            cell->count += events;
            return BAREPROF_ADDED;
        }
        index = bareprof_next(cell);
    }
    return passed < BAREPROF_CROWDED ? BAREPROF_ABSENT : BAREPROF_ABSENT_FROM_CROWD;
}

BAREPROF_INLINE uint32_t bareprof_home_bucket(const struct bareprof_tree *tree)
{
    return bareprof_bucket_of(tree, tree->stack[BAREPROF_STACK_PC] >> BAREPROF_LINE_BITS,
                              *tree->root);
}

bool bareprof_tree_add(struct bareprof_tree *tree)
{
    tree->header->events += tree->stack[BAREPROF_STACK_EVENTS];
    tree->bucket = bareprof_home_bucket(tree);
    enum bareprof_search search = bareprof_add_to_equal(tree);
    if (search == BAREPROF_ABSENT_FROM_CROWD) {
        uint32_t digest = 0;
        for (const uint32_t *word = tree->stack + BAREPROF_STACK_PC; word <= tree->root; word++) {
            digest = (digest << 5 | digest >> 27) ^ *word;
        }
        tree->bucket = bareprof_bucket_of(tree, digest, 0);
        search = bareprof_add_to_equal(tree);
    }
    if (search == BAREPROF_ADDED) {
        return true;
    }
    if (tree->header->live + (uint32_t)(tree->root - tree->stack) > tree->capacity) {
        return false;
    }
    bareprof_insert(tree, tree->stack[BAREPROF_STACK_EVENTS],
                    BAREPROF_SPREAD_EXACT << BAREPROF_SPREAD_SHIFT);
    return true;
}

BAREPROF_INLINE bool bareprof_is_near(const struct bareprof_tree *tree,
                                      const struct bareprof_cell *cell,
                                      const struct bareprof_vicinity *vicinity)
{
    return cell->word - vicinity->start < vicinity->size &&
           ((cell->word ^ tree->stack[BAREPROF_STACK_PC]) & BAREPROF_PC_MASKED) == 0;
}

/* The lightest sample in the home bucket that lies in the same function, if it is light enough. */
BAREPROF_INLINE uint32_t bareprof_find_near(const struct bareprof_tree *tree,
                                            const struct bareprof_vicinity *vicinity)
{
    uint32_t lightest = BAREPROF_NO_CELL;
    uint32_t least = tree->header->events / tree->capacity * BAREPROF_NEAR_CELLS;
    if (tree->header->light < least / BAREPROF_NEAR_RATIO) {
        least = tree->header->light * BAREPROF_NEAR_RATIO;
    }
    for (uint32_t index = tree->buckets[bareprof_home_bucket(tree)]; bareprof_is_cell(index);) {
        const struct bareprof_cell *cell = &tree->cells[index];
        if (bareprof_is_near(tree, cell, vicinity) && cell->count < least &&
            bareprof_is_sample(cell)) {
            least = cell->count;
            lightest = index;
        }
        index = bareprof_next(cell);
    }
    return lightest;
}

/* The partner is a sample of the same function or, failing that, the open one. That takes all
 * comers until it weighs as much as the light ones, so a run's phases seldom meet in a lottery. */
void bareprof_tree_merge(struct bareprof_tree *tree, const struct bareprof_vicinity *vicinity)
{
    struct bareprof_tree_header *header = tree->header;
    uint32_t events = tree->stack[BAREPROF_STACK_EVENTS];
    uint32_t open = header->open;
    bool open_is_near =
        open != BAREPROF_NO_CELL && bareprof_is_near(tree, &tree->cells[open], vicinity);
    uint32_t near = open_is_near ? BAREPROF_NO_CELL : bareprof_find_near(tree, vicinity);
    bool open_has_room = open != BAREPROF_NO_CELL && tree->cells[open].count < header->light;
    if ((near == BAREPROF_NO_CELL && !open_has_room) || events >= BAREPROF_HEAVY) {
        header->open =
            (uint16_t)bareprof_insert(tree, events, BAREPROF_SPREAD_EXACT << BAREPROF_SPREAD_SHIFT);
        return;
    }

    uint32_t partner = near != BAREPROF_NO_CELL ? near : open;
    struct bareprof_cell *cell = &tree->cells[partner];
    uint32_t sum = cell->count + events;
    bool wins = bareprof_draw(events, sum);
    uint32_t spread = cell->links & BAREPROF_SPREAD_MASK;
    if (near == BAREPROF_NO_CELL && !open_is_near) {
        spread = bareprof_spread_for(wins ? cell->count : bareprof_winnings(cell) + events);
    } else if (spread == BAREPROF_SPREAD_EXACT << BAREPROF_SPREAD_SHIFT) {
        spread = BAREPROF_SPREAD_SAME_FUNCTION << BAREPROF_SPREAD_SHIFT;
    }
    if (!wins) {
        bareprof_set_sample(cell, sum, spread);
        return;
    }
    bareprof_release(tree, partner);
    uint32_t index = bareprof_insert(tree, sum, spread);
    if (partner == open) {
        header->open = (uint16_t)index;
    }
}

#endif
