/* A full table makes room by lottery: of two light samples, one takes the events of both, with a
 * chance in proportion to its own. That keeps the total exact and every sum of stacks unbiased. */
#include "../runtime.h"

#ifdef BAREPROF_STACKS

#include "tree.h"

/* The last cell of a chain names its bucket, so a cell can be unlinked without its hash. */
#define BAREPROF_CHAIN_END 0x1000u

#define BAREPROF_CROWDED 12u      /* cells in a line's bucket before new samples scatter */
#define BAREPROF_SWEEP 12u        /* cells that one search for light samples looks at */
#define BAREPROF_HEAVY (1u << 31) /* such a sample joins no lottery, so no count wraps */

/* A lottery within one function moves no self time, so the partner may be this many times as heavy
 * as a stranger. It does move time between callers, so it stays below so many cells' share. */
#define BAREPROF_NEAR_RATIO 64u
#define BAREPROF_NEAR_CELLS 10u

void bareprof_tree_open(struct bareprof_tree *tree, void *bank, uint32_t bytes)
{
    uint32_t offset = BAREPROF_BANK_CELLS_OFFSET(bytes);
    uint32_t capacity =
        (bytes - offset) * 21845U >> 18; /* a twelfth, on cores that cannot divide */
    tree->header = (struct bareprof_bank_header *)bank;
    tree->buckets = (uint16_t *)(tree->header + 1);
    tree->bucket_count = BAREPROF_BANK_BUCKETS(bytes);
    tree->cells = (struct bareprof_cell *)(void *)((char *)bank + offset) - 1;
    tree->capacity = capacity < BAREPROF_MAX_CELLS ? capacity : BAREPROF_MAX_CELLS;
}

/* ---- Cells and chains ---- */

BAREPROF_INLINE uint32_t bareprof_bucket_of(const struct bareprof_tree *tree, uint32_t word,
                                            uint32_t salt)
{
    return ((word ^ salt << 19) * 0x9e3779b1U >> 16) * tree->bucket_count >> 16;
}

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

/* Takes a cell that the caller knows to be there. The parent's count is the caller's to raise. */
BAREPROF_INLINE uint32_t bareprof_new_cell(struct bareprof_tree *tree, uint32_t bucket,
                                           uint32_t word, uint32_t count, uint32_t links)
{
    struct bareprof_bank_header *header = tree->header;
    uint32_t index = header->first_free;
    if (index != 0) {
        header->first_free = (uint16_t)tree->cells[index].word;
    } else {
        index = ++header->touched;
    }
    uint32_t next = tree->buckets[bucket];
    struct bareprof_cell *cell = &tree->cells[index];
    cell->word = word;
    cell->count = count;
    cell->links = links | (next != 0 ? next : BAREPROF_CHAIN_END + bucket) << BAREPROF_NEXT_SHIFT;
    tree->buckets[bucket] = (uint16_t)index;
    header->live++;
    return index;
}

/* Frees a sample, and the callers that it alone had. */
BAREPROF_UNTRACED static void bareprof_release(struct bareprof_tree *tree, uint32_t index)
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
        index = BAREPROF_CELL_PARENT(cell->links);
        cell->count = 0;
        cell->links = 0;
    } while (index != 0 && --cells[index].count == 0);
}

/* ---- The lottery ---- */

/* True with a chance of `part` in `whole`. */
BAREPROF_INLINE bool bareprof_draw(uint32_t part, uint32_t whole)
{
    return bareprof_scale(bareprof_random(), whole) < part;
}

