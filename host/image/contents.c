/* What the file puts at each run-time address. */
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/internal.h"

static bool has_flag(const struct section *section, uint64_t flag)
{
    uint64_t wanted = SECTION_ALLOCATED | flag;
    return (section->flags & wanted) == wanted && section->size > 0;
}

static size_t join_ranges(struct image_range *ranges, size_t count)
{
    sort_by_key(ranges, count, sizeof *ranges);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && ranges[i].start <= ranges[kept - 1].end) {
            ranges[kept - 1].end = MAX(ranges[kept - 1].end, ranges[i].end);
        } else {
            ranges[kept++] = ranges[i];
        }
    }
    return kept;
}

void contents_survey(struct image *image)
{
    VECTOR_FOR_EACH (struct section, section, image->sections) {
        if ((section->flags & SECTION_ALLOCATED) && section->stored_size > 0) {
            VECTOR_PUSH(image->placements, (struct placement){section->address, section, NULL});
        }
        struct image_range range = {section->address, section->address + section->size};
        if (has_flag(section, SECTION_EXECUTABLE)) {
            VECTOR_PUSH(image->code, range);
        }
        if (has_flag(section, SECTION_WRITABLE)) {
            VECTOR_PUSH(image->ram, range);
        }
    }
    VECTOR_SORT_BY_KEY(image->placements);
    image->facts.code = image->code.items;
    image->facts.code_count = join_ranges(image->code.items, image->code.count);
    image->facts.ram = image->ram.items;
    image->facts.ram_count = join_ranges(image->ram.items, image->ram.count);
}

struct section *section_at(const struct image *image, uint64_t address)
{
    size_t count = VECTOR_COUNT_UP_TO(image->placements, address);
    struct section *section = count > 0 ? image->placements.items[count - 1].section : NULL;
    return section != NULL && address - section->address < section->size ? section : NULL;
}

static struct section *section_holding(const struct image *image, uint64_t address, uint64_t size)
{
    struct section *section = section_at(image, address);
    return section != NULL && size <= section->size - (address - section->address) ? section : NULL;
}

const uint8_t *image_bytes(const struct image *image, uint64_t address, uint64_t size)
{
    struct error ignored;
    struct section *section = section_holding(image, address, size);
    if (section == NULL || section_load(image, section, &ignored) == NULL) {
        return NULL;
    }
    return section->data + (address - section->address);
}

bool image_number(const struct image *image, uint64_t address, size_t width, uint64_t *value)
{
    struct cursor cursor = cursor_over(image_bytes(image, address, width), width);
    cursor.big_endian = image->facts.big_endian;
    *value = cursor_number(&cursor, width);
    return !cursor.overrun;
}

const char *image_also_at(const struct image *image, uint64_t address)
{
    if (image->others.count == 0 || section_at(image, address) == NULL) {
        return NULL;
    }
    size_t count = VECTOR_COUNT_UP_TO(image->placements, address);
    const struct image *other = image->placements.items[count - 1].other;
    return other != NULL ? other->facts.path : NULL;
}

const char *image_string(const struct image *image, uint64_t address)
{
    return (const char *)image_bytes(image, address, 1);
}

bool image_file_offset(const struct image *image, uint64_t address, uint64_t size, uint64_t *offset)
{
    const struct section *section = section_holding(image, address, size);
    if (section != NULL) {
        *offset = section->offset + (address - section->address);
    }
    return section != NULL;
}

const uint8_t *image_section(const struct image *image, const char *name, size_t *size,
                             uint64_t *address)
{
    struct error ignored;
    struct section *section = section_named(image, name);
    if (section == NULL || (section->flags & SECTION_COMPRESSED) ||
        section_load(image, section, &ignored) == NULL) {
        return NULL;
    }
    *size = (size_t)section->size;
    if (address != NULL) {
        *address = section->address;
    }
    return section->data;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Stored in profiles: a change here orphans them. */
uint64_t image_firmware_id(const struct image *image)
{
    uint64_t hash = 0;
    VECTOR_FOR_EACH (const struct placement, placement, image->placements) {
        const struct section *section = placement->section;
        if (!has_flag(section, SECTION_EXECUTABLE) || placement->other != NULL) {
            continue;
        }
        hash = mix(mix(hash, section->address), section->size);
        struct cursor code =
            cursor_over(image_bytes(image, section->address, section->size), (size_t)section->size);
        while (cursor_left(&code) >= 8) {
            hash = mix(hash, cursor_u64(&code));
        }
        hash = mix(hash, cursor_number(&code, cursor_left(&code)));
    }
    return hash | 1; /* so that even its low half is never 0, which stands for no id */
}
