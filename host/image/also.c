#include "image/also.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/also_source.h"
#include "image/internal.h"

static bool is_occupied(const struct image *image, uint64_t start, uint64_t size)
{
    size_t sections = VECTOR_COUNT_UP_TO(image->placements, start + size - 1);
    const struct section *section =
        sections > 0 ? image->placements.items[sections - 1].section : NULL;
    return section != NULL && section->address + section->size > start;
}

/* A bootloader's code in RAM is gone by the time that the application's is there. */
static void drop_what_overlaps(const struct image *image, struct image *other)
{
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct placement, placement, other->placements) {
        if (!is_occupied(image, placement->address, placement->section->size)) {
            other->placements.items[kept++] = *placement;
        }
    }
    other->placements.count = kept;

    uint32_t *places = memory_allocate(other->functions.count, sizeof *places);
    kept = 0;
    for (size_t i = 0; i < other->functions.count; i++) {
        const struct image_function *function = &other->functions.items[i];
        places[i] = section_at(other, function->address) != NULL ? (uint32_t)kept : NO_INDEX;
        if (places[i] != NO_INDEX) {
            other->functions.items[kept++] = *function;
        }
    }
    other->functions.count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        uint32_t *source = &other->functions.items[i].source;
        *source = places[*source] != NO_INDEX ? places[*source] : i;
    }
    free(places);
}

static bool add_sections(struct image *image, struct image *other, struct error *error)
{
    VECTOR_FOR_EACH (const struct placement, placement, other->placements) {
        if (section_load(other, placement->section, error) == NULL) {
            return error_prefix(error, "%s", other->facts.path);
        }
        VECTOR_PUSH(image->placements,
                    (struct placement){placement->address, placement->section, other});
    }
    VECTOR_SORT_BY_KEY(image->placements);
    VECTOR_FOR_EACH (const struct mode_change, change, other->mode_changes) {
        if (section_at(other, change->address) != NULL) {
            VECTOR_PUSH(image->mode_changes, *change);
        }
    }
    VECTOR_SORT_BY_KEY(image->mode_changes);
    return true;
}

struct numbered_function {
    struct image_function function;
    uint32_t number; /* before the sort */
};

/* The first ELF may name a ROM's functions by absolute symbols. The ROM's own ELF knows better. */
static void add_functions(struct image *image, const struct image *other)
{
    uint32_t count = (uint32_t)image->functions.count;
    VECTOR(struct numbered_function) all = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct image_function *function = &image->functions.items[i];
        if (!is_occupied(other, function->address, function->size)) {
            VECTOR_PUSH(all, (struct numbered_function){*function, i});
        }
    }
    for (uint32_t i = 0; i < other->functions.count; i++) {
        struct numbered_function added = {other->functions.items[i], count + i};
        added.function.source += count;
        VECTOR_PUSH(all, added);
    }
    VECTOR_SORT_BY_KEY(all);

    uint32_t *places = memory_allocate(count + other->functions.count, sizeof *places);
    for (uint32_t i = 0; i < all.count; i++) {
        places[all.items[i].number] = i + 1;
    }
    image->functions.count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        struct image_function function = all.items[i].function;
        function.source = places[function.source] > 0 ? places[function.source] - 1 : i;
        VECTOR_PUSH(image->functions, function);
    }
    free(places);
    VECTOR_FREE(all);
}

bool image_also(struct image *image, const char *path, struct error *error)
{
    struct image *other = image_open(path, error);
    if (other == NULL) {
        return false;
    }
    VECTOR_PUSH(image->others, other);
    if (other->facts.machine != image->facts.machine ||
        other->facts.address_bytes != image->facts.address_bytes ||
        other->facts.big_endian != image->facts.big_endian) {
        return error_set(error, "%s is for another kind of CPU than %s", path, image->facts.path);
    }
    if (!image_require_functions(other, error)) {
        return false;
    }
    uint64_t first = other->functions.items[0].address;
    drop_what_overlaps(image, other);
    if (other->functions.count == 0) {
        return error_set(error,
                         "%s: its code at 0x%08" PRIx64 " lies where another ELF's does; --also is "
                         "for a program that is in memory beside %s",
                         path, first, image->facts.path);
    }
    if (!source_add_other(image, other, error) || !add_sections(image, other, error)) {
        return false;
    }
    add_functions(image, other);
    return true;
}
