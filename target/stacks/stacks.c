/* One sample with its stack: from the port's registers, through the unwinder, into the table. */
#include "../runtime.h"

#ifdef BAREPROF_STACKS

#include "stacks.h"
#include "tree.h"
#if defined(__riscv) || defined(BAREPROF_CORTEX_M)
#define BAREPROF_POINTERS_IN_USE 1u
#else
#define BAREPROF_POINTERS_IN_USE 2u
#endif
#include "unwinder.h"

/* The most callers in a sample: 4 bytes of RAM each. It bounds the time of the timer interrupt. */
#ifndef BAREPROF_STACK_DEPTH
#define BAREPROF_STACK_DEPTH 64
#endif

#if BAREPROF_STACK_BYTES < 2 * BAREPROF_BANK_MIN_BYTES ||                                          \
    BAREPROF_STACK_BYTES > BAREPROF_BANK_MAX_BYTES
#error "BAREPROF_STACK_BYTES must be from 1024 to 65536"
#endif
#if BAREPROF_STACK_DEPTH < 1 || BAREPROF_STACK_DEPTH > 1000
#error "BAREPROF_STACK_DEPTH must be from 1 to 1000"
#endif

/* Not on the interrupted stack, which may have little to spare. */
static uint32_t bareprof_stack_words[BAREPROF_STACK_CALLERS + BAREPROF_STACK_DEPTH + 2];
static uint32_t *bareprof_stack_root;

extern const struct bareprof_unwind_header bareprof_unwind_table;

BAREPROF_INLINE const uint32_t *bareprof_view(struct bareprof_walk *walk, uint32_t address,
                                              uint32_t count)
{
    (void)count;
    /* On a 64-bit core, the stacks share their high half with the walk's own. */
    return (const uint32_t *)(((uintptr_t)walk & ~(uintptr_t)UINT32_MAX) | address);
}

#if defined(__riscv)

BAREPROF_INLINE bool bareprof_walk_from(struct bareprof_walk *walk,
                                        const struct bareprof_registers *registers)
{
    const uint32_t links[] = {(uint32_t)registers->ra, (uint32_t)registers->t0};
    walk->links = links;
    walk->sp = (uint32_t)registers->sp;
    walk->pointers[0] = (uint32_t)registers->s0;

    bareprof_bound_walk(walk);
    return bareprof_unwind(walk);
}

#elif defined(BAREPROF_CORTEX_M)

BAREPROF_INLINE bool bareprof_walk_from(struct bareprof_walk *walk,
                                        const struct bareprof_registers *registers)
{
    uint32_t exc_return = registers->exc_return;
    uint32_t process_sp;
    __asm__ volatile("mrs %0, psp" : "=r"(process_sp));
    walk->process_sp = process_sp;
    walk->own_stack = exc_return & 1U ? BAREPROF_RETURN_SECURE_STACK : 0U;
    walk->sp = exc_return & BAREPROF_RETURN_PROCESS_STACK ? process_sp : registers->handler_sp;
    walk->pointers[0] = registers->r4_to_r11[7 - 4];

    bareprof_bound_walk(walk);
    return bareprof_pop_exception(walk, exc_return) && bareprof_unwind(walk);
}

#else

BAREPROF_INLINE bool bareprof_walk_from(struct bareprof_walk *walk,
                                        const struct bareprof_registers *registers)
{
    walk->links = &registers->r0;
    walk->sp = registers->sp;
    walk->pointers[0] = registers->r7;
    walk->pointers[1] = registers->r11;
    bareprof_bound_walk(walk);
    return bareprof_unwind(walk);
}

#endif

/* Fills in the callers and the root, and returns the root's place. */
BAREPROF_UNTRACED __attribute__((noinline)) static uint32_t *
bareprof_take_stack(uint32_t pc, uint32_t tag, const struct bareprof_registers *registers)
{
    struct bareprof_walk walk;
    walk.table = &bareprof_unwind_table;
    walk.key = pc & ~BAREPROF_PC_MASKED;
    walk.next = bareprof_stack_words + BAREPROF_STACK_CALLERS;
    walk.end = walk.next + BAREPROF_STACK_DEPTH + 1;
    walk.in_handler = false;

    bool whole = registers != NULL && walk.table->magic == BAREPROF_UNWIND_MAGIC &&
                 bareprof_walk_from(&walk, registers);
    if (walk.next == walk.end) {
        walk.next--; /* the spare word, for the return address that ends a whole stack */
        whole = false;
    }
    *walk.next = whole ? tag : tag | BAREPROF_ROOT_CUT;
    return walk.next;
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

uint32_t *bareprof_stack_take(uint32_t pc, uint32_t tag, const void *registers, uint32_t *count)
{
    bareprof_stack_words[BAREPROF_STACK_PC] = pc;
    bareprof_stack_root =
        bareprof_take_stack(pc, tag, (const struct bareprof_registers *)registers);
    *count = (uint32_t)(bareprof_stack_root + 1 - bareprof_stack_words);
    return bareprof_stack_words;
}

void bareprof_stack_keep(void)
{
    struct bareprof_tree tree;
    bareprof_tree_open(&tree, bareprof_samples, BAREPROF_SAMPLE_BYTES);
    tree.stack = bareprof_stack_words;
    tree.root = bareprof_stack_root;

    /* So that making room always ends, any two stacks must fit side by side. */
    if ((uint32_t)(tree.root - tree.stack) > tree.capacity / 2U) {
        tree.root = tree.stack + tree.capacity / 2U;
    }
    uint32_t displaced = *tree.root;
    if (tree.root != bareprof_stack_root) {
        *tree.root = *bareprof_stack_root | BAREPROF_ROOT_CUT;
    }

    if (!bareprof_tree_add(&tree)) {
        struct bareprof_vicinity vicinity;
        bareprof_find_vicinity(tree.stack[BAREPROF_STACK_PC], &vicinity);
        bareprof_tree_merge(&tree, &vicinity);
    }
    *tree.root = displaced;
}

#endif
