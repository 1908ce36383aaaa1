#include "capture/drain_read.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"

enum {
    BLOCK_BYTES = 64, /* what is read again when two reads differ; no arc's slot straddles two */
    MOST_READS = 12,
    MOST_GROWTH = 1 << 24, /* of a counter, between two reads */
};

/* Whether the word at an offset may grow as it is read. */
typedef bool counter_test(size_t offset);

static uint32_t word_at(const uint8_t *bytes, size_t offset)
{
    struct cursor cursor = cursor_over(bytes + offset, 4);
    return cursor_u32(&cursor);
}

/* The earlier value of a counter is then at least no more than the truth. */
static bool blocks_agree(const uint8_t *earlier, const uint8_t *later, size_t start, size_t size,
                         counter_test *is_counter)
{
    for (size_t offset = start; offset < start + size; offset += 4) {
        uint32_t first = word_at(earlier, offset);
        uint32_t second = word_at(later, offset);
        bool grew = first != 0 && first < second && second - first < MOST_GROWTH;
        if (first != second && !(grew && is_counter != NULL && is_counter(offset))) {
            return false;
        }
    }
    return true;
}

static bool read_until_agreed(const struct target_memory *memory, uint64_t address, uint8_t *bytes,
                              size_t size, counter_test *is_counter, struct error *error)
{
    uint8_t *later = memory_allocate(size, 1);
    bool ok = memory->read(memory->context, address, bytes, size, error) &&
              memory->read(memory->context, address, later, size, error);
    for (size_t start = 0; ok && start < size; start += BLOCK_BYTES) {
        size_t length = MIN(size - start, BLOCK_BYTES);
        for (unsigned reads = 2; ok && !blocks_agree(bytes, later, start, length, is_counter);) {
            memcpy(bytes + start, later + start, length);
            ok = reads++ < MOST_READS
                     ? memory->read(memory->context, address + start, later + start, length, error)
                     : error_set(error, "no two reads at 0x%08" PRIx64 " agree", address + start);
        }
    }
    free(later);
    return ok;
}

static bool is_control_counter(size_t offset)
{
    return offset >= offsetof(struct bareprof_control, totals) &&
           offset != offsetof(struct bareprof_control, totals.closed_events);
}

bool drain_read_control(const struct target_memory *memory, uint64_t address, bool still,
                        struct bareprof_control *control, struct error *error)
{
    uint8_t bytes[sizeof *control];
    return read_until_agreed(memory, address, bytes, sizeof bytes,
                             still ? NULL : is_control_counter, error) &&
           snapshot_parse_control(bytes, address, control, error);
}

bool drain_read_still(const struct target_memory *memory, uint64_t address, size_t size,
                      struct buffer *bytes, struct error *error)
{
    bytes->size = 0;
    return read_until_agreed(memory, address, buffer_extend(bytes, size), size, NULL, error);
}

static bool is_arc_counter(size_t offset)
{
    if (offset < sizeof(struct bareprof_arcs_header)) {
        return offset == offsetof(struct bareprof_arcs_header, lost);
    }
    return offset % sizeof(struct bareprof_arc) == offsetof(struct bareprof_arc, count);
}

static uint64_t arc_calls(const uint8_t *table, size_t slot)
{
    uint64_t high = word_at(table, slot + offsetof(struct bareprof_arc, count_high));
    return high << 32 | word_at(table, slot + offsetof(struct bareprof_arc, count));
}

/* Catches zeros that came twice running. */
static bool check_arcs(const struct buffer *before, const struct buffer *now, struct error *error)
{
    uint32_t taken = 0;
    for (size_t slot = sizeof(struct bareprof_arcs_header); slot < now->size;
         slot += sizeof(struct bareprof_arc)) {
        uint64_t calls = arc_calls(now->data, slot);
        taken += (calls >> 32 & BAREPROF_ARC_TAKEN) != 0;
        if (before->size > 0 && calls < arc_calls(before->data, slot)) {
            return error_set(error, "a call count has gone down");
        }
    }
    /* `used` runs ahead when a claim of a slot is preempted. */
    uint32_t used = word_at(now->data, offsetof(struct bareprof_arcs_header, used));
    return used <= taken + taken / 8 + 2 ||
           error_set(error, "the table of calls has %" PRIu32 " of its %" PRIu32 " arcs", taken,
                     used);
}

uint64_t drain_table_address(const struct bareprof_control *control, enum bareprof_table_id id)
{
    return (uint64_t)control->address_high << 32 | control->tables[id].address;
}

bool drain_read_table(const struct target_memory *memory, struct snapshot *snapshot,
                      enum bareprof_table_id id, bool still, struct error *error)
{
    size_t size = snapshot->control.tables[id].bytes;
    if (size == 0) {
        return true;
    }
    bool arcs = id == BAREPROF_TABLE_ARCS;
    struct buffer table = {0};
    if (!read_until_agreed(memory, drain_table_address(&snapshot->control, id),
                           buffer_extend(&table, size), size,
                           arcs && !still ? is_arc_counter : NULL, error) ||
        (arcs && !check_arcs(&snapshot->tables[id], &table, error))) {
        buffer_free(&table);
        return false;
    }
    buffer_free(&snapshot->tables[id]);
    snapshot->tables[id] = table;
    return true;
}
