#include "capture/capture_file.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "capture/capture_sections.h"
#include "capture/format1/capture_lists.h"

/* The line ends and the high byte make a transfer in text mode plain to see. */
static const char SIGNATURE[] = {'b', 'a', 'r', 'e', 'p', 'r', 'o', 'f', '\r', '\n', '\x89', '\n'};
#define NAME_LENGTH 8
#define VERSION 2u
#define HEADER_BYTES (sizeof SIGNATURE + 4 + 8)
#define CHECKSUM_BYTES 4

static uint32_t checksum(const uint8_t *data, size_t size)
{
    return (uint32_t)crc32_z(0, data, size);
}

void capture_file_encode(const struct capture *capture, struct buffer *bytes)
{
    size_t start = bytes->size;
    buffer_extend(bytes, HEADER_BYTES);
    capture_sections_write(capture, bytes);

    struct buffer header = {0};
    buffer_append(&header, SIGNATURE, sizeof SIGNATURE);
    buffer_put_number(&header, VERSION, 4);
    buffer_put_number(&header, bytes->size - start + CHECKSUM_BYTES, 8);
    memcpy(bytes->data + start, header.data, header.size);
    buffer_free(&header);
    buffer_put_number(bytes, checksum(bytes->data + start, bytes->size - start), CHECKSUM_BYTES);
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

static bool check_envelope(struct cursor *cursor, uint32_t *version, struct error *error)
{
    const uint8_t *signature = cursor_take(cursor, sizeof SIGNATURE);
    *version = cursor_u32(cursor);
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
    if (*version > VERSION) {
        return error_set(error,
                         "the capture has format version %" PRIu32 ", from a newer bareprof; "
                         "this one (%s) reads version %u: upgrade it",
                         *version, BAREPROF_VERSION, VERSION);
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
    uint32_t version;
    if (!check_envelope(&cursor, &version, error)) {
        return false;
    }
    return version == 1 ? format1_read_capture_lists(&cursor, capture, error)
                        : capture_sections_read(&cursor, capture, error);
}
