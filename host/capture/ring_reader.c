#include "capture/ring_reader.h"

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/stack_table.h"
#include "capture/timeline_table.h"

#define WORD_BYTES 4u

/* No batch of records is longer than the largest ring. */
#define LARGEST_BATCH (1u << 20)

/* A tag, and the words before it. */
struct record {
    uint32_t tag;
    const uint8_t *payload;
    size_t size;
};

void ring_reader_init(struct ring_reader *reader)
{
    *reader = (struct ring_reader){0};
    capture_init(&reader->raw);
}

void ring_reader_free(struct ring_reader *reader)
{
    buffer_free(&reader->pending);
    capture_free(&reader->raw);
    timeline_stream_free(&reader->timeline);
}

uint32_t ring_reader_wants(const struct ring_reader *reader, const struct bareprof_control *control)
{
    const struct bareprof_positions *ring = &control->ring;
    uint32_t words = MIN(ring->head - ring->start, ring->head - ring->tail);
    words = MIN(words, control->tables[BAREPROF_TABLE_RING].bytes / WORD_BYTES);
    return ring->head - (reader->begun ? MIN(words, ring->head - reader->position) : words);
}

/* Takes the record that ends at `*end` off the bytes before it. False if it begins before them. */
static bool take_last(const uint8_t *bytes, size_t *end, struct record *record)
{
    if (*end < WORD_BYTES) {
        return false;
    }
    struct cursor cursor = cursor_over(bytes + *end - WORD_BYTES, WORD_BYTES);
    uint32_t tag = cursor_u32(&cursor);
    size_t words = BAREPROF_SIZE_OF(tag) == BAREPROF_SIZE_COUNTED ? BAREPROF_COUNT_OF(tag)
                                                                  : BAREPROF_SIZE_OF(tag);
    if ((words + 1) * WORD_BYTES > *end) {
        return false;
    }
    *end -= (words + 1) * WORD_BYTES;
    *record = (struct record){tag, bytes + *end, words * WORD_BYTES};
    return true;
}

/* A record of another kind gives no events. */
static bool decode_sample(struct ring_reader *reader, const struct record *record,
                          struct capture_sample *sample, struct error *error)
{
    struct cursor payload = cursor_over(record->payload, record->size);
    *sample = (struct capture_sample){
        .context = record->tag >> BAREPROF_KIND_BITS, .caller = NO_INDEX, .events = 1};
    switch (BAREPROF_KIND_OF(record->tag)) {
    case BAREPROF_KIND_SAMPLES:
        sample->events = cursor_u32(&payload);
        /* fall through */
    case BAREPROF_KIND_SAMPLE:
        sample->pc = cursor_u32(&payload);
        return true;
    case BAREPROF_KIND_STACK:
        return stack_record_decode(record->payload, record->size, &reader->raw, sample, error);
    default:
        sample->events = 0;
        return true;
    }
}

static bool take_record(struct ring_reader *reader, const struct record *record,
                        struct error *error)
{
    /* With a timeline, a sample's record comes in pieces, and an event ends them. */
    bool in_timeline = BAREPROF_KIND_OF(record->tag) >= BAREPROF_FIRST_TIMELINE_KIND;
    struct record own = *record;
    size_t end = reader->timeline.pieces.size;
    bool has_sample = !in_timeline || (BAREPROF_KIND_OF(record->tag) == BAREPROF_KIND_SAMPLED &&
                                       BAREPROF_SUBJECT_OF(record->tag) != 0 &&
                                       take_last(reader->timeline.pieces.data, &end, &own));
    struct capture_sample sample = {0};
    if (has_sample && !decode_sample(reader, &own, &sample, error)) {
        return false;
    }
    if (in_timeline) {
        struct timeline_place place = {sample.pc, sample.context, sample.caller, 0};
        timeline_stream_take(&reader->timeline, record->tag,
                             cursor_over(record->payload, record->size),
                             sample.events != 0 ? &place : NULL, (uint32_t)sample.events);
    }
    if (sample.events != 0 &&
        (!in_timeline || (BAREPROF_SUBJECT_OF(record->tag) & BAREPROF_SAMPLED_COUNTS) != 0)) {
        reader->events += sample.events;
        capture_add_sample(&reader->raw, sample);
        capture_add_in_order(&reader->raw, sample);
    }
    return true;
}

/* Finds the records from the newest back, and takes them from the oldest on. */
static bool take_pending(struct ring_reader *reader, struct error *error)
{
    VECTOR(struct record) records = {0};
    struct record record;
    for (size_t end = reader->pending.size; take_last(reader->pending.data, &end, &record);) {
        VECTOR_PUSH(records, record);
    }
    bool ok = true;
    for (size_t i = records.count; ok && i-- > 0;) {
        ok = take_record(reader, &records.items[i], error);
    }
    VECTOR_FREE(records);
    reader->pending.size = 0;
    return ok;
}

bool ring_reader_feed(struct ring_reader *reader, uint32_t position, const uint8_t *bytes,
                      size_t size, bool ends_record, struct error *error)
{
    if (!reader->begun) {
        reader->begun = true;
        reader->first = reader->position = position;
    }
    int32_t gap = (int32_t)(position - reader->position);
    size_t known = gap < 0 ? (size_t)(reader->position - position) * WORD_BYTES : 0;
    if (known >= size) {
        return true;
    }
    if (gap > 0 || reader->pending.size > LARGEST_BATCH) {
        reader->pending.size = 0;
        timeline_stream_break(&reader->timeline);
    }
    buffer_append(&reader->pending, bytes + known, size - known);
    reader->position = position + (uint32_t)(size / WORD_BYTES);
    return !ends_record || take_pending(reader, error);
}

bool ring_reader_feed_snapshot(struct ring_reader *reader, const struct snapshot *snapshot,
                               struct error *error)
{
    const struct buffer *ring = &snapshot->tables[BAREPROF_TABLE_RING];
    uint32_t words = (uint32_t)(ring->size / WORD_BYTES);
    uint32_t head = snapshot->control.ring.head;
    bool ok = true;
    for (uint32_t at = ring_reader_wants(reader, &snapshot->control); ok && words && at != head;) {
        uint32_t count = MIN(head - at, words - at % words);
        ok = ring_reader_feed(reader, at, ring->data + (size_t)(at % words) * WORD_BYTES,
                              (size_t)count * WORD_BYTES, at + count == head, error);
        at += count;
    }
    return ok;
}

bool ring_reader_result(const struct ring_reader *reader, const struct snapshot *snapshot,
                        struct capture *capture, struct error *error)
{
    const struct capture *raw = &reader->raw;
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
    for (size_t i = 0; valid && i < raw->samples.count + raw->order.count; i++) {
        bool counted = i < raw->samples.count;
        const struct capture_sample *sent =
            counted ? &raw->samples.items[i] : &raw->order.items[i - raw->samples.count];
        struct capture_sample sample;
        valid =
            snapshot_sample(snapshot, (uint32_t)sent->pc, sent->context, capture, &sample, error);
        if (valid) {
            sample.caller = sent->caller == NO_INDEX ? NO_INDEX : frames[sent->caller];
            sample.events = sent->events;
            (counted ? capture_add_sample : capture_add_in_order)(capture, sample);
        }
    }
    valid = valid && (snapshot->tables[BAREPROF_TABLE_TIMELINE].size == 0 ||
                      timeline_table_decode(snapshot, &reader->timeline, frames, reader->position,
                                            capture, error));
    free(frames);
    return valid;
}
