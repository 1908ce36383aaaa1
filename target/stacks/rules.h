/* Searches the unwind table. The includer defines BAREPROF_INLINE. */
#ifndef BAREPROF_RULES_H
#define BAREPROF_RULES_H

#include <stddef.h>

#include "../include/bareprof_port.h"
#include "../include/bareprof_stacks_format.h"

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

/* NULL if the ELF tells of no RAM there. */
BAREPROF_INLINE const struct bareprof_unwind_ram *
bareprof_ram_around(const struct bareprof_unwind_header *table, uint32_t sp)
{
    const void *after_segments = bareprof_segments(table) + table->segment_count;
    const struct bareprof_unwind_ram *ram = (const struct bareprof_unwind_ram *)after_segments;
    for (uint32_t left = table->ram_count; left != 0; left--, ram++) {
        if (sp - ram->start <= ram->size) {
            return ram;
        }
    }
    return NULL;
}

/* The rule for a PC, or for a return address with bit 0 set. */
__attribute__((noinline)) BAREPROF_UNTRACED static const struct bareprof_unwind_rule *
bareprof_find_rule(const struct bareprof_unwind_header *table, uint32_t key)
{
    static const struct bareprof_unwind_rule outside = {.flags = BAREPROF_RULE_STRAY};
    static const struct bareprof_unwind_rule start = {.flags = BAREPROF_RULE_STRAY |
                                                               BAREPROF_RULE_FIRST};
    const struct bareprof_unwind_segment *segment = bareprof_find_segment(table, key);
    if (segment == NULL) {
        return &outside;
    }
    uint32_t offset = key - segment->start;
    const struct bareprof_unwind_row *row =
        bareprof_find_row(bareprof_pages(table, segment), bareprof_rows(table, segment), offset);
    const struct bareprof_unwind_rule *rule = bareprof_rules(table, segment) + row->rule;

    /* A scheduler may plant the first address of a function as a task's return address. */
    const uint32_t on_entry = BAREPROF_RULE_FIRST | BAREPROF_RULE_IN_REGISTER;
    bool returns_to_start =
        row->offset == (uint8_t)(offset - 1U) && (rule->flags & on_entry) == on_entry;
    return returns_to_start ? &start : rule;
}

#endif
