/* The runtime's packets, and through them the control block and every table. The checksums are put
 * right, so that the payloads are reached. */
#include "base/cursor.h"
#include "capture/dump_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct buffer with_right_checksums(const uint8_t *data, size_t size)
{
    struct buffer mended = {0};
    for (struct cursor input = cursor_over(data, size); cursor_left(&input) >= 4;) {
        uint32_t sum = BAREPROF_MAGIC;
        uint32_t words = 1;
        for (uint32_t i = 0; i < words && cursor_left(&input) >= 4; i++) {
            uint32_t word = cursor_u32(&input);
            words += i == 0 ? word >> 16 : 0;
            sum = BAREPROF_CHECKSUM(sum, word);
            buffer_put_number(&mended, word, 4);
        }
        cursor_u32(&input);
        buffer_put_number(&mended, sum, 4);
    }
    return mended;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer packets = with_right_checksums(data, size);
    struct dump_reader reader;
    dump_reader_init(&reader, (struct recording_check){0});
    struct error error;
    size_t half = packets.size / 2;
    if (half > 0 && dump_reader_feed(&reader, packets.data, half, &error)) {
        dump_reader_feed(&reader, packets.data + half, packets.size - half, &error);
    }

    struct capture capture;
    capture_init(&capture);
    recording_result(&reader.recording, &capture, &error);
    capture_free(&capture);
    dump_reader_free(&reader);
    buffer_free(&packets);
    return 0;
}
