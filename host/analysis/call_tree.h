/* A profile as a tree of calls, for flame graphs and every format that holds stacks. For each row,
 * the `self` of its nodes adds up to the row's. A tree can be very deep: walk it in a loop. */
#ifndef ANALYSIS_CALL_TREE_H
#define ANALYSIS_CALL_TREE_H

#include "analysis/call_nodes.h"

enum call_tree_flag {
    CALL_TREE_INLINES = 1,   /* inlined functions are frames (not in an estimated tree) */
    CALL_TREE_CONTEXTS = 2,  /* tasks and handlers are the first level, if there is more than one */
    CALL_TREE_BOTTOM_UP = 4, /* the first level is where time was spent, and children are callers */
    CALL_TREE_ADDRESSES = 8, /* a frame for each address (not in an estimated tree) */
};

/* Fails only on damaged debug data. The profile must outlive the tree. */
bool call_tree_build(const struct profile *profile, unsigned flags, struct call_tree *tree,
                     struct error *error);

/* The tree of other samples than the profile's own, with inlined functions and contexts.
 * `nodes` receives the node of each. */
struct kept_sample;
bool call_tree_of_samples(const struct profile *profile, const struct kept_sample *samples,
                          size_t count, uint32_t *nodes, struct call_tree *tree,
                          struct error *error);

void call_tree_free(struct call_tree *tree);

#endif
