/* Packs a survey into the table of bareprof_stacks_format.h. */
#include <stddef.h>

#include "bareprof_format.h"
#include "base/cursor.h"
#include "base/memory.h"
#include "image/unwind.h"
#include "image/unwind/ram.h"
#include "image/unwind/survey.h"

#define FIRST_MAGIC 0x31775562U /* of an older table, with the same checksum in the same place */
#define MAX_RULES 256U
#define MAX_ROW_BYTES 0x100000U

/* A longer stretch without code costs more pages than a new segment. */
#define MAX_GAP_BYTES 2048U

struct row {
    uint32_t key;
    uint32_t last_key;
    struct ways ways;
    bool starts_function;
};

struct packer {
    VECTOR(struct row) rows;
    VECTOR(struct bareprof_unwind_segment) segments; /* their offsets are from `parts` */
    struct buffer parts;
};

static void merge_rows(struct packer *packer, const struct survey *survey)
{
    VECTOR_FOR_EACH (const struct site, site, survey->sites) {
        struct row *last =
            packer->rows.count != 0 ? &packer->rows.items[packer->rows.count - 1] : NULL;
        if (last != NULL && !site->starts_function && site->key - last->last_key < MAX_GAP_BYTES &&
            site->key - last->key < MAX_ROW_BYTES && ways_narrow(&last->ways, &site->ways)) {
            last->last_key = site->key;
        } else {
            VECTOR_PUSH(packer->rows,
                        (struct row){site->key, site->key, site->ways, site->starts_function});
        }
    }
}

static unsigned last_register(unsigned registers)
{
    unsigned last = 0;
    while (registers >> last > 1) {
        last++;
    }
    return last;
}

/* A struct bareprof_unwind_rule, as a number. */
static uint64_t choose_rule(const struct row *row)
{
    const struct ways *ways = &row->ways;
    uint64_t flags = ways->flags | (row->starts_function ? BAREPROF_RULE_FIRST : 0);
    if (ways->flags & (BAREPROF_RULE_UNKNOWN | BAREPROF_RULE_ROOT)) {
        const uint64_t needed = BAREPROF_RULE_UNKNOWN | BAREPROF_RULE_ROOT |
                                BAREPROF_RULE_AFTER_SWITCH | BAREPROF_RULE_FIRST;
        return (flags & needed) << 16;
    }
    if (flags & BAREPROF_RULE_ONE_CALLER) {
        return ways->words | flags << 16 | (uint64_t)ways->caller << 32;
    }
    uint64_t link = ways->slots[KEPT_RETURN];
    if (link == 0) {
        flags |= BAREPROF_RULE_IN_REGISTER;
        link = last_register(ways->registers[KEPT_RETURN]);
    }
    uint64_t hooked = ways->slots[KEPT_HOOKED_RETURN] < BAREPROF_HOOKED_REGISTER
                          ? ways->slots[KEPT_HOOKED_RETURN]
                          : 0;
    if (hooked == 0 && ways->registers[KEPT_HOOKED_RETURN] != 0) {
        hooked = BAREPROF_HOOKED_REGISTER + last_register(ways->registers[KEPT_HOOKED_RETURN]);
    }
    if (hooked != 0 && !(flags & BAREPROF_RULE_FROM_POINTER)) {
        flags |= BAREPROF_RULE_HOOK;
    }
    uint64_t rule = ways->words | flags << 16 | link << 32 | hooked << 56;
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        uint64_t slot = ways->slots[KEPT_FIRST_POINTER + i];
        if (ways->registers[KEPT_FIRST_POINTER + i]) {
            slot = BAREPROF_SLOT_UNCHANGED;
        } else if (slot == 0) {
            slot = BAREPROF_SLOT_LOST;
        }
        rule |= slot << (40 + 8 * i);
    }
    return rule;
}

struct segment_parts {
    struct buffer pages;
    struct buffer rows;
    struct buffer rules;
    struct index_map rule_index;
    uint32_t page;
    uint32_t rule; /* of the last row */
};

static void put_row(struct segment_parts *parts, uint32_t offset, uint32_t rule)
{
    buffer_put_number(&parts->rows, offset, 1);
    buffer_put_number(&parts->rows, rule, 1);
    parts->rule = rule;
}

static void end_page(struct segment_parts *parts)
{
    buffer_put_number(&parts->pages, parts->rows.size / sizeof(struct bareprof_unwind_row), 2);
    parts->page++;
}

/* Starts each page up to that of `offset` with the rule in force, so that a search needs no bound.
 */
static void turn_pages(struct segment_parts *parts, uint32_t offset, bool row_follows)
{
    while (parts->page < offset >> BAREPROF_UNWIND_PAGE_BITS) {
        end_page(parts);
        if (!row_follows || parts->page << BAREPROF_UNWIND_PAGE_BITS != offset) {
            put_row(parts, 0, parts->rule);
        }
    }
}

static uint32_t move_part(struct packer *packer, struct buffer *part)
{
    uint32_t offset = (uint32_t)packer->parts.size;
    buffer_append(&packer->parts, part->data, part->size);
    buffer_free(part);
    return offset;
}

