/* A timeline's table, and then words of the ring in two batches with a gap between them. */
#include "base/memory.h"
#include "capture/ring_reader.h"

#define TABLE_BYTES 512

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever was decoded must be fit for the capture file. */
static void check(const struct capture *capture)
{
    VECTOR_FOR_EACH (struct timeline *const, timeline, capture->timelines) {
        struct buffer bytes = {0};
        timeline_encode(*timeline, &bytes);
        struct cursor cursor = cursor_over(bytes.data, bytes.size);
        struct timeline *again =
            timeline_decode(&cursor, capture->contexts.count, capture->frames.count);
        if (again == NULL) {
            abort();
        }
        timeline_free(again);
        buffer_free(&bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < TABLE_BYTES) {
        return 0;
    }
    struct snapshot snapshot = {
        .control = {.version = BAREPROF_FORMAT_VERSION, .timer.hz = 1000, .periods = {1, 2, 3, 4}}};
    buffer_append(&snapshot.tables[BAREPROF_TABLE_TIMELINE], data, TABLE_BYTES);
    size_t batch = (size - TABLE_BYTES) / 8 * 4;

    struct ring_reader reader;
    struct capture capture;
    struct error error;
    ring_reader_init(&reader);
    capture_init(&capture);
    if (ring_reader_feed(&reader, 0, data + TABLE_BYTES, batch, true, &error) &&
        ring_reader_feed(&reader, (uint32_t)batch, data + TABLE_BYTES + batch, batch, true,
                         &error) &&
        ring_reader_result(&reader, &snapshot, &capture, &error)) {
        check(&capture);
    }
    capture_free(&capture);
    ring_reader_free(&reader);
    snapshot_free(&snapshot);
    return 0;
}
