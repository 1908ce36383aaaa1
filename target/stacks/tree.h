/* The stack table: samples under a shared tree of callers, in a bank of fixed size. */
#ifndef BAREPROF_TREE_H
#define BAREPROF_TREE_H

#include <stdbool.h>

#include "../include/bareprof_port.h"
#include "../include/bareprof_stacks_format.h"

struct bareprof_tree {
    struct bareprof_tree_header *header;
    uint16_t *buckets;
    uint32_t bucket_count;
    struct bareprof_cell *cells; /* cells[1] is the first */
    uint32_t capacity;

    /* The sample in hand, from its events to its root. */
    uint32_t *stack;
    uint32_t *root;
    uint32_t bucket;
};

/* Samples in one line of code share a bucket, in which a full table looks for partners. */
#define BAREPROF_LINE_BITS 10u

/* Addresses around a PC that are known to lie in its function. */
struct bareprof_vicinity {
    uint32_t start;
    uint32_t size;
};

BAREPROF_UNTRACED void bareprof_tree_open(struct bareprof_tree *tree, void *bank, uint32_t bytes);

/* Adds the sample in hand, unless that would lose something. */
BAREPROF_UNTRACED bool bareprof_tree_add(struct bareprof_tree *tree);

/* After that failed: adds it all the same, so that every stack keeps its expected count. */
BAREPROF_UNTRACED void bareprof_tree_merge(struct bareprof_tree *tree,
                                           const struct bareprof_vicinity *vicinity);

#endif