/* Packs as many rows from `first` on as one segment can take, and returns the next. */
static size_t pack_segment(struct packer *packer, size_t first)
{
    const struct row *rows = packer->rows.items;
    uint32_t start = rows[first].key;
    struct segment_parts parts = {0};
    size_t end = first;
    for (; end < packer->rows.count; end++) {
        uint64_t rule = choose_rule(&rows[end]);
        uint32_t fresh = (uint32_t)(parts.rules.size / sizeof(struct bareprof_unwind_rule));
        uint32_t index = index_map_intern(&parts.rule_index, rule, 0, fresh);
        size_t most_rows =
            end - first + ((rows[end].last_key - start) >> BAREPROF_UNWIND_PAGE_BITS);
        if (end != first && (index == MAX_RULES || most_rows >= UINT16_MAX ||
                             rows[end].key - rows[end - 1].last_key >= MAX_GAP_BYTES)) {
            break;
        }
        if (index == fresh) {
            buffer_put_number(&parts.rules, rule, sizeof(struct bareprof_unwind_rule));
        }
        turn_pages(&parts, rows[end].key - start, true);
        put_row(&parts, rows[end].key - start, index);
    }
    struct bareprof_unwind_segment segment = {.start = start,
                                              .size = rows[end - 1].last_key - start + 1};
    turn_pages(&parts, segment.size - 1, false);
    end_page(&parts);
    segment.pages = move_part(packer, &parts.pages);
    segment.rows = move_part(packer, &parts.rows);
    segment.rules = move_part(packer, &parts.rules);
    VECTOR_PUSH(packer->segments, segment);
    index_map_free(&parts.rule_index);
    return end;
}

/* Over each function's place and bytes. One without a size may reach over the table. */
static uint32_t code_sum(const struct image *image)
{
    struct image_symbol table = {0};
    image_find_symbol(image, UNWIND_TABLE_SYMBOL, &table);
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    uint32_t sum = FIRST_MAGIC;
    for (size_t i = 0; i < count; i++) {
        uint64_t address = functions[i].address;
        uint64_t size =
            table.size != 0 ? MIN(functions[i].size, table.address - address) : functions[i].size;
        struct cursor cursor = cursor_over(image_bytes(image, address, size), (size_t)size);
        if (image_bytes(image, address, 1) == NULL || image_also_at(image, address) != NULL) {
            continue;
        }
        sum = BAREPROF_CHECKSUM(sum, (uint32_t)address);
        while (cursor_left(&cursor) >= 2) {
            uint32_t half = cursor_u16(&cursor);
            sum = BAREPROF_CHECKSUM(sum, half);
        }
    }
    return sum;
}

static void put_word(struct buffer *table, uint64_t word)
{
    buffer_put_number(table, word, sizeof(uint32_t));
}

static void write_table(struct buffer *table, const struct image *image,
                        const struct packer *packer, const struct ram_ranges *ram,
                        uint32_t pmp_entries)
{
    size_t parts = sizeof(struct bareprof_unwind_header) +
                   packer->segments.count * sizeof *packer->segments.items +
                   ram->ranges.count * sizeof *ram->ranges.items;
    put_word(table, BAREPROF_UNWIND_MAGIC);
    put_word(table, code_sum(image));
    buffer_put_number(table, packer->segments.count, sizeof(uint16_t));
    buffer_put_number(table, ram->ranges.count, sizeof(uint16_t));
    put_word(table, pmp_entries);
    VECTOR_FOR_EACH (const struct bareprof_unwind_segment, segment, packer->segments) {
        put_word(table, segment->start);
        put_word(table, segment->size);
        put_word(table, parts + segment->pages);
        put_word(table, parts + segment->rows);
        put_word(table, parts + segment->rules);
    }
    VECTOR_FOR_EACH (const struct bareprof_unwind_ram, range, ram->ranges) {
        put_word(table, range->start);
        put_word(table, range->size);
    }
    buffer_append(table, packer->parts.data, packer->parts.size);
}

bool unwind_table_build(const struct image *image, struct buffer *table, struct error *error)
{
    const struct image_facts *facts = image_facts(image);
    struct code code;
    if (!code_open(&code, image, error)) {
        return false;
    }
    struct survey survey;
    struct ram_ranges ram;
    struct packer packer = {0};
    survey_make(&survey, &code);
    ram_find(&ram, &code);
    merge_rows(&packer, &survey);
    for (size_t row = 0; row < packer.rows.count;) {
        row = pack_segment(&packer, row);
    }

    bool fits = MAX(packer.segments.count, ram.ranges.count) <= UINT16_MAX;
    if (fits) {
        write_table(table, image, &packer, &ram, survey.pmp_entries);
    }
    VECTOR_FREE(packer.rows);
    VECTOR_FREE(packer.segments);
    buffer_free(&packer.parts);
    VECTOR_FREE(ram.ranges);
    survey_free(&survey);
    return fits || error_set(error, "%s: it has too many separate sections", facts->path);
}

bool unwind_table_check(const struct image *image, struct error *error)
{
    const char *path = image_facts(image)->path;
    struct image_symbol table;
    if (!image_find_symbol(image, UNWIND_TABLE_SYMBOL, &table)) {
        return true;
    }
    size_t size = sizeof(struct bareprof_unwind_header);
    struct cursor header = cursor_over(image_bytes(image, table.address, size), size);
    uint32_t magic = cursor_u32(&header);
    if (magic != BAREPROF_UNWIND_MAGIC && magic != FIRST_MAGIC) {
        return error_set(error,
                         "%s: its unwind table was never filled in, so every stack is cut. Run "
                         "gmonstacks on it after each link, and flash it again",
                         path);
    }
    if (cursor_u32(&header) != code_sum(image)) {
        return error_set(error,
                         "%s: its code changed after its unwind table was made, so stacks may be "
                         "wrong. Run gmonstacks on it last, and flash it again",
                         path);
    }
    return true;
}