/* The spread, in place in `links`, for `won` events. Rounding at random lets small gains add up. */
BAREPROF_UNTRACED static uint32_t bareprof_spread_for(uint32_t won)
{
    uint32_t shift = 0;
    while (won >> shift >= 8U) {
        shift++;
    }
    uint32_t leading = (won >> shift) + bareprof_draw(won & ((1U << shift) - 1U), 1U << shift);
    leading = leading > BAREPROF_SPREAD_FIRST_SIZE ? leading : BAREPROF_SPREAD_FIRST_SIZE;
    return (4U * shift + leading) << BAREPROF_SPREAD_SHIFT;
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

/* The lightest sample, but for `taken`, in the next window that has one; 0 if there is none. */
BAREPROF_UNTRACED static uint32_t bareprof_find_light(struct bareprof_tree *tree, uint32_t taken)
{
    uint32_t touched = tree->header->touched;
    uint32_t index = tree->header->cursor;
    uint32_t lightest = 0;
    uint32_t least = BAREPROF_HEAVY;
    for (uint32_t seen = 0; lightest == 0 && seen <= touched;) {
        index = index != 0 ? index : touched;
        uint32_t stop = index > BAREPROF_SWEEP ? index - BAREPROF_SWEEP : 0;
        seen += index - stop + (touched == 0);
        for (const struct bareprof_cell *cell = &tree->cells[index]; index != stop;
             index--, cell--) {
            if (bareprof_is_sample(cell) && cell->count < least && index != taken) {
                least = cell->count;
                lightest = index;
            }
        }
    }
    tree->header->cursor = (uint16_t)index;
    tree->header->light = least;
    return lightest;
}

/* Frees at least one cell, unless the table has no two samples that can be merged. */
BAREPROF_UNTRACED static bool bareprof_evict(struct bareprof_tree *tree)
{
    uint32_t first = bareprof_find_light(tree, 0);
    uint32_t second = bareprof_find_light(tree, first);
    if (second == 0) {
        return false;
    }
    uint32_t events = tree->cells[first].count + tree->cells[second].count;
    uint32_t winner = bareprof_draw(tree->cells[first].count, events) ? first : second;
    struct bareprof_cell *cell = &tree->cells[winner];
    bareprof_set_sample(cell, events,
                        bareprof_spread_for(bareprof_winnings(cell) + events - cell->count));
    bareprof_release(tree, first ^ second ^ winner);
    return true;
}

/* ---- Adding ---- */

/* Follows the sample in hand down from its root, while the tree has its callers. Returns the first
 * word that is missing, and leaves the cell before it in `parent`. */
BAREPROF_INLINE const uint32_t *bareprof_descend(const struct bareprof_tree *tree, uint32_t *parent)
{
    const struct bareprof_cell *cells = tree->cells;
    const uint32_t *pc = tree->stack + BAREPROF_STACK_PC;
    const uint32_t *word = tree->root;
    for (*parent = 0; word != pc; word--) {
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

/* Stores the sample in hand, at the cost of others if need be. */
BAREPROF_UNTRACED static void bareprof_insert(struct bareprof_tree *tree, uint32_t events,
                                              uint32_t spread)
{
    const uint32_t *pc = tree->stack + BAREPROF_STACK_PC;
    uint32_t parent;
    const uint32_t *word = bareprof_descend(tree, &parent);
    if (parent != 0) {
        tree->cells[parent].count++; /* now, so that making room cannot free it */
    }
    while (tree->header->live + (uint32_t)(word - pc) >= tree->capacity) {
        if (!bareprof_evict(tree)) {
            return; /* the table is all heavy samples: years of them */
        }
    }
    for (; word != pc; word--) {
        parent = bareprof_new_cell(tree, bareprof_bucket_of(tree, *word, parent), *word, 1, parent);
    }
    bareprof_new_cell(tree, tree->bucket, *pc, events, parent | spread);
}

BAREPROF_INLINE bool bareprof_has_callers(const struct bareprof_tree *tree,
                                          const struct bareprof_cell *cell)
{
    for (const uint32_t *word = tree->stack + BAREPROF_STACK_CALLERS; word <= tree->root; word++) {
        uint32_t parent = BAREPROF_CELL_PARENT(cell->links);
        cell = &tree->cells[parent];
        if (parent == 0 || cell->word != *word) {
            return false;
        }
    }
    return BAREPROF_CELL_PARENT(cell->links) == 0;
}

/* Adds the sample in hand to its equal in a bucket. Returns how many cells it passed, or 0 if it
 * was added; the bucket itself counts as one. */
BAREPROF_UNTRACED static uint32_t bareprof_add_to_equal(const struct bareprof_tree *tree)
{
    uint32_t events = tree->stack[BAREPROF_STACK_EVENTS];
    uint32_t pc = tree->stack[BAREPROF_STACK_PC];
    uint32_t passed = 1;
    for (uint32_t index = tree->buckets[tree->bucket]; bareprof_is_cell(index); passed++) {
        struct bareprof_cell *cell = &tree->cells[index];
        if (cell->word == pc && bareprof_is_sample(cell) && cell->count + events >= events &&
            bareprof_has_callers(tree, cell)) {
            cell->count += events;
            return 0;
        }
        index = bareprof_next(cell);
    }
    return passed;
}

BAREPROF_INLINE uint32_t bareprof_home_bucket(const struct bareprof_tree *tree)
{
    return bareprof_bucket_of(tree, tree->stack[BAREPROF_STACK_PC] >> BAREPROF_LINE_BITS,
                              *tree->root);
}

bool bareprof_tree_add(struct bareprof_tree *tree)
{
    /* So that making room always ends, any two stacks must fit side by side. */
    uint32_t *deepest = tree->stack + tree->capacity / 2U;
    if (tree->root > deepest) {
        *deepest = *tree->root | BAREPROF_ROOT_CUT;
        tree->root = deepest;
    }

    tree->header->events += tree->stack[BAREPROF_STACK_EVENTS];
    tree->bucket = bareprof_home_bucket(tree);
    uint32_t passed = bareprof_add_to_equal(tree);
    if (passed > BAREPROF_CROWDED) {
        uint32_t digest = 0;
        for (const uint32_t *word = tree->stack + BAREPROF_STACK_PC; word <= tree->root; word++) {
            digest = (digest << 5 | digest >> 27) ^ *word;
        }
        tree->bucket = bareprof_bucket_of(tree, digest, 0);
        passed = bareprof_add_to_equal(tree);
    }
    if (passed == 0) {
        return true;
    }
    if (tree->header->live + (uint32_t)(tree->root - tree->stack) > tree->capacity) {
        return false;
    }
    bareprof_insert(tree, tree->stack[BAREPROF_STACK_EVENTS],
                    BAREPROF_SPREAD_EXACT << BAREPROF_SPREAD_SHIFT);
    return true;
}

/* The lightest sample in the home bucket that lies in the same function, if light enough; or 0. */
BAREPROF_INLINE uint32_t bareprof_find_near(const struct bareprof_tree *tree,
                                            struct bareprof_vicinity vicinity)
{
    uint32_t masked = tree->stack[BAREPROF_STACK_PC] & BAREPROF_PC_MASKED;
    uint32_t lightest = 0;
    uint32_t least = tree->header->events / tree->capacity * BAREPROF_NEAR_CELLS;
    if (tree->header->light < least / BAREPROF_NEAR_RATIO) {
        least = tree->header->light * BAREPROF_NEAR_RATIO;
    }
    for (uint32_t index = tree->buckets[bareprof_home_bucket(tree)]; bareprof_is_cell(index);) {
        const struct bareprof_cell *cell = &tree->cells[index];
        if (cell->word - vicinity.start < vicinity.size && cell->count < least &&
            (cell->word & BAREPROF_PC_MASKED) == masked && bareprof_is_sample(cell)) {
            least = cell->count;
            lightest = index;
        }
        index = bareprof_next(cell);
    }
    return lightest;
}

void bareprof_tree_merge(struct bareprof_tree *tree, struct bareprof_vicinity vicinity)
{
    uint32_t events = tree->stack[BAREPROF_STACK_EVENTS];
    uint32_t near = bareprof_find_near(tree, vicinity);
    uint32_t partner = near != 0 ? near : bareprof_find_light(tree, 0);
    if (partner == 0 || events >= BAREPROF_HEAVY) {
        bareprof_insert(tree, events, BAREPROF_SPREAD_EXACT << BAREPROF_SPREAD_SHIFT);
        return;
    }

    struct bareprof_cell *cell = &tree->cells[partner];
    uint32_t sum = cell->count + events;
    bool wins = bareprof_draw(events, sum);
    uint32_t spread = cell->links & BAREPROF_SPREAD_MASK;
    if (near == 0) {
        spread = bareprof_spread_for(wins ? cell->count : bareprof_winnings(cell) + events);
    } else if (spread == BAREPROF_SPREAD_EXACT << BAREPROF_SPREAD_SHIFT) {
        spread = BAREPROF_SPREAD_SAME_FUNCTION << BAREPROF_SPREAD_SHIFT;
    }
    if (wins) {
        bareprof_release(tree, partner);
        bareprof_insert(tree, sum, spread);
    } else {
        bareprof_set_sample(cell, sum, spread);
    }
}

#endif
