#include "capture/drain_read.h"

#include <inttypes.h>
#include <string.h>

#include "bareprof_timeline_format.h"
#include "base/cursor.h"
#include "base/memory.h"

/* The part of the control block that changes as a profile runs. */
#define WATCHED_START offsetof(struct bareprof_control, state)
#define WATCHED_END offsetof(struct bareprof_control, table_count)

enum {
    BLOCK_BYTES = 64,   /* what is read again when two reads differ; no arc's slot straddles two */
    PIECE_BYTES = 4096, /* the most that is read again when a read fails */
    MOST_READS = 12,
    ATTEMPTS = 12,         /* at a read that the server says has failed */
    MOST_MOTION = 1 << 24, /* of a word, between two reads */
};

static uint32_t word_at(const uint8_t *bytes, size_t offset)
{
    struct cursor cursor = cursor_over(bytes + offset, 4);
    return cursor_u32(&cursor);
}

/* The earlier value of a word that grows is then no more than the truth. */
static bool blocks_agree(const uint8_t *earlier, const uint8_t *later, size_t start, size_t size,
                         drain_motion_test *motion_at)
{
    for (size_t offset = start; offset < start + size; offset += 4) {
        uint32_t first = word_at(earlier, offset);
        uint32_t second = word_at(later, offset);
        enum drain_motion motion = motion_at != NULL ? motion_at(offset) : DRAIN_STEADY;
        bool near =
            first != 0 && second != 0 && MAX(first, second) - MIN(first, second) < MOST_MOTION;
        bool moved = near && (motion == DRAIN_DRIFTS || (motion == DRAIN_GROWS && first < second));
        if (first != second && !moved && motion != DRAIN_IGNORED) {
            return false;
        }
    }
    return true;
}

bool drain_read_unchecked(const struct target_memory *memory, uint64_t address, void *data,
                          size_t size, struct error *error)
{
    size_t most = PIECE_BYTES;
    unsigned failures = 0;
    for (size_t done = 0; done < size && failures < ATTEMPTS;) {
        size_t piece = MIN(size - done, most);
        if (memory->read(memory->context, address + done, (uint8_t *)data + done, piece, error)) {
            done += piece;
            failures = 0;
        } else {
            most = MAX(most / 4, BLOCK_BYTES); /* a shorter read is likelier to get through */
            failures++;
        }
    }
    return failures == 0;
}

bool drain_confirm(const struct target_memory *memory, uint64_t address, uint8_t *bytes,
                   size_t size, drain_motion_test *motion_at, struct error *error)
{
    uint8_t *later = memory_allocate(size, 1);
    bool ok = drain_read_unchecked(memory, address, later, size, error);
    for (size_t start = 0; ok && start < size; start += BLOCK_BYTES) {
        size_t length = MIN(size - start, BLOCK_BYTES);
        for (unsigned reads = 2; ok && !blocks_agree(bytes, later, start, length, motion_at);) {
            memcpy(bytes + start, later + start, length);
            ok = reads++ < MOST_READS
                     ? drain_read_unchecked(memory, address + start, later + start, length, error)
                     : error_set(error, "no two reads at 0x%08" PRIx64 " agree", address + start);
        }
    }
    free(later);
    return ok;
}

bool drain_read(const struct target_memory *memory, uint64_t address, size_t size,
                drain_motion_test *motion_at, struct buffer *result, struct error *error)
{
    result->size = 0;
    uint8_t *bytes = buffer_extend(result, size);
    return drain_read_unchecked(memory, address, bytes, size, error) &&
           drain_confirm(memory, address, bytes, size, motion_at, error);
}

static enum drain_motion control_motion(size_t offset)
{
    bool counts = offset >= offsetof(struct bareprof_control, totals) && offset < WATCHED_END;
    bool moves = offset == offsetof(struct bareprof_control, ring.head) ||
                 offset == offsetof(struct bareprof_control, ring.tail) ||
                 offset == offsetof(struct bareprof_control, dumps);
    return counts || moves ? DRAIN_GROWS : DRAIN_STEADY;
}

static enum drain_motion watched_motion(size_t offset)
{
    return control_motion(WATCHED_START + offset);
}

static enum drain_motion timing_motion(size_t offset)
{
    size_t header = sizeof(struct bareprof_timing_header);
    size_t field = (offset - header) % sizeof(struct bareprof_timed);
    if (offset >= header && field == offsetof(struct bareprof_timed, depth)) {
        return DRAIN_IGNORED;
    }
    bool names = offset >= header && (field == offsetof(struct bareprof_timed, key) ||
                                      field == offsetof(struct bareprof_timed, address));
    return names ? DRAIN_STEADY : DRAIN_DRIFTS;
}

static enum drain_motion timeline_motion(size_t offset)
{
    return offset <= offsetof(struct bareprof_timeline_header, slots) ? DRAIN_STEADY
                                                                      : DRAIN_IGNORED;
}

bool drain_read_control(const struct target_memory *memory, uint64_t address,
                        struct bareprof_control *control, struct error *error)
{
    struct buffer bytes = {0};
    bool ok = drain_read(memory, address, sizeof *control, control_motion, &bytes, error) &&
              snapshot_parse_control(bytes.data, address, control, error);
    buffer_free(&bytes);
    return ok;
}

bool drain_watch_control(const struct target_memory *memory, uint64_t address,
                         struct bareprof_control *control, struct error *error)
{
    struct buffer bytes = {0};
    bool ok = drain_read(memory, address + WATCHED_START, WATCHED_END - WATCHED_START,
                         watched_motion, &bytes, error);
    for (size_t offset = 0; ok && offset < bytes.size; offset += 4) {
        uint32_t word = word_at(bytes.data, offset);
        memcpy((uint8_t *)control + WATCHED_START + offset, &word, sizeof word);
    }
    buffer_free(&bytes);
    return ok;
}

uint64_t drain_table_address(const struct bareprof_control *control, enum bareprof_table_id id)
{
    return (uint64_t)control->address_high << 32 | control->tables[id].address;
}

bool drain_read_table(const struct target_memory *memory, struct snapshot *snapshot,
                      enum bareprof_table_id id, bool still, struct error *error)
{
    size_t size = snapshot->control.tables[id].bytes;
    struct buffer table = {0};
    drain_motion_test *motion = id == BAREPROF_TABLE_TIMELINE ? timeline_motion : timing_motion;
    if (size > 0 && !drain_read(memory, drain_table_address(&snapshot->control, id), size,
                                still ? NULL : motion, &table, error)) {
        buffer_free(&table);
        return false;
    }
    buffer_free(&snapshot->tables[id]);
    snapshot->tables[id] = table;
    return true;
}
