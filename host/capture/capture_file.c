#include "capture/capture_file.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "base/cursor.h"
#include "base/memory.h"

/* The line ends and the high byte make a transfer in text mode plain to see. */
static const char SIGNATURE[12] = "bareprof\r\n\x89\n";
#define NAME_LENGTH 8
#define VERSION 1u
#define HEADER_BYTES (sizeof SIGNATURE + 4 + 8)
#define CHECKSUM_BYTES 4

#define FACT_COUNT (sizeof(struct capture_facts) / sizeof(uint64_t))

/* The lists, in the order of the file, and the bytes in one item of each. */
enum list {
    FACTS,
    CONTEXTS,
    FRAMES,
    SAMPLES,
    ARCS,
    TIMINGS,
    LIST_COUNT
};
static const size_t ITEM_BYTES[LIST_COUNT] = {8, 12 + CAPTURE_NAME_BYTES, 16, 40, 24, 60};

static uint32_t checksum(const uint8_t *data, size_t size)
{
    return (uint32_t)crc32_z(0, data, size);
}

static void put_real(struct buffer *bytes, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    buffer_put_number(bytes, bits, 8);
}

/* Big-endian keys would sort by meaning, but any fixed order makes the file repeatable. */
static int compare_samples(const void *left, const void *right)
{
    return memcmp(left, right, ITEM_BYTES[SAMPLES]);
}

static int compare_arcs(const void *left, const void *right)
{
    return memcmp(left, right, ITEM_BYTES[ARCS]);
}

static void sort_last(struct buffer *bytes, size_t count, enum list list,
                      int (*compare)(const void *, const void *))
{
    qsort(bytes->data + bytes->size - count * ITEM_BYTES[list], count, ITEM_BYTES[list], compare);
}

static void encode_lists(const struct capture *capture, struct buffer *bytes)
{
    uint64_t facts[FACT_COUNT];
    memcpy(facts, &capture->facts, sizeof facts);
    buffer_put_number(bytes, FACT_COUNT, 4);
    for (size_t i = 0; i < FACT_COUNT; i++) {
        buffer_put_number(bytes, facts[i], 8);
    }

    buffer_put_number(bytes, capture->contexts.count, 4);
    VECTOR_FOR_EACH (const struct capture_context, context, capture->contexts) {
        buffer_put_number(bytes, context->kind, 4);
        buffer_put_number(bytes, context->id, 8);
        memcpy(buffer_extend(bytes, CAPTURE_NAME_BYTES), context->name, strlen(context->name) + 1);
    }

    buffer_put_number(bytes, capture->frames.count, 4);
    VECTOR_FOR_EACH (const struct capture_frame, frame, capture->frames) {
        buffer_put_number(bytes, frame->address, 8);
        buffer_put_number(bytes, frame->parent, 4);
        buffer_put_number(bytes, frame->kind, 4);
    }

    buffer_put_number(bytes, capture->samples.count, 4);
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        buffer_put_number(bytes, sample->pc, 8);
        buffer_put_number(bytes, sample->context, 4);
        buffer_put_number(bytes, sample->caller, 4);
        buffer_put_number(bytes, sample->period, 4);
        buffer_put_number(bytes, sample->flags, 4);
        buffer_put_number(bytes, sample->events, 8);
        put_real(bytes, sample->merge_variance);
    }
    sort_last(bytes, capture->samples.count, SAMPLES, compare_samples);

    buffer_put_number(bytes, capture->arcs.count, 4);
    VECTOR_FOR_EACH (const struct capture_arc, arc, capture->arcs) {
        buffer_put_number(bytes, arc->caller, 8);
        buffer_put_number(bytes, arc->callee, 8);
        buffer_put_number(bytes, arc->calls, 8);
    }
    sort_last(bytes, capture->arcs.count, ARCS, compare_arcs);

    buffer_put_number(bytes, capture->timings.count, 4);
    VECTOR_FOR_EACH (const struct capture_timing, timing, capture->timings) {
        buffer_put_number(bytes, timing->address, 8);
        buffer_put_number(bytes, timing->kind, 4);
        buffer_put_number(bytes, timing->hits, 8);
        put_real(bytes, timing->own);
        put_real(bytes, timing->total);
        put_real(bytes, timing->minimum);
        put_real(bytes, timing->mean);
        put_real(bytes, timing->maximum);
    }
}

