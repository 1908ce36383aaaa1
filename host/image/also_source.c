#include "image/also_source.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/debug_data.h"

static bool line_is_gap(const void *item)
{
    return ((const struct image_line *)item)->file == NO_INDEX;
}

static bool run_is_gap(const void *item)
{
    return ((const struct inlined_run *)item)->call == NO_INDEX;
}

static bool block_is_gap(const void *item)
{
    return ((const struct discriminator_run *)item)->discriminator == 0;
}

/* Each item starts with its address, and holds up to the next one's. Where one ELF's code ends just
 * as the other's starts, the gap after the first gives way. Returns how many are left. */
static size_t interleave(void *items, size_t count, size_t size, bool (*is_gap)(const void *item))
{
    sort_by_key(items, count, size);
    uint8_t *bytes = items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *item = bytes + i * size;
        bool tied = kept > 0 && memcmp(bytes + (kept - 1) * size, item, sizeof(uint64_t)) == 0;
        if (!tied || !is_gap(item)) {
            kept += !tied;
            memmove(bytes + (kept - 1) * size, item, size);
        }
    }
    return kept;
}

#define INTERLEAVE(vector, is_gap)                                                                 \
    ((vector).count = interleave((vector).items, (vector).count, sizeof *(vector).items, is_gap))

/* For each of the other's files, its number in `map`. */
static uint32_t *add_paths(struct source_map *map, const struct source_map *other)
{
    uint32_t *files = memory_allocate(other->paths.count, sizeof *files);
    for (size_t i = 0; i < other->paths.count; i++) {
        const char *path = other->paths.items[i];
        files[i] = string_map_find(&map->path_index, path, strlen(path));
        if (files[i] == NO_INDEX) {
            char *copy = string_copy(path);
            files[i] =
                string_map_intern(&map->path_index, copy, strlen(copy), (uint32_t)map->paths.count);
            VECTOR_PUSH(map->paths, copy);
        }
    }
    return files;
}

static uint32_t shifted(uint32_t index, size_t by)
{
    return index != NO_INDEX ? index + (uint32_t)by : NO_INDEX;
}

static void add_inlines(struct source_map *map, const struct source_map *other,
                        const uint32_t *files)
{
    size_t functions = map->functions.count;
    size_t calls = map->calls.count;
    VECTOR_FOR_EACH (const struct described_function, function, other->functions) {
        VECTOR_PUSH(map->functions,
                    (struct described_function){string_copy(function->name), function->first_line});
    }
    VECTOR_FOR_EACH (const struct function_body, body, other->bodies) {
        VECTOR_PUSH(map->bodies, (struct function_body){body->start, body->end,
                                                        shifted(body->function, functions)});
    }
    VECTOR_SORT_BY_KEY(map->bodies);
    VECTOR_FOR_EACH (const struct inlined_call, original, other->calls) {
        struct inlined_call call = *original;
        call.function = shifted(call.function, functions);
        call.parent = shifted(call.parent, calls);
        call.file = call.file != NO_INDEX ? files[call.file] : NO_INDEX;
        VECTOR_PUSH(map->calls, call);
    }
    VECTOR_FOR_EACH (const struct inlined_run, run, other->runs) {
        VECTOR_PUSH(map->runs, (struct inlined_run){run->address, shifted(run->call, calls)});
    }
    INTERLEAVE(map->runs, run_is_gap);
}

static void add_lines(struct source_map *map, const struct source_map *other, const uint32_t *files)
{
    VECTOR_FOR_EACH (const struct image_line, original, other->lines) {
        struct image_line line = *original;
        line.file = line.file != NO_INDEX ? files[line.file] : NO_INDEX;
        VECTOR_PUSH(map->lines, line);
    }
    INTERLEAVE(map->lines, line_is_gap);
    VECTOR_FOR_EACH (const struct discriminator_run, block, other->discriminators) {
        VECTOR_PUSH(map->discriminators, *block);
    }
    INTERLEAVE(map->discriminators, block_is_gap);
}

bool source_add_other(struct image *image, const struct image *other, struct error *error)
{
    if (!image_load_inlines(image, error) || !image_load_inlines(other, error)) {
        return false;
    }
    uint32_t *files = add_paths(source_map_of(image), source_map_of(other));
    add_lines(source_map_of(image), source_map_of(other), files);
    add_inlines(source_map_of(image), source_map_of(other), files);
    free(files);
    return true;
}
