#include "base/string_map.h"

#include <string.h>

/* FNV-1a. */
static uint64_t hash_text(const char *text, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (uint8_t)text[i]) * 0x100000001b3U;
    }
    return hash;
}

/* Texts of one hash are told apart by `attempt`, which is left at the first free one. */
static const struct string_map_entry *locate(const struct string_map *map, const char *text,
                                             size_t length, uint64_t hash, uint64_t *attempt)
{
    for (*attempt = 0;; ++*attempt) {
        uint32_t at = index_map_find(&map->by_hash, hash, *attempt);
        if (at == NO_INDEX) {
            return NULL;
        }
        const struct string_map_entry *entry = &map->entries.items[at];
        if (entry->length == length && memcmp(entry->text, text, length) == 0) {
            return entry;
        }
    }
}

uint32_t string_map_intern(struct string_map *map, const char *text, size_t length, uint32_t fresh)
{
    uint64_t hash = hash_text(text, length);
    uint64_t attempt;
    const struct string_map_entry *entry = locate(map, text, length, hash, &attempt);
    if (entry != NULL) {
        return entry->index;
    }
    index_map_intern(&map->by_hash, hash, attempt, (uint32_t)map->entries.count);
    VECTOR_PUSH(map->entries, (struct string_map_entry){text, (uint32_t)length, fresh});
    return fresh;
}

uint32_t string_map_find(const struct string_map *map, const char *text, size_t length)
{
    uint64_t attempt;
    const struct string_map_entry *entry =
        locate(map, text, length, hash_text(text, length), &attempt);
    return entry != NULL ? entry->index : NO_INDEX;
}

void string_map_free(struct string_map *map)
{
    index_map_free(&map->by_hash);
    VECTOR_FREE(map->entries);
}
