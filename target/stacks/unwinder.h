/* The unwinder, for the timer interrupt and for the host. The includer defines BAREPROF_INLINE and
 * bareprof_view. Every step adds a caller and moves up a stack whose end is known, so no stack can
 * make it fault or loop.
 */
#ifndef BAREPROF_UNWINDER_H
#define BAREPROF_UNWINDER_H

#include <stdbool.h>
#include <stddef.h>

#include "../include/bareprof_stacks_format.h"

struct bareprof_walk {
    const struct bareprof_unwind_header *table;
    uint32_t pc;
    uint32_t sp;
    uint32_t pointers[BAREPROF_FRAME_POINTERS];
    const uint32_t *links; /* the registers that can hold a return address, as they were at `pc` */
    uint32_t limit;        /* nothing at or above this is read */
    uint32_t *next;        /* where the next caller goes */
    uint32_t *end;
    uint32_t stray; /* the return address that led to no call */

    bool in_handler; /* these two are for Cortex-M */
    uint32_t process_sp;
};

/* `count` words of the target's memory. A single word is used at once. Several must last until
 * several are next asked for. */
BAREPROF_INLINE const uint32_t *bareprof_view(struct bareprof_walk *walk, uint32_t address,
                                              uint32_t count);

enum bareprof_ending {
    BAREPROF_GOES_ON,
    BAREPROF_ENDS_WHOLE,
    BAREPROF_ENDS_CUT,
};

/* ---- The table ---- */

BAREPROF_INLINE const void *bareprof_table_part(const struct bareprof_unwind_header *table,
                                                uint32_t offset)
{
    return (const char *)table + offset;
}

BAREPROF_INLINE const struct bareprof_unwind_segment *
bareprof_segments(const struct bareprof_unwind_header *table)
{
    return (const struct bareprof_unwind_segment *)bareprof_table_part(table, sizeof *table);
}

BAREPROF_INLINE const struct bareprof_unwind_segment *
bareprof_find_segment(const struct bareprof_unwind_header *table, uint32_t key)
{
    const struct bareprof_unwind_segment *segment = bareprof_segments(table);
    for (uint32_t left = table->segment_count; left != 0; left--, segment++) {
        if (key - segment->start < segment->size) {
            return segment;
        }
    }
    return NULL;
}

/* The last row at or before `offset`. A segment has a row at 0. */
BAREPROF_INLINE const struct bareprof_unwind_row *
bareprof_find_row(const uint16_t *pages, const struct bareprof_unwind_row *rows, uint32_t offset)
{
    const uint16_t *page = pages + (offset >> BAREPROF_UNWIND_PAGE_BITS);
    const struct bareprof_unwind_row *first = rows + page[0];
    const struct bareprof_unwind_row *row = rows + page[1];
    do {
        row--;
    } while (row >= first && row->offset > (uint8_t)offset);
    return row;
}

/* The end of the known RAM around `sp`, or `otherwise`. */
BAREPROF_INLINE uint32_t bareprof_ram_end(const struct bareprof_unwind_header *table, uint32_t sp,
                                          uint32_t otherwise)
{
    const void *after_segments = bareprof_segments(table) + table->segment_count;
    const struct bareprof_unwind_ram *ram = (const struct bareprof_unwind_ram *)after_segments;
    for (uint32_t left = table->ram_count; left != 0; left--, ram++) {
        if (sp - ram->start <= ram->size) {
            return ram->start + ram->size;
        }
    }
    return otherwise;
}

/* ---- Calls ---- */

/* The stack ends at `walk->stray`, which no call left there. `flags` are the outermost frame's. */
BAREPROF_INLINE enum bareprof_ending bareprof_judge_stray(struct bareprof_walk *walk,
                                                          uint32_t flags)
{
    bool planted = walk->stray + 1U <= 1U && (flags & BAREPROF_RULE_MAY_START);
    return planted || (flags & BAREPROF_RULE_ENDLESS) ? BAREPROF_ENDS_WHOLE : BAREPROF_ENDS_CUT;
}

