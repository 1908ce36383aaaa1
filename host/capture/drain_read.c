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
    ZERO_WITNESSES = 3,    /* beyond the two reads that agree */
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

/* Two reads of a stretch of memory. */
struct reads {
    struct target_memory *memory;
    uint64_t address;
    drain_motion_test *motion_at;
    uint8_t *believed;
    uint8_t *later;
    size_t size;
};

/* A bit for each word of a block that is zero. */
static uint32_t zero_words(const uint8_t *bytes, size_t start, size_t length)
{
    uint32_t zeros = 0;
    for (size_t word = 0; word < length / 4; word++) {
        zeros |= (uint32_t)(word_at(bytes, start + word * 4) == 0) << word;
    }
    return zeros;
}

/* Reads a block until two reads in a row agree. */
static bool settle(struct reads *reads, size_t start, size_t length, struct error *error)
{
    uint32_t vanished = 0;
    for (unsigned count = 2;
         !blocks_agree(reads->believed, reads->later, start, length, reads->motion_at); count++) {
        vanished |=
            zero_words(reads->later, start, length) & ~zero_words(reads->believed, start, length);
        memcpy(reads->believed + start, reads->later + start, length);
        if (count == MOST_READS) {
            return error_set(error, "no two reads at 0x%08" PRIx64 " agree",
                             reads->address + start);
        }
        if (!drain_read_unchecked(reads->memory, reads->address + start, reads->later + start,
                                  length, error)) {
            return false;
        }
    }
    reads->memory->gives_zeros |= (vanished & ~zero_words(reads->believed, start, length)) != 0;
    return true;
}

/* Reads it all once more, and settles each block in which a zero has turned out to be something. */
static bool question_zeros(struct reads *reads, bool *changed, struct error *error)
{
    bool ok = drain_read_unchecked(reads->memory, reads->address, reads->later, reads->size, error);
    for (size_t start = 0; ok && start < reads->size; start += BLOCK_BYTES) {
        size_t length = MIN(reads->size - start, BLOCK_BYTES);
        uint32_t zeros = zero_words(reads->believed, start, length);
        if ((zeros & ~zero_words(reads->later, start, length)) != 0) {
            ok = settle(reads, start, length, error);
            *changed |= zeros != zero_words(reads->believed, start, length);
        }
    }
    return ok;
}

/* Junk never comes twice alike, but zeros do. So a link that has once given a false zero must give
 * each zero several times over. */
static bool confirm_zeros(struct reads *reads, struct error *error)
{
    unsigned witnesses = 0;
    for (unsigned count = 0; reads->memory->gives_zeros && witnesses < ZERO_WITNESSES; count++) {
        bool changed = false;
        if (count == MOST_READS) {
            return error_set(error, "no two reads at 0x%08" PRIx64 " agree", reads->address);
        }
        if (!question_zeros(reads, &changed, error)) {
            return false;
        }
        witnesses = changed ? 0 : witnesses + 1;
    }
    return true;
}

bool drain_confirm(struct target_memory *memory, uint64_t address, uint8_t *bytes, size_t size,
                   drain_motion_test *motion_at, struct error *error)
{
    struct reads reads = {memory, address, motion_at, bytes, memory_allocate(size, 1), size};
    bool ok = drain_read_unchecked(memory, address, reads.later, size, error);
    for (size_t start = 0; ok && start < size; start += BLOCK_BYTES) {
        ok = settle(&reads, start, MIN(size - start, BLOCK_BYTES), error);
    }
    ok = ok && confirm_zeros(&reads, error);
    free(reads.later);
    return ok;
}

bool drain_read(struct target_memory *memory, uint64_t address, size_t size,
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

bool drain_read_control(struct target_memory *memory, uint64_t address,
                        struct bareprof_control *control, struct error *error)
{
    struct buffer bytes = {0};
    bool ok = drain_read(memory, address, sizeof *control, control_motion, &bytes, error) &&
              snapshot_parse_control(bytes.data, address, control, error);
    buffer_free(&bytes);
    return ok;
}

bool drain_watch_control(struct target_memory *memory, uint64_t address,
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

bool drain_read_table(struct target_memory *memory, struct snapshot *snapshot,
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
