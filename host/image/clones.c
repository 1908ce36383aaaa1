/* Finds the source function of each clone, such as f.part.0. Static functions of one name may each
 * have clones, and must stay apart. */
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "base/string_map.h"
#include "image/internal.h"

struct member {
    uint64_t family; /* one for each stem */
    uint32_t function;
    uint32_t source_file; /* numbers the runs of local functions of one file */
};

/* The link-time optimizer numbers static functions of one name. Returns 0 for any other. */
static unsigned long private_number(const char *name)
{
    const char *suffix = strstr(name, ".lto_priv.");
    return suffix != NULL ? strtoul(suffix + strlen(".lto_priv."), NULL, 10) + 1 : 0;
}

static bool is_clone(const char *name)
{
    const char *suffix = name + name_stem_length(name);
    if (strncmp(suffix, ".lto_priv.", strlen(".lto_priv.")) == 0) {
        return strchr(suffix + strlen(".lto_priv."), '.') != NULL;
    }
    return *suffix != '\0';
}

/* How well a function fits as the source of a clone; 0 if it cannot be. A global function has no
 * file, so there it counts that no other file's code lies between the two. Cold parts are moved far
 * away, but always have a source. */
static unsigned fitness(const struct image *image, const struct member *clone,
                        const struct member *other)
{
    const struct image_function *part = &image->functions.items[clone->function];
    const struct image_function *whole = &image->functions.items[other->function];
    unsigned long number = private_number(part->name);
    if (number != 0 && number != private_number(whole->name)) {
        return 0;
    }
    if (is_clone(whole->name)) {
        return whole->file == part->file && other->function < clone->function &&
               whole->source == other->function;
    }
    if (whole->file != NULL && private_number(whole->name) == 0) {
        return whole->file == part->file ? 3 : 0;
    }
    bool near =
        other->source_file == clone->source_file || other->source_file + 1 == clone->source_file;
    return near || part->file == NULL || private_number(whole->name) != 0 ||
                   strstr(part->name, ".cold") != NULL
               ? 2
               : 0;
}

/* Only the nearest relatives are tried, so that a huge family takes no quadratic time. */
static void join_family(struct image *image, const struct member *members, size_t count)
{
    const size_t reach = 256;
    for (size_t i = 0; i < count; i++) {
        struct image_function *clone = &image->functions.items[members[i].function];
        if (!is_clone(clone->name)) {
            continue;
        }
        unsigned best = 0;
        for (size_t j = i - MIN(i, reach); j < MIN(count, i + reach); j++) {
            unsigned fit = fitness(image, &members[i], &members[j]);
            if (fit > best) {
                best = fit;
                clone->source = members[j].function;
            }
        }
    }
}

void functions_join_clones(struct image *image)
{
    struct image_function *functions = image->functions.items;
    struct string_map stems = {0};
    for (uint32_t i = 0; i < image->functions.count; i++) {
        size_t length = name_stem_length(functions[i].name);
        if (functions[i].name[length] != '\0') {
            string_map_intern(&stems, functions[i].name, length, i);
        }
    }

    VECTOR(struct member) members = {0};
    const char *file = NULL;
    uint32_t source_file = 0;
    for (uint32_t i = 0; stems.entries.count > 0 && i < image->functions.count; i++) {
        if (functions[i].file != NULL && functions[i].file != file) {
            file = functions[i].file;
            source_file++;
        }
        uint32_t family =
            string_map_find(&stems, functions[i].name, name_stem_length(functions[i].name));
        if (family != NO_INDEX && functions[i].source == i) {
            VECTOR_PUSH(members, (struct member){family, i, source_file});
        }
    }
    VECTOR_SORT_BY_KEY(members);

    for (size_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && members.items[end].family == members.items[first].family) {
            end++;
        }
        join_family(image, members.items + first, end - first);
    }

    /* A further piece of a function follows its first piece. */
    for (size_t i = 0; i < image->functions.count; i++) {
        functions[i].source = functions[functions[i].source].source;
    }
    VECTOR_FREE(members);
    string_map_free(&stems);
}
