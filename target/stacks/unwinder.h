/* The unwinder, for the timer interrupt and for the host. The includer defines BAREPROF_INLINE,
 * BAREPROF_POINTERS_IN_USE and bareprof_view. Every step adds a caller and moves up a stack whose
 * end is known, so no stack can make it fault or loop.
 */
#ifndef BAREPROF_UNWINDER_H
#define BAREPROF_UNWINDER_H

#include <stdbool.h>
#include <stddef.h>

#include "../include/bareprof_port.h"
#include "../include/bareprof_stacks_format.h"

struct bareprof_walk {
    const struct bareprof_unwind_header *table;
    uint32_t key; /* a PC, or a return address with bit 0 set */
    uint32_t sp;
    uint32_t pointers[BAREPROF_FRAME_POINTERS];
    const uint32_t *links; /* the registers that can hold a return address, at the last PC */
    const uint32_t *first; /* the place of the caller that they lead to */
    uint32_t hooked_links[BAREPROF_LINK_REGISTERS];
    uint32_t limit; /* nothing at or above this is read */
    uint32_t *next; /* where the next caller goes */
    uint32_t *end;
    const struct bareprof_unwind_rule *outer; /* of the last frame taken */

    bool in_handler;    /* the rest is for Cortex-M */
    uint32_t own_stack; /* BAREPROF_RETURN_SECURE_STACK as the walker's own security state has it */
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

BAREPROF_INLINE const uint16_t *bareprof_pages(const struct bareprof_unwind_header *table,
                                               const struct bareprof_unwind_segment *segment)
{
    return (const uint16_t *)bareprof_table_part(table, segment->pages);
}

BAREPROF_INLINE const struct bareprof_unwind_row *
bareprof_rows(const struct bareprof_unwind_header *table,
              const struct bareprof_unwind_segment *segment)
{
    return (const struct bareprof_unwind_row *)bareprof_table_part(table, segment->rows);
}

BAREPROF_INLINE const struct bareprof_unwind_rule *
bareprof_rules(const struct bareprof_unwind_header *table,
               const struct bareprof_unwind_segment *segment)
{
    return (const struct bareprof_unwind_rule *)bareprof_table_part(table, segment->rules);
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

/* The last row at or before `offset`. Every page has a row at 0. */
BAREPROF_INLINE const struct bareprof_unwind_row *
bareprof_find_row(const uint16_t *pages, const struct bareprof_unwind_row *rows, uint32_t offset)
{
    const struct bareprof_unwind_row *row = rows + pages[offset >> BAREPROF_UNWIND_PAGE_BITS];
    do {
        row--;
    } while (row->offset > (uint8_t)offset);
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

BAREPROF_INLINE void bareprof_restore_pointers(struct bareprof_walk *walk,
                                               const struct bareprof_unwind_rule *rule,
                                               uint32_t top)
{
    for (uint32_t i = 0; i < BAREPROF_POINTERS_IN_USE; i++) {
        uint32_t slot = rule->saved[i];
        if (slot != BAREPROF_SLOT_UNCHANGED) {
            walk->pointers[i] =
                slot == BAREPROF_SLOT_LOST ? 0 : *bareprof_view(walk, top - 4U * slot, 1);
        }
    }
}

/* Takes the frames that have a fixed size and their return address on the stack, which is nearly
 * all, for as long as they lie in one segment. Returns the row that it stopped at, or NULL if the
 * key left the segment. A function of its own, so that its loop gets every register. */
__attribute__((noinline)) BAREPROF_UNTRACED static const struct bareprof_unwind_row *
bareprof_take_plain_frames(struct bareprof_walk *walk,
                           const struct bareprof_unwind_segment *segment)
{
    const uint16_t *pages = bareprof_pages(walk->table, segment);
    const struct bareprof_unwind_row *rows = bareprof_rows(walk->table, segment);
    const struct bareprof_unwind_rule *rules = bareprof_rules(walk->table, segment);
    const struct bareprof_unwind_row *row;
    uint32_t start = segment->start;
    uint32_t size = segment->size;
    uint32_t offset = walk->key - start;
    uint32_t sp = walk->sp;
    uint32_t limit = walk->limit;
    uint32_t *next = walk->next;
    /* Or GCC keeps the table's address and three offsets, and adds them up for every frame. */
    __asm__("" : "+r"(pages), "+r"(rows), "+r"(rules));
    for (;;) {
        row = bareprof_find_row(pages, rows, offset);
        const struct bareprof_unwind_rule *rule = rules + row->rule;
        uint32_t bytes = 4U * rule->words;
        if (rule->flags % BAREPROF_RULE_MAY_START != 0 || bytes > limit - sp || next == walk->end) {
            break;
        }
        sp += bytes;
        walk->outer = rule;
        bareprof_restore_pointers(walk, rule, sp);
        uint32_t key = *bareprof_view(walk, sp - 4U * rule->link, 1) | BAREPROF_CALLER_RETURNS;
        *next++ = key;
        offset = key - start;
        if (offset >= size) {
            row = NULL;
            break;
        }
    }
    walk->key = start + offset;
    walk->sp = sp;
    walk->next = next;
    return row;
}

/* The size of a frame that only a frame pointer tells, or UINT32_MAX if that makes no sense. */
BAREPROF_INLINE uint32_t bareprof_measure_frame(const struct bareprof_walk *walk,
                                                const struct bareprof_unwind_rule *rule)
{
    uint32_t pointer = walk->pointers[(rule->flags & BAREPROF_RULE_FROM_SECOND_POINTER) != 0];
    uint32_t bytes = pointer - walk->sp + 4U * rule->words;
    bool sane = pointer >= walk->sp && pointer % 4U == 0 && bytes >= 4U * rule->link;
    for (uint32_t i = 0; i < BAREPROF_POINTERS_IN_USE; i++) {
        sane = sane && (rule->saved[i] == BAREPROF_SLOT_LOST || bytes >= 4U * rule->saved[i]);
    }
    return sane ? bytes : UINT32_MAX;
}

/* Takes a frame of any kind, unless it would pass the end of the stack or of the buffer. */
BAREPROF_INLINE bool bareprof_take_frame(struct bareprof_walk *walk,
                                         const struct bareprof_unwind_rule *rule)
{
    uint32_t bytes = 4U * rule->words;
    if (rule->flags & BAREPROF_RULE_FROM_POINTER) {
        bytes = bareprof_measure_frame(walk, rule);
    }
    if (bytes > walk->limit - walk->sp || walk->next == walk->end) {
        return false;
    }
    walk->sp += bytes;
    walk->outer = rule;
    uint32_t link;
    if (rule->flags & BAREPROF_RULE_ONE_CALLER) {
        link = rule->link | (uint32_t)rule->saved[0] << 8 | (uint32_t)rule->saved[1] << 16 |
               (uint32_t)rule->hooked << 24;
        walk->pointers[0] = walk->pointers[1] = 0;
    } else {
        bareprof_restore_pointers(walk, rule, walk->sp);
        link = rule->flags & BAREPROF_RULE_IN_REGISTER
                   ? walk->links[rule->link]
                   : *bareprof_view(walk, walk->sp - 4U * rule->link, 1);
    }
    walk->key = link | BAREPROF_CALLER_RETURNS;
    if (rule->flags & BAREPROF_RULE_HOOK) {
        /* A leaf function leaves its own return address with the hook, which puts it back in lr. */
        walk->hooked_links[BAREPROF_LINK_REGISTERS - 1] =
            rule->hooked >= BAREPROF_HOOKED_REGISTER
                ? walk->links[rule->hooked - BAREPROF_HOOKED_REGISTER]
                : *bareprof_view(walk, walk->sp - 4U * rule->hooked, 1);
        walk->links = walk->hooked_links;
        walk->first = walk->next;
    }
    *walk->next++ = walk->key;
    return true;
}

/* Adds the callers of the instruction at `walk->key`. It GOES_ON if it met a return address that no
 * call left there: then that is the key, and no caller. The start of a function counts as 0. */
BAREPROF_INLINE enum bareprof_ending bareprof_follow_calls(struct bareprof_walk *walk)
{
    walk->first = walk->next;
    const struct bareprof_unwind_segment *segment;
    while ((segment = bareprof_find_segment(walk->table, walk->key)) != NULL) {
        const struct bareprof_unwind_row *row = bareprof_take_plain_frames(walk, segment);
        if (row == NULL) {
            continue;
        }
        const struct bareprof_unwind_rule *rule = bareprof_rules(walk->table, segment) + row->rule;
        if (rule->flags & (BAREPROF_RULE_ROOT | BAREPROF_RULE_UNKNOWN)) {
            return rule->flags & BAREPROF_RULE_ROOT ? BAREPROF_ENDS_WHOLE : BAREPROF_ENDS_CUT;
        }
        if (rule->flags & BAREPROF_RULE_IN_REGISTER &&
            walk->next > walk->first + ((rule->flags & BAREPROF_RULE_SURVIVES) != 0)) {
            /* No call returns here. A scheduler may plant the first address of a function. */
            if (rule->flags & BAREPROF_RULE_FIRST &&
                row->offset == (uint8_t)(walk->key - segment->start - 1U)) {
                walk->key = BAREPROF_CALLER_RETURNS;
            }
            break;
        }
        if (!bareprof_take_frame(walk, rule)) {
            return BAREPROF_ENDS_CUT;
        }
    }
    if (walk->next == walk->first) {
        return BAREPROF_ENDS_CUT;
    }
    walk->next--;
    return BAREPROF_GOES_ON;
}

/* Whether the outermost frame is a task's first, given that no call left its return address. */
BAREPROF_INLINE bool bareprof_starts_task(const struct bareprof_walk *walk)
{
    bool planted = walk->key == BAREPROF_CALLER_RETURNS || walk->key == UINT32_MAX;
    return walk->outer->flags & (planted ? BAREPROF_RULE_MAY_START : BAREPROF_RULE_ENDLESS);
}

/* ---- Cortex-M exceptions ---- */

#define BAREPROF_RETURN_PROCESS_STACK 0x04u
#define BAREPROF_RETURN_THREAD 0x08u
#define BAREPROF_RETURN_NO_FLOATS 0x10u
#define BAREPROF_RETURN_NO_CALLEE_SAVES 0x20u
#define BAREPROF_RETURN_SECURE_STACK 0x40u

BAREPROF_INLINE bool bareprof_is_exception_return(uint32_t link)
{
    return (link & 0xffffff82U) == 0xffffff80U;
}

/* Steps from a handler's entry, at `walk->sp`, to the instruction that it interrupted. */
BAREPROF_INLINE bool bareprof_pop_exception(struct bareprof_walk *walk, uint32_t exc_return)
{
    uint32_t skipped = exc_return & BAREPROF_RETURN_NO_CALLEE_SAVES ? 0U : 40U;
    uint32_t bytes = skipped + (exc_return & BAREPROF_RETURN_NO_FLOATS ? 32U : 104U);
    if ((exc_return & BAREPROF_RETURN_SECURE_STACK) != walk->own_stack ||
        bytes > walk->limit - walk->sp) {
        return false;
    }
    const uint32_t *frame = bareprof_view(walk, walk->sp + skipped, 8);
    walk->links = frame;
    walk->key = frame[6] & ~1U;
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
        enum bareprof_ending ending = bareprof_follow_calls(walk);
        uint32_t stray = walk->key;
        if (ending != BAREPROF_GOES_ON) {
            return ending == BAREPROF_ENDS_WHOLE;
        }
        if (!walk->in_handler || !bareprof_is_exception_return(stray)) {
            return bareprof_starts_task(walk);
        }
        if (stray & BAREPROF_RETURN_PROCESS_STACK) {
            walk->sp = walk->process_sp & ~3U;
            walk->limit = bareprof_ram_end(walk->table, walk->sp, walk->sp);
        }
        if (!bareprof_pop_exception(walk, stray)) {
            return false;
        }
        *walk->next++ = walk->key;
    }
}

#endif