void capture_file_encode(const struct capture *capture, struct buffer *bytes)
{
    struct buffer lists = {0};
    encode_lists(capture, &lists);
    size_t start = bytes->size;
    buffer_append(bytes, SIGNATURE, sizeof SIGNATURE);
    buffer_put_number(bytes, VERSION, 4);
    buffer_put_number(bytes, HEADER_BYTES + lists.size + CHECKSUM_BYTES, 8);
    buffer_append(bytes, lists.data, lists.size);
    buffer_put_number(bytes, checksum(bytes->data + start, bytes->size - start), CHECKSUM_BYTES);
    buffer_free(&lists);
}

bool capture_file_recognize(const void *data, size_t size)
{
    const char *text = data;
    return size > NAME_LENGTH + 2 && memcmp(data, SIGNATURE, NAME_LENGTH) == 0 &&
           (text[NAME_LENGTH] == '\r' || text[NAME_LENGTH] == '\n') &&
           memchr(text, '\x89', MIN(size, 2 * sizeof SIGNATURE)) != NULL;
}

uint32_t capture_file_id(const void *data, size_t size)
{
    struct cursor cursor = cursor_over(data, size);
    cursor_seek(&cursor, size - CHECKSUM_BYTES);
    return cursor_u32(&cursor);
}

/* A time or a variance. Clears `valid` for anything that later arithmetic could not bear. */
static double take_real(struct cursor *cursor, bool *valid)
{
    uint64_t bits = cursor_u64(cursor);
    double value;
    memcpy(&value, &bits, sizeof value);
    *valid = *valid && value >= 0 && value < 1e40;
    return value;
}

static bool is_frame(const struct capture *capture, uint32_t index)
{
    return index == NO_INDEX || index < capture->frames.count;
}

static bool decode_context(struct cursor *cursor, struct capture *capture, size_t index)
{
    struct capture_context context = {.kind = cursor_u32(cursor)};
    context.id = cursor_u64(cursor);
    memcpy(context.name, cursor_take(cursor, CAPTURE_NAME_BYTES), CAPTURE_NAME_BYTES - 1);
    return context.kind <= CAPTURE_TASK && capture_add_context(capture, &context) == index;
}

static bool decode_frame(struct cursor *cursor, struct capture *capture, size_t index)
{
    struct capture_frame frame = {.address = cursor_u64(cursor)};
    frame.parent = cursor_u32(cursor);
    frame.kind = cursor_u32(cursor);
    return frame.kind <= CAPTURE_FRAME_CUT && is_frame(capture, frame.parent) &&
           capture_add_frame(capture, frame) == index;
}

static bool decode_sample(struct cursor *cursor, struct capture *capture)
{
    struct capture_sample sample = {.pc = cursor_u64(cursor)};
    sample.context = cursor_u32(cursor);
    sample.caller = cursor_u32(cursor);
    sample.period = cursor_u32(cursor);
    sample.flags = cursor_u32(cursor);
    sample.events = cursor_u64(cursor);
    bool valid = sample.context < capture->contexts.count && is_frame(capture, sample.caller) &&
                 sample.period != 0 && capture->facts.timer_hz != 0;
    sample.merge_variance = take_real(cursor, &valid);
    if (valid) {
        capture_add_sample(capture, sample);
    }
    return valid;
}

