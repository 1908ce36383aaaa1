#include "image/segments.h"

#include <inttypes.h>

#include "image/internal.h"

#define LOADED 1
#define LARGEST_ENTRY 56U

bool image_read_segments(const struct image *image, struct image_segments *segments,
                         struct error *error)
{
    size_t word = image->facts.address_bytes;
    size_t entry_size = 8 + 6 * word;
    for (uint64_t i = 0; i < image->segment_count; i++) {
        uint8_t entry[LARGEST_ENTRY];
        if (!image_read(image, image->segments_offset + i * entry_size, entry, entry_size, error)) {
            return error_prefix(error, "%s", image->facts.path);
        }
        struct cursor cursor = cursor_over(entry, entry_size);
        cursor.big_endian = image->facts.big_endian;
        if (cursor_u32(&cursor) != LOADED) {
            continue;
        }
        cursor_seek(&cursor, word);
        struct image_segment segment = {.offset = cursor_number(&cursor, word)};
        segment.address = cursor_number(&cursor, word);
        segment.copied = cursor_number(&cursor, word) != segment.address;
        segment.size = cursor_number(&cursor, word);
        if (segment.size == 0) {
            continue;
        }
        if (segment.offset > image->file_size || segment.size > image->file_size - segment.offset) {
            return error_set(error, "%s: damaged: segment %" PRIu64 " does not fit in the file",
                             image->facts.path, i);
        }
        VECTOR_PUSH(segments->list, segment);
    }
    return true;
}