BAREPROF_INLINE void bareprof_restore_pointers(struct bareprof_walk *walk,
                                               const struct bareprof_unwind_rule *rule,
                                               uint32_t top)
{
    for (uint32_t i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        uint32_t slot = rule->saved[i];
        if (slot != BAREPROF_SLOT_UNCHANGED) {
            walk->pointers[i] =
                slot == BAREPROF_SLOT_LOST ? 0 : *bareprof_view(walk, top - 4U * slot, 1);
        }
    }
}

/* The size of a frame that only a frame pointer tells, or UINT32_MAX if that makes no sense. */
BAREPROF_INLINE uint32_t bareprof_measure_frame(const struct bareprof_walk *walk,
                                                const struct bareprof_unwind_rule *rule,
                                                uint32_t sp)
{
    uint32_t pointer = walk->pointers[(rule->flags & BAREPROF_RULE_FROM_SECOND_POINTER) != 0];
    uint32_t bytes = pointer - sp + 4U * rule->words;
    bool sane = pointer >= sp && pointer % 4U == 0 && bytes >= 4U * rule->link;
    for (uint32_t i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        sane = sane && (rule->saved[i] == BAREPROF_SLOT_LOST || bytes >= 4U * rule->saved[i]);
    }
    return sane ? bytes : UINT32_MAX;
}

/* Adds the callers of `walk->pc` until a return address leads to no code: that is GOES_ON. */
BAREPROF_INLINE enum bareprof_ending bareprof_follow_calls(struct bareprof_walk *walk,
                                                           uint32_t *outer_flags)
{
    const struct bareprof_unwind_header *table = walk->table;
    const uint32_t *const first = walk->next;
    const uint16_t *pages = NULL;
    const struct bareprof_unwind_row *rows = NULL;
    const struct bareprof_unwind_rule *rules = NULL;
    uint32_t start = 0;
    uint32_t size = 0;
    uint32_t link = walk->pc;
    uint32_t key = link;
    uint32_t sp = walk->sp;
    uint32_t flags = 0;

    for (;;) {
        if (__builtin_expect(key - start >= size, 0)) {
            const struct bareprof_unwind_segment *segment = bareprof_find_segment(table, key);
            if (segment == NULL) {
                break;
            }
            start = segment->start;
            size = segment->size;
            pages = (const uint16_t *)bareprof_table_part(table, segment->pages);
            rows = (const struct bareprof_unwind_row *)bareprof_table_part(table, segment->rows);
            rules = (const struct bareprof_unwind_rule *)bareprof_table_part(table, segment->rules);
        }
        const struct bareprof_unwind_row *row = bareprof_find_row(pages, rows, key - start);
        const struct bareprof_unwind_rule *rule = rules + row->rule;
        uint32_t bytes = 4U * rule->words;
        if (__builtin_expect(rule->flags % BAREPROF_RULE_MAY_START != 0, 0)) {
            if (rule->flags & (BAREPROF_RULE_ROOT | BAREPROF_RULE_UNKNOWN)) {
                return rule->flags & BAREPROF_RULE_ROOT ? BAREPROF_ENDS_WHOLE : BAREPROF_ENDS_CUT;
            }
            if (!(rule->flags & BAREPROF_RULE_IN_REGISTER)) {
                bytes = bareprof_measure_frame(walk, rule, sp);
            } else if (walk->next > first + ((rule->flags & BAREPROF_RULE_SURVIVES) != 0)) {
                /* No call returns here. A scheduler plants the first address of a function. */
                if (row->offset == (uint8_t)(key - start - 1U) && bytes == 0) {
                    flags = BAREPROF_RULE_ENDLESS;
                }
                break;
            }
        }
        if (bytes > walk->limit - sp) {
            return BAREPROF_ENDS_CUT;
        }
        flags = rule->flags;
        sp += bytes;
        link = flags & BAREPROF_RULE_IN_REGISTER ? walk->links[rule->link]
                                                 : *bareprof_view(walk, sp - 4U * rule->link, 1);
        if ((rule->saved[0] | rule->saved[1]) != BAREPROF_SLOT_UNCHANGED) {
            bareprof_restore_pointers(walk, rule, sp);
        }
        if (walk->next == walk->end) {
            return BAREPROF_ENDS_CUT;
        }
        key = link | BAREPROF_CALLER_RETURNS;
        *walk->next++ = key;
    }
    if (walk->next == first) {
        return BAREPROF_ENDS_CUT;
    }
    walk->next--;
    walk->sp = sp;
    walk->stray = link;
    *outer_flags = flags;
    return BAREPROF_GOES_ON;
}

