/* Reads the input sections out of the map that GNU ld or lld writes. */
#ifndef IMAGE_LINK_MAP_H
#define IMAGE_LINK_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Part of the map's text. */
struct map_text {
    const char *start;
    size_t length;
};

struct map_entry {
    uint64_t address;
    uint64_t size;
    struct map_text section;
    struct map_text archive; /* empty for an object that was named on the link line */
    struct map_text object;
};

/* Set `rest` to the whole text, and zero the others. */
struct link_map {
    struct map_text rest;
    bool by_lld;
    bool in_layout; /* GNU ld first lists the sections that it dropped */
};

/* Finds the next input section whose name starts with .text. False at the end. */
bool link_map_next(struct link_map *map, struct map_entry *entry);

#endif
