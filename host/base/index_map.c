#include "base/index_map.h"

#include <stdbool.h>

#include "base/memory.h"

struct index_map_slot {
    uint64_t first;
    uint64_t second;
    uint32_t index;
    bool used;
};

static struct index_map_slot *locate(const struct index_map *map, uint64_t first, uint64_t second)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t hash = first * golden_ratio + second;
    hash = (hash ^ hash >> 32) * golden_ratio;
    for (size_t at = (size_t)(hash >> 32);; at++) {
        struct index_map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->used || (slot->first == first && slot->second == second)) {
            return slot;
        }
    }
}

static void grow(struct index_map *map)
{
    struct index_map old = *map;
    map->capacity = MAX(old.capacity * 2, 64);
    map->slots = memory_allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].used) {
            *locate(map, old.slots[i].first, old.slots[i].second) = old.slots[i];
        }
    }
    free(old.slots);
}

uint32_t index_map_intern(struct index_map *map, uint64_t first, uint64_t second, uint32_t fresh)
{
    if (map->count >= map->capacity / 4 * 3) {
        grow(map);
    }
    struct index_map_slot *slot = locate(map, first, second);
    if (!slot->used) {
        *slot = (struct index_map_slot){first, second, fresh, true};
        map->count++;
    }
    return slot->index;
}

uint32_t index_map_find(const struct index_map *map, uint64_t first, uint64_t second)
{
    if (map->count == 0) {
        return NO_INDEX;
    }
    const struct index_map_slot *slot = locate(map, first, second);
    return slot->used ? slot->index : NO_INDEX;
}

void index_map_free(struct index_map *map)
{
    free(map->slots);
    *map = (struct index_map){0};
}