static bool decode_timing(struct cursor *cursor, struct capture *capture)
{
    struct capture_timing timing = {.address = cursor_u64(cursor)};
    timing.kind = cursor_u32(cursor);
    timing.hits = cursor_u64(cursor);
    bool valid = timing.kind <= CAPTURE_TIMED_REGION && capture->facts.timing_hz != 0;
    timing.own = take_real(cursor, &valid);
    timing.total = take_real(cursor, &valid);
    timing.minimum = take_real(cursor, &valid);
    timing.mean = take_real(cursor, &valid);
    timing.maximum = take_real(cursor, &valid);
    if (valid) {
        capture_add_timing(capture, timing);
    }
    return valid;
}

/* The cursor holds a whole item. False if the item contradicts what came before it. */
static bool decode_item(struct cursor *cursor, enum list list, size_t index,
                        struct capture *capture)
{
    switch (list) {
    case FACTS: {
        uint64_t fact = cursor_u64(cursor);
        if (index < FACT_COUNT) {
            memcpy((char *)&capture->facts + index * sizeof fact, &fact, sizeof fact);
        }
        return true;
    }
    case CONTEXTS:
        return decode_context(cursor, capture, index);
    case FRAMES:
        return decode_frame(cursor, capture, index);
    case SAMPLES:
        return decode_sample(cursor, capture);
    case ARCS: {
        struct capture_arc arc = {.caller = cursor_u64(cursor)};
        arc.callee = cursor_u64(cursor);
        arc.calls = cursor_u64(cursor);
        capture_add_arc(capture, arc);
        return true;
    }
    default:
        return decode_timing(cursor, capture);
    }
}

static bool check_envelope(struct cursor *cursor, struct error *error)
{
    const uint8_t *signature = cursor_take(cursor, sizeof SIGNATURE);
    uint32_t version = cursor_u32(cursor);
    uint64_t size = cursor_u64(cursor);
    if (!capture_file_recognize(cursor->data, cursor->size)) {
        return error_set(error, "not a bareprof capture (no signature at offset 0)");
    }
    if (signature != NULL && memcmp(signature, SIGNATURE, sizeof SIGNATURE) != 0) {
        return error_set(error,
                         "the capture's line ends were converted (see offset %d); "
                         "copy it again as a binary file",
                         NAME_LENGTH);
    }
    if (version > VERSION) {
        return error_set(error,
                         "the capture has format version %" PRIu32 ", from a newer bareprof; "
                         "this one (%s) reads version %u: upgrade it",
                         version, BAREPROF_VERSION, VERSION);
    }
    if (cursor->overrun || cursor->size < size) {
        return error_set(error, "the capture is cut short at offset %zu", cursor->size);
    }
    if (cursor->size != size || size < HEADER_BYTES + CHECKSUM_BYTES) {
        return error_set(error,
                         "the capture is damaged: it should end at offset %" PRIu64 ", not %zu",
                         size, cursor->size);
    }
    cursor->size -= CHECKSUM_BYTES;
    if (checksum(cursor->data, cursor->size) != capture_file_id(cursor->data, (size_t)size)) {
        return error_set(error, "the capture is damaged: the checksum at offset %zu does not match",
                         cursor->size);
    }
    return true;
}

bool capture_file_decode(const void *data, size_t size, struct capture *capture,
                         struct error *error)
{
    struct cursor cursor = cursor_over(data, size);
    if (!check_envelope(&cursor, error)) {
        return false;
    }
    for (enum list list = FACTS; list < LIST_COUNT; list++) {
        size_t offset = cursor.offset;
        uint32_t count = cursor_u32(&cursor);
        bool valid = !cursor.overrun && count <= cursor_left(&cursor) / ITEM_BYTES[list];
        for (size_t index = 0; valid && index < count; index++) {
            offset = cursor.offset;
            valid = decode_item(&cursor, list, index, capture);
        }
        if (!valid) {
            return error_set(error, "the capture is damaged: a bad item at offset %zu", offset);
        }
    }
    return true;
}
