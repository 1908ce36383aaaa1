/* Debug sections, which a linker may have compressed in either of two ways. */
#include <string.h>
#include <zlib.h>

#include "base/memory.h"
#include "image/internal.h"

#define PACKED_WITH_ZLIB 1U
#define BEST_ZLIB_RATIO 1032U

const struct section *debug_section_named(const struct image *image, const char *name)
{
    const struct section *section = section_named(image, name);
    if (section == NULL) {
        char *packed_name = string_format(".z%s", name + 1);
        section = section_named(image, packed_name);
        free(packed_name);
    }
    return section;
}

/* GNU's older way has ".zdebug" for ".debug" in the name, and a header of its own. */
static bool read_header(const struct image *image, const struct section *section,
                        struct cursor *packed, uint64_t *size)
{
    if (!(section->flags & SECTION_COMPRESSED)) {
        const uint8_t *magic = cursor_take(packed, 4);
        packed->big_endian = true;
        *size = cursor_u64(packed);
        return !packed->overrun && memcmp(magic, "ZLIB", 4) == 0;
    }
    size_t word = image->facts.address_bytes;
    uint32_t method = cursor_u32(packed);
    cursor_seek(packed, word);
    *size = cursor_number(packed, word);
    cursor_take(packed, word);
    return !packed->overrun && method == PACKED_WITH_ZLIB;
}

bool section_is_packed(const struct section *section)
{
    return section->flags & SECTION_COMPRESSED ||
           (section->name != NULL && strncmp(section->name, ".zdebug", strlen(".zdebug")) == 0);
}

bool section_unpack(const struct image *image, struct section *copy, struct error *error)
{
    if (section_load(image, copy, error) == NULL) {
        return false;
    }
    if (!section_is_packed(copy)) {
        return true;
    }
    struct cursor packed = section_cursor(image, copy);
    uint64_t size;
    if (!read_header(image, copy, &packed, &size)) {
        return error_set(error,
                         "not compressed with zlib; try objcopy --decompress-debug-sections");
    }

    bool possible = size <= IMAGE_MAX_BYTES && size <= cursor_left(&packed) * BEST_ZLIB_RATIO;
    uLongf made = possible ? (uLongf)size : 0;
    uint8_t *data = memory_allocate((size_t)made + 1, 1);
    if (!possible ||
        uncompress(data, &made, packed.data + packed.offset, (uLong)cursor_left(&packed)) != Z_OK ||
        made != size) {
        free(data);
        return error_set(error, "it does not decompress");
    }
    free(copy->data);
    copy->data = data;
    copy->size = size;
    return true;
}
