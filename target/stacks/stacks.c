/* One sample with its stack: from the port's registers, through the unwinder, into the table. */
#include "../runtime.h"

#ifdef BAREPROF_STACKS

#include "stacks.h"
#include "tree.h"
#include "unwinder.h"

/* Return addresses whose rule is remembered: at most an eighth of the stack table's size again. */
#if BAREPROF_STACK_BYTES >= 8192
#define BAREPROF_KNOWN_RETURNS 128u
#elif BAREPROF_STACK_BYTES >= 4096
#define BAREPROF_KNOWN_RETURNS 64u
#elif BAREPROF_STACK_BYTES >= 2048
#define BAREPROF_KNOWN_RETURNS 32u
#else
#define BAREPROF_KNOWN_RETURNS 16u
#endif

extern const struct bareprof_unwind_header bareprof_unwind_table;

/* None of this is on the interrupted stack, which may have little to spare. */
static struct bareprof_walk BAREPROF_PER_CORE(bareprof_stack_walk);
uint32_t BAREPROF_PER_CORE(bareprof_stack_words)[BAREPROF_STACK_WORDS + BAREPROF_RING_GROUP];
static struct bareprof_known_return {
    uint32_t key; /* always odd, so an unused entry matches none */
    const struct bareprof_unwind_rule *rule;
} BAREPROF_PER_CORE(bareprof_known_returns)[BAREPROF_KNOWN_RETURNS];

BAREPROF_INLINE const uint32_t *bareprof_view(struct bareprof_walk *walk, uint32_t address,
                                              uint32_t count)
{
    (void)count;
    /* On a 64-bit core, the stacks share their high half with the walk's state. */
    return (const uint32_t *)(((uintptr_t)walk & ~(uintptr_t)UINT32_MAX) | address);
}

BAREPROF_INLINE uint32_t bareprof_readable_bytes(const struct bareprof_walk *walk, uint32_t address,
                                                 uint32_t most)
{
    return bareprof_unprotected_bytes(walk->table, address, most);
}

BAREPROF_INLINE const struct bareprof_unwind_rule *
bareprof_return_rule(const struct bareprof_walk *walk, uint32_t key)
{
    struct bareprof_known_return *known =
        &bareprof_known_returns[key / 2U % BAREPROF_KNOWN_RETURNS];
    if (BAREPROF_SELDOM(known->key != key)) {
        known->key = key;
        known->rule = bareprof_find_rule(walk->table, key);
    }
    return known->rule;
}

uint32_t bareprof_stack_take(uint32_t pc, uint32_t tag, const void *registers)
{
    struct bareprof_walk *walk = &bareprof_stack_walk;
    bareprof_stack_words[BAREPROF_STACK_PC] = pc;
    walk->table = &bareprof_unwind_table;
    walk->pc = pc & ~1U;
    walk->next = bareprof_stack_words + BAREPROF_STACK_CALLERS;
    walk->end = walk->next + BAREPROF_STACK_DEPTH + 1;

    bool whole = false;
    if (registers != NULL && bareprof_unwind_table.magic == BAREPROF_UNWIND_MAGIC) {
        bareprof_load_registers(walk, (const struct bareprof_registers *)registers);
        bareprof_bound_walk(walk);
        whole = (!BAREPROF_HAS_EXCEPTION_FRAMES || bareprof_pop_exception(walk)) &&
                bareprof_unwind(walk);
    }
    if (walk->next == walk->end) {
        walk->next--; /* that word was for the stray return address that ends a whole stack */
        whole = false;
    }
    *walk->next = whole ? tag : tag | BAREPROF_ROOT_CUT;
    return (uint32_t)(walk->next + 1 - bareprof_stack_words);
}

/* The part of the PC's function that lies in its line, from the rows on either side. */
BAREPROF_INLINE void bareprof_find_vicinity(uint32_t pc, struct bareprof_vicinity *vicinity)
{
    const uint32_t page_bytes = 1U << BAREPROF_UNWIND_PAGE_BITS;
    const uint32_t line = pc >> BAREPROF_LINE_BITS;
    const struct bareprof_unwind_header *table = &bareprof_unwind_table;
    const struct bareprof_unwind_segment *segment =
        table->magic == BAREPROF_UNWIND_MAGIC ? bareprof_find_segment(table, pc) : NULL;
    vicinity->start = pc;
    vicinity->size = 1;
    if (segment == NULL) {
        return;
    }
    const struct bareprof_unwind_row *rows = bareprof_rows(table, segment);
    const struct bareprof_unwind_rule *rules = bareprof_rules(table, segment);
    const struct bareprof_unwind_row *own =
        bareprof_find_row(bareprof_pages(table, segment), rows, pc - segment->start);
    const uint32_t own_page = pc - ((pc - segment->start) & (page_bytes - 1U));

    const struct bareprof_unwind_row *row = own;
    uint32_t page = own_page;
    for (; !(rules[row->rule].flags & BAREPROF_RULE_FIRST); row--) {
        if (row->offset == 0) {
            if (row == rows || page >> BAREPROF_LINE_BITS != line) {
                break;
            }
            page -= page_bytes;
        }
    }
    vicinity->start = page + row->offset;

    page = own_page;
    for (row = own + 1; (const void *)row != (const void *)rules;
         row++) { /* they follow the rows */
        page += row->offset == 0 ? page_bytes : 0U;
        if (rules[row->rule].flags & BAREPROF_RULE_FIRST || page >> BAREPROF_LINE_BITS > line) {
            vicinity->size = page + row->offset - vicinity->start;
            return;
        }
    }
    vicinity->size = segment->start + segment->size - vicinity->start;
}

void bareprof_stack_keep(void)
{
    struct bareprof_tree tree;
    bareprof_tree_open(&tree, bareprof_samples, BAREPROF_SAMPLE_BYTES);
    bareprof_tree_take(&tree, bareprof_stack_words, bareprof_stack_walk.next);
    if (!bareprof_tree_add(&tree)) {
        struct bareprof_vicinity vicinity;
        bareprof_find_vicinity(tree.stack[BAREPROF_STACK_PC], &vicinity);
        bareprof_tree_merge(&tree, &vicinity);
    }
    bareprof_tree_put_back(&tree);
}

#endif
