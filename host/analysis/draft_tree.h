/* A call tree while it grows: paths that are equal merge, and nodes are in no useful order yet. */
#ifndef ANALYSIS_DRAFT_TREE_H
#define ANALYSIS_DRAFT_TREE_H

#include "analysis/call_nodes.h"

static inline struct call_frame call_frame_of(const char *name, enum call_frame_kind kind,
                                              uint32_t row)
{
    return (struct call_frame){.name = name, .kind = kind, .row = row, .file = NO_INDEX};
}

/* Most nodes of a large tree have one child. Only a node's later children are in `node_index`. */
struct draft_node {
    uint32_t frame;
    uint32_t parent; /* comes before the node */
    uint32_t first_child;
    uint32_t next_sibling;
    double self;
    double total; /* set by draft_tree_finish */
};

struct draft_tree {
    const struct profile *profile;
    struct call_tree *tree; /* takes the frames */
    struct index_map frame_index;
    struct index_map node_index;
    VECTOR(struct draft_node) nodes;

    /* Nodes which draft_tree_finish renumbers as the call tree has them. */
    uint32_t *followed;
    size_t followed_count;
};

/* Leaves only the root, at 0. */
void draft_tree_restart(struct draft_tree *draft);

/* The frame's place in the tree's list. `key` tells apart frames of one kind, row and address. */
uint32_t draft_tree_frame(struct draft_tree *draft, struct call_frame frame, uint32_t key);

/* These return a child of `parent`. */
uint32_t draft_tree_child(struct draft_tree *draft, uint32_t parent, uint32_t frame);
uint32_t draft_tree_add(struct draft_tree *draft, uint32_t parent, struct call_frame frame,
                        uint32_t key);
uint32_t draft_tree_row(struct draft_tree *draft, uint32_t parent, uint32_t row);

/* Replaces each path by its reverse. */
void draft_tree_invert(struct draft_tree *draft);

/* Puts the nodes into the call tree, in order, and frees the draft. An estimate loses the nodes
 * that got no time. */
void draft_tree_finish(struct draft_tree *draft);

#endif
