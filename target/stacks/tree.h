/* The stack table: samples under a shared tree of callers, in memory of fixed size. */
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
    uint32_t displaced; /* what `root` held before the sample was taken in hand */
    uint32_t bucket;
};

/* Samples in one line of code share a bucket, in which a full table looks for partners. */
#define BAREPROF_LINE_BITS 10u

/* Addresses around a PC that are known to lie in its function. */
struct bareprof_vicinity {
    uint32_t start;
    uint32_t size;
};

BAREPROF_UNTRACED void bareprof_tree_open(struct bareprof_tree *tree, void *table, uint32_t bytes);

/* Takes a sample in hand. So that making room always ends, any two stacks must fit side by side,
 * and a deeper one is cut until it is put back. */
BAREPROF_UNTRACED void bareprof_tree_take(struct bareprof_tree *tree, uint32_t *stack,
                                          uint32_t *root);
BAREPROF_UNTRACED void bareprof_tree_put_back(const struct bareprof_tree *tree);

/* Adds the sample in hand, unless that would lose something. */
BAREPROF_UNTRACED bool bareprof_tree_add(struct bareprof_tree *tree);

/* After that failed: adds it all the same, so that every stack keeps its expected count. */
BAREPROF_UNTRACED void bareprof_tree_merge(struct bareprof_tree *tree,
                                           const struct bareprof_vicinity *vicinity);

#endif
