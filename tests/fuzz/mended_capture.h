/* A capture file whose length and checksum are put right, so that a fuzzer reaches its lists. */
#ifndef FUZZ_MENDED_CAPTURE_H
#define FUZZ_MENDED_CAPTURE_H

#include <zlib.h>

#include "capture/capture_file.h"

#define LENGTH_OFFSET 16
#define HEADER_BYTES 24
#define CHECKSUM_BYTES 4

static inline bool decode_mended(const uint8_t *data, size_t size, struct capture *capture)
{
    if (size < HEADER_BYTES + CHECKSUM_BYTES) {
        return false;
    }
    struct buffer mended = {0};
    buffer_append(&mended, data, LENGTH_OFFSET);
    buffer_put_number(&mended, size, 8);
    buffer_append(&mended, data + HEADER_BYTES, size - HEADER_BYTES - CHECKSUM_BYTES);
    buffer_put_number(&mended, crc32_z(0, mended.data, mended.size), CHECKSUM_BYTES);
    struct error error;
    bool ok = capture_file_decode(mended.data, mended.size, capture, &error);
    buffer_free(&mended);
    return ok;
}

#endif
