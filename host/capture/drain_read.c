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

static uint32_t word_at(const uint8_t *bytes, size_t offset)
{
    struct cursor cursor = cursor_over(bytes + offset, 4);
    return cursor_u32(&cursor);
}

/* The earlier value of a counter is then at least no more than the truth. */
static bool blocks_agree(const uint8_t *earlier, const uint8_t *later, size_t start, size_t size,
                         drain_counter_test *is_counter)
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

bool drain_read(const struct target_memory *memory, uint64_t address, size_t size,
                drain_counter_test *is_counter, struct buffer *result, struct error *error)
{
    result->size = 0;
    uint8_t *bytes = buffer_extend(result, size);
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

bool drain_read_control(const struct target_memory *memory, uint64_t address,
                        struct bareprof_control *control, struct error *error)
{
    struct buffer bytes = {0};
    bool ok = drain_read(memory, address, sizeof *control, is_control_counter, &bytes, error) &&
              snapshot_parse_control(bytes.data, address, control, error);
    buffer_free(&bytes);
    return ok;
}

uint64_t drain_table_address(const struct bareprof_control *control, enum bareprof_table_id id)
{
    return (uint64_t)control->address_high << 32 | control->tables[id].address;
}

bool drain_read_table(const struct target_memory *memory, struct snapshot *snapshot,
                      enum bareprof_table_id id, struct error *error)
{
    size_t size = snapshot->control.tables[id].bytes;
    struct buffer table = {0};
    if (size > 0 && !drain_read(memory, drain_table_address(&snapshot->control, id), size, NULL, &table, error)) {
        buffer_free(&table);
        return false;
    }
    buffer_free(&snapshot->tables[id]);
    snapshot->tables[id] = table;
    return true;
}
