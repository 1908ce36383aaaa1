#include "analysis/breakdown.h"

#include <string.h>

#include "analysis/store.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/string_map.h"
#include "image/source.h"

struct tally {
    const struct profile *profile;
    enum breakdown_kind kind;
    struct breakdown *breakdown;
    struct index_map items;
    struct string_map rows_by_name; /* so that inlined copies join the function's own */
    struct string_map inlined_items;
};

static uint32_t find_item(struct tally *tally, uint64_t first, uint64_t second,
                          struct breakdown_item fresh)
{
    uint32_t next = (uint32_t)tally->breakdown->items.count;
    uint32_t index = index_map_intern(&tally->items, first, second, next);
    if (index == next) {
        VECTOR_PUSH(tally->breakdown->items, fresh);
    }
    return index;
}

static uint32_t function_item(struct tally *tally, uint32_t row, uint32_t file)
{
    const struct profile *profile = tally->profile;
    uint32_t function = profile->rows.items[row].function;
    return find_item(
        tally, function != NO_INDEX ? function : (uint64_t)row << 32, 0,
        (struct breakdown_item){.name = profile->rows.items[row].name, .row = row, .file = file});
}

/* Namesakes are not among the rows by name, since theirs have been made longer. */
static uint32_t inlined_item(struct tally *tally, const struct image_frame *frame)
{
    size_t length = strlen(frame->name);
    uint32_t index = string_map_find(&tally->inlined_items, frame->name, length);
    if (index != NO_INDEX) {
        return index;
    }
    char *name = image_source_name(frame->name, !tally->profile->store->mangled);
    VECTOR_PUSH(tally->breakdown->names, name);
    uint32_t row = string_map_find(&tally->rows_by_name, name, strlen(name));
    index = row != NO_INDEX
                ? function_item(tally, row, frame->file)
                : find_item(tally, 0, tally->breakdown->names.count,
                            (struct breakdown_item){.name = name, .row = row, .file = frame->file});
    return string_map_intern(&tally->inlined_items, frame->name, length, index);
}

/* Returns the innermost item. */
static uint32_t add_to_chain(struct tally *tally, const struct profile_address *place)
{
    struct image_frame chain[IMAGE_MAX_INLINE_DEPTH];
    uint32_t items[IMAGE_MAX_INLINE_DEPTH] = {0};
    size_t depth = image_frames_at(tally->profile->image, place->address, chain);
    for (size_t level = 0; level < depth; level++) {
        items[level] = level + 1 < depth ? inlined_item(tally, &chain[level])
                                         : function_item(tally, place->row, chain[level].file);
        size_t first = 0;
        while (items[first] != items[level]) {
            first++;
        }
        if (first == level) {
            tally->breakdown->items.items[items[level]].with_inlined += place->seconds;
        }
    }
    return items[0];
}

static void add_place(struct tally *tally, const struct profile_address *place,
                      const struct image_line *line)
{
    struct breakdown_item fresh = {.row = NO_INDEX, .file = line->file};
    uint32_t index;
    if (tally->kind == BREAKDOWN_INLINES) {
        index = add_to_chain(tally, place);
    } else if (tally->kind == BREAKDOWN_FILES) {
        const char *path = image_file_path(tally->profile->image, line->file);
        fresh.name = path != NULL ? path : "<no source>";
        index = find_item(tally, line->file, 0, fresh);
    } else {
        fresh.name = tally->profile->rows.items[place->row].name;
        fresh.row = place->row;
        fresh.line = line->line;
        index = find_item(tally, place->row, (uint64_t)line->file << 32 | line->line, fresh);
    }
    tally->breakdown->items.items[index].seconds += place->seconds;
    tally->breakdown->items.items[index].events += place->events;
}

/* A stretch is shared among its lines by their bytes. */
static void add_by_lines(struct tally *tally, const struct profile_address *place)
{
    size_t count;
    const struct image_line *lines = image_lines(tally->profile->image, &count);
    uint64_t size = MAX(place->size, 1);
    for (uint64_t done = 0; done < size;) {
        struct profile_address part = *place;
        part.address += done;
        size_t next = sorted_count_up_to(lines, count, sizeof *lines, part.address);
        uint64_t bytes = size - done;
        if (next < count) {
            bytes = MIN(bytes, lines[next].address - part.address);
        }
        part.seconds *= (double)bytes / (double)size;
        part.events *= (double)bytes / (double)size;
        add_place(tally, &part,
                  next > 0 ? &lines[next - 1] : &(const struct image_line){.file = NO_INDEX});
        done += bytes;
    }
}

static int compare_items(const void *left, const void *right)
{
    const struct breakdown_item *a = left;
    const struct breakdown_item *b = right;
    if (a->seconds != b->seconds) {
        return COMPARE(b->seconds, a->seconds);
    }
    int order = strcmp(a->name, b->name);
    return order != 0           ? order
           : a->file != b->file ? COMPARE(a->file, b->file)
                                : COMPARE(a->line, b->line);
}

bool breakdown_build(const struct profile *profile, enum breakdown_kind kind,
                     struct breakdown *breakdown, struct error *error)
{
    *breakdown = (struct breakdown){0};
    if (!(kind == BREAKDOWN_INLINES ? image_load_inlines : image_load_lines)(profile->image,
                                                                             error)) {
        return false;
    }
    struct tally tally = {.profile = profile, .kind = kind, .breakdown = breakdown};
    for (uint32_t i = 0; kind == BREAKDOWN_INLINES && i < profile->rows.count; i++) {
        const char *name = profile->rows.items[i].name;
        string_map_intern(&tally.rows_by_name, name, strlen(name), i);
    }
    VECTOR_FOR_EACH (const struct profile_address, place, profile->addresses) {
        add_by_lines(&tally, place);
    }
    double seconds = profile->summary.firmware_seconds;
    VECTOR_FOR_EACH (struct breakdown_item, item, breakdown->items) {
        item->share = seconds > 0 ? item->seconds / seconds : 0;
    }
    VECTOR_SORT(breakdown->items, compare_items);
    index_map_free(&tally.items);
    string_map_free(&tally.rows_by_name);
    string_map_free(&tally.inlined_items);
    return true;
}

void breakdown_free(struct breakdown *breakdown)
{
    VECTOR_FOR_EACH (char *, name, breakdown->names) {
        free(*name);
    }
    VECTOR_FREE(breakdown->names);
    VECTOR_FREE(breakdown->items);
}
