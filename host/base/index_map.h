/* A hash map from a pair of numbers to an index into the caller's array. A zeroed map is empty. */
#ifndef BASE_INDEX_MAP_H
#define BASE_INDEX_MAP_H

#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX

struct index_map {
    struct index_map_slot *slots;
    size_t capacity; /* a power of two */
    size_t count;
};

/* The index stored under the key. A new key stores `fresh` and returns it. */
uint32_t index_map_intern(struct index_map *map, uint64_t first, uint64_t second, uint32_t fresh);

/* The index stored under the key, or NO_INDEX. */
uint32_t index_map_find(const struct index_map *map, uint64_t first, uint64_t second);

void index_map_free(struct index_map *map);

#endif
