/* A capture file. Its length and checksum are put right, so that the lists are reached. */
#include <zlib.h>

#include "capture/capture_file.h"

#define LENGTH_OFFSET 16
#define HEADER_BYTES 24

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void decode_and_encode(const uint8_t *data, size_t size)
{
    struct capture capture;
    struct capture sum;
    struct error error;
    struct buffer bytes = {0};
    capture_init(&capture);
    capture_init(&sum);
    if (capture_file_decode(data, size, &capture, &error)) {
        capture_merge(&sum, &capture);
        capture_merge(&sum, &capture);
        capture_file_encode(&sum, &bytes);
    }
    buffer_free(&bytes);
    capture_free(&sum);
    capture_free(&capture);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    decode_and_encode(data, size);
    if (size >= HEADER_BYTES + 4) {
        struct buffer mended = {0};
        buffer_append(&mended, data, LENGTH_OFFSET);
        buffer_put_number(&mended, size, 8);
        buffer_append(&mended, data + HEADER_BYTES, size - HEADER_BYTES - 4);
        buffer_put_number(&mended, crc32_z(0, mended.data, mended.size), 4);
        decode_and_encode(mended.data, mended.size);
        buffer_free(&mended);
    }
    return 0;
}
