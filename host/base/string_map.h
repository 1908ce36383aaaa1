/* A hash map from text to an index into the caller's array. A zeroed map is empty. */
#ifndef BASE_STRING_MAP_H
#define BASE_STRING_MAP_H

#include "base/index_map.h"
#include "base/vector.h"

struct string_map_entry {
    const char *text;
    uint32_t length;
    uint32_t index;
};

struct string_map {
    struct index_map by_hash;
    VECTOR(struct string_map_entry) entries;
};

/* The index stored under the text. New text, which is not copied, stores `fresh` and returns it. */
uint32_t string_map_intern(struct string_map *map, const char *text, size_t length, uint32_t fresh);

/* The index stored under the text, or NO_INDEX. */
uint32_t string_map_find(const struct string_map *map, const char *text, size_t length);

void string_map_free(struct string_map *map);

#endif
