/* A profile as compilers read it: how often each line ran, in each function and each inlined copy
 * of one. Functions of one name are one, since a compiler cannot tell them apart. */
#ifndef REPORT_FASTER_SOURCE_COUNTS_H
#define REPORT_FASTER_SOURCE_COUNTS_H

#include "analysis/profile.h"
#include "base/string_map.h"

/* The line's distance from its function's first in the high half, and the block in the low one. */
typedef uint32_t source_place;
#define PLACE_LINE_SHIFT 16
#define PLACE_BLOCK_MASK 0xffffU

/* Lists run through `next`, and end in NO_INDEX. */
struct source_target {
    uint32_t name;
    uint32_t next;
    bool indirect;
    double calls;
};

struct source_line {
    source_place place;
    uint32_t next;
    uint32_t first_target;
    uint32_t last_function; /* the latest of image_functions() to have code here */
    double earlier;         /* the part of `count` from those before it */
    double count;
};

/* A function, or a copy that was inlined at `place` in its parent. */
struct source_instance {
    uint32_t name;
    source_place place;
    uint32_t next;
    uint32_t first_line;
    uint32_t first_child;
    double entries;
    double total; /* of all instructions, those of its children too */
};

/* instances.items[0] only holds the real functions, as its children. */
struct source_counts {
    VECTOR(const char *) names;
    VECTOR(struct source_instance) instances;
    VECTOR(struct source_line) lines;
    VECTOR(struct source_target) targets;
};

/* What a compiler packs into a discriminator. */
struct source_block {
    uint32_t number;
    uint32_t repeats; /* passes through the source that one pass through the code stands for */
};

typedef struct source_block discriminator_reader(uint32_t discriminator);

/* Fails if no code with time has source lines. Free the counts either way. */
bool source_counts_gather(struct source_counts *counts, const struct profile *profile,
                          discriminator_reader *read, struct error *error);
void source_counts_free(struct source_counts *counts);

#endif
