#include "capture/dump_reader.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/stack_table.h"
#include "capture/tables.h"

#define BEGIN_HEAD (BAREPROF_RECORD_BEGIN | 3u << 16)

/* Above the sum of the largest tables that a runtime can have. */
#define LARGEST_DUMP (64u << 20)

struct dump_reader {
    struct buffer unread; /* the start of a record */
    uint64_t offset;      /* of that record in the stream */

    bool open; /* between BEGIN and END */
    uint32_t control_address;
    uint32_t memory_records;
    struct buffer memory; /* for each MEMORY record: its size in bytes, then its payload */

    unsigned count;
    struct snapshot snapshot;

    /* As the runtime sent it: an arc's `callee` is the sum, and a sample's `context` is the tag. */
    struct capture spilled;
};

struct dump_reader *dump_reader_create(void)
{
    struct dump_reader *reader = memory_allocate(1, sizeof *reader);
    capture_init(&reader->spilled);
    return reader;
}

void dump_reader_destroy(struct dump_reader *reader)
{
    if (reader != NULL) {
        buffer_free(&reader->unread);
        buffer_free(&reader->memory);
        snapshot_free(&reader->snapshot);
        capture_free(&reader->spilled);
        free(reader);
    }
}

bool dump_recognize(const void *data, size_t size)
{
    struct cursor cursor = cursor_over(data, size);
    uint32_t head = cursor_u32(&cursor);
    return (head == BEGIN_HEAD && cursor_u32(&cursor) == BAREPROF_MAGIC) ||
           head == (BAREPROF_RECORD_RESET | 1u << 16);
}

/* The memory of the open dump. What no record holds is zero. */
static bool read_dumped(void *context, uint64_t address, void *data, size_t size,
                        struct error *error)
{
    (void)error;
    const struct buffer *memory = context;
    uint64_t start = (uint32_t)address;
    memset(data, 0, size);
    for (struct cursor cursor = cursor_over(memory->data, memory->size);
         cursor_left(&cursor) > 0;) {
        uint64_t held = cursor_u32(&cursor) - sizeof(uint32_t);
        uint64_t held_start = cursor_u32(&cursor);
        const uint8_t *bytes = cursor_take(&cursor, held);
        uint64_t from = MAX(start, held_start);
        uint64_t to = MIN(start + size, held_start + held);
        if (from < to) {
            memcpy((uint8_t *)data + (from - start), bytes + (from - held_start),
                   (size_t)(to - from));
        }
    }
    return true;
}

static bool begin_dump(struct dump_reader *reader, struct cursor *payload, struct error *error)
{
    if (cursor_u32(payload) != BAREPROF_MAGIC) {
        return error_set(error, "the dump's first record lacks the signature");
    }
    uint32_t version = cursor_u32(payload);
    if (version > BAREPROF_FORMAT_VERSION) {
        return snapshot_refuse_version(version, error);
    }
    reader->control_address = cursor_u32(payload);
    reader->open = true;
    reader->memory_records = 0;
    reader->memory.size = 0;
    return true;
}

static bool end_dump(struct dump_reader *reader, uint32_t sent, struct error *error)
{
    if (sent != reader->memory_records) {
        return error_set(error,
                         "the dump is incomplete: %" PRIu32 " of its %" PRIu32 " records arrived",
                         reader->memory_records, sent);
    }
    struct snapshot snapshot = {0};
    struct target_memory memory = {.context = &reader->memory, .read = read_dumped};
    if (!snapshot_read(&snapshot, &memory, reader->control_address, error)) {
        snapshot_free(&snapshot);
        return false;
    }
    snapshot_free(&reader->snapshot);
    reader->snapshot = snapshot;
    reader->open = false;
    reader->count++;
    return true;
}

static bool take_payload(struct dump_reader *reader, uint32_t kind, struct cursor *payload,
                         struct error *error)
{
    switch (kind) {
    case BAREPROF_RECORD_BEGIN:
        return begin_dump(reader, payload, error);
    case BAREPROF_RECORD_MEMORY:
        if (reader->open) {
            buffer_put_number(&reader->memory, payload->size, 4);
            buffer_append(&reader->memory, payload->data, payload->size);
            reader->memory_records++;
        }
        return reader->memory.size <= LARGEST_DUMP ||
               error_set(error, "the dump is larger than the limit of %u MiB", LARGEST_DUMP >> 20);
    case BAREPROF_RECORD_END:
        return !reader->open || end_dump(reader, cursor_u32(payload), error);
    case BAREPROF_RECORD_SAMPLE: {
        uint32_t key = cursor_u32(payload);
        uint32_t tally = cursor_u32(payload);
        struct capture_sample sample = {.pc = BAREPROF_KEY(key, tally), .caller = NO_INDEX};
        sample.context = tally & BAREPROF_TAG_MASK;
        sample.events = tally >> BAREPROF_COUNT_SHIFT;
        capture_add_sample(&reader->spilled, sample);
        return true;
    }
    case BAREPROF_RECORD_CALL: {
        struct capture_arc arc = {.callee = cursor_u32(payload), .calls = 1};
        arc.caller = cursor_u32(payload);
        capture_add_arc(&reader->spilled, arc);
        return true;
    }
    case BAREPROF_RECORD_STACK:
        return stack_record_decode(payload->data, payload->size, &reader->spilled, error);
    default:
        capture_free(&reader->spilled);
        capture_init(&reader->spilled);
        return true;
    }
}