/* ---- Cortex-M exceptions ---- */

#define BAREPROF_RETURN_SECURE_HANDLER 0x01u
#define BAREPROF_RETURN_PROCESS_STACK 0x04u
#define BAREPROF_RETURN_THREAD 0x08u
#define BAREPROF_RETURN_NO_FLOATS 0x10u
#define BAREPROF_RETURN_NO_CALLEE_SAVES 0x20u
#define BAREPROF_RETURN_SECURE_STACK 0x40u

/* Only for a frame that lies on a stack of the handler's own security state. */
BAREPROF_INLINE bool bareprof_is_exception_return(uint32_t link)
{
    uint32_t security = link & (BAREPROF_RETURN_SECURE_STACK | BAREPROF_RETURN_SECURE_HANDLER);
    return (link & 0xffffff82U) == 0xffffff80U &&
           (security == 0 ||
            security == (BAREPROF_RETURN_SECURE_STACK | BAREPROF_RETURN_SECURE_HANDLER));
}

/* Steps from a handler's entry, at `walk->sp`, to the instruction that it interrupted. */
BAREPROF_INLINE bool bareprof_pop_exception(struct bareprof_walk *walk, uint32_t exc_return)
{
    uint32_t skipped = exc_return & BAREPROF_RETURN_NO_CALLEE_SAVES ? 0U : 40U;
    uint32_t bytes = skipped + (exc_return & BAREPROF_RETURN_NO_FLOATS ? 32U : 104U);
    if (bytes > walk->limit - walk->sp) {
        return false;
    }
    const uint32_t *frame = bareprof_view(walk, walk->sp + skipped, 8);
    walk->links = frame;
    walk->pc = frame[6] & ~1U;
    walk->sp += bytes + (frame[7] >> 7 & 4U); /* xPSR says whether a word aligned the frame */
    walk->in_handler = !(exc_return & BAREPROF_RETURN_THREAD);
    return walk->sp <= walk->limit;
}

/* ---- The walk ---- */

/* Call this once `table` and `sp` are set. Outside the RAM that the ELF tells of, a stack pointer
 * that is in use vouches only for its own 4 KiB. */
BAREPROF_INLINE void bareprof_bound_walk(struct bareprof_walk *walk)
{
    walk->sp &= ~3U;
    walk->limit = bareprof_ram_end(walk->table, walk->sp, (walk->sp | 0xfffU) + 1U);
}

/* Writes callers from `walk->next` on, and returns whether the stack is whole. The buffer needs a
 * word more than the deepest stack to be taken. */
BAREPROF_INLINE bool bareprof_unwind(struct bareprof_walk *walk)
{
    for (;;) {
        uint32_t flags = 0;
        enum bareprof_ending ending = bareprof_follow_calls(walk, &flags);
        if (ending != BAREPROF_GOES_ON) {
            return ending == BAREPROF_ENDS_WHOLE;
        }
        if (!walk->in_handler || !bareprof_is_exception_return(walk->stray)) {
            return bareprof_judge_stray(walk, flags) == BAREPROF_ENDS_WHOLE;
        }
        if (walk->stray & BAREPROF_RETURN_PROCESS_STACK) {
            walk->sp = walk->process_sp & ~3U;
            walk->limit = bareprof_ram_end(walk->table, walk->sp, walk->sp);
        }
        if (!bareprof_pop_exception(walk, walk->stray)) {
            return false;
        }
        *walk->next++ = walk->pc;
    }
}

#endif