/* Takes the whole records at the cursor, and leaves it at the start of the next. */
static bool take_records(struct dump_reader *reader, struct cursor *stream, struct error *error)
{
    while (cursor_left(stream) >= 4) {
        struct cursor record = *stream;
        uint32_t head = cursor_u32(&record);
        uint32_t kind = head & 0xffff;
        size_t size = (size_t)(head >> 16) * 4;
        if (kind < BAREPROF_RECORD_BEGIN || kind > BAREPROF_RECORD_RESET || size == 0) {
            return error_set(error, "the dump is damaged: no record starts at offset %" PRIu64,
                             reader->offset);
        }
        if (cursor_left(&record) < size + 4) {
            break;
        }
        struct cursor payload = cursor_over(record.data + record.offset, size);
        uint32_t sum = BAREPROF_CHECKSUM(BAREPROF_MAGIC, head);
        for (size_t i = 0; i < size; i += 4) {
            uint32_t word = cursor_u32(&record);
            sum = BAREPROF_CHECKSUM(sum, word);
        }
        if (cursor_u32(&record) != sum) {
            return error_set(
                error, "the dump is damaged: the record at offset %" PRIu64 " fails its checksum",
                reader->offset);
        }
        if (!take_payload(reader, kind, &payload, error)) {
            return false;
        }
        reader->offset += record.offset - stream->offset;
        *stream = record;
    }
    return true;
}

bool dump_reader_feed(struct dump_reader *reader, const void *data, size_t size,
                      struct error *error)
{
    /* In slices, so that a large file is never copied whole. */
    for (struct cursor input = cursor_over(data, size); cursor_left(&input) > 0;) {
        size_t slice = MIN(cursor_left(&input), 1u << 20);
        buffer_append(&reader->unread, cursor_take(&input, slice), slice);
        struct cursor stream = cursor_over(reader->unread.data, reader->unread.size);
        if (!take_records(reader, &stream, error)) {
            reader->unread.size = 0;
            reader->open = false;
            return false;
        }
        buffer_consume(&reader->unread, stream.offset);
    }
    return true;
}

unsigned dump_reader_count(const struct dump_reader *reader)
{
    return reader->count;
}

bool dump_reader_unfinished(const struct dump_reader *reader)
{
    return reader->open || reader->unread.size > 0;
}

const struct snapshot *dump_reader_snapshot(const struct dump_reader *reader)
{
    return reader->count > 0 ? &reader->snapshot : NULL;
}

bool dump_reader_add_spilled(const struct dump_reader *reader, const struct snapshot *snapshot,
                             struct capture *capture, struct error *error)
{
    const struct capture *raw = &reader->spilled;
    VECTOR_FOR_EACH (const struct capture_arc, arc, raw->arcs) {
        arc_table_add(snapshot, (uint32_t)arc->callee, (uint32_t)arc->caller, arc->calls, capture);
    }

    uint32_t *frames = memory_allocate(raw->frames.count, sizeof *frames);
    for (size_t i = 0; i < raw->frames.count; i++) {
        struct capture_frame frame = raw->frames.items[i];
        if (frame.kind != CAPTURE_FRAME_CUT) {
            frame.address = snapshot_code_address(snapshot, (uint32_t)frame.address);
        }
        frame.parent = frame.parent == NO_INDEX ? NO_INDEX : frames[frame.parent];
        frames[i] = capture_add_frame(capture, frame);
    }

    bool valid = true;
    for (size_t i = 0; valid && i < raw->samples.count; i++) {
        const struct capture_sample *sent = &raw->samples.items[i];
        struct capture_sample sample;
        valid =
            snapshot_sample(snapshot, (uint32_t)sent->pc, sent->context, capture, &sample, error);
        if (valid) {
            sample.caller = sent->caller == NO_INDEX ? NO_INDEX : frames[sent->caller];
            sample.events = sent->events;
            capture_add_sample(capture, sample);
        }
    }
    free(frames);
    return valid;
}
