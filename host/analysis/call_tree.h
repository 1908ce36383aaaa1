/* A profile as a tree of calls, for flame graphs and every format that holds stacks. For each row,
 * the `self` of its nodes adds up to the row's. A tree can be very deep: walk it in a loop. */
#ifndef ANALYSIS_CALL_TREE_H
#define ANALYSIS_CALL_TREE_H

#include "analysis/profile.h"

enum call_tree_origin {
    CALL_TREE_FLAT,      /* a plain histogram: no callers are known */
    CALL_TREE_ESTIMATED, /* from call counts; a chain too deep to keep goes on from <other> */
    CALL_TREE_MEASURED,  /* from stacks */
};

enum call_frame_kind {
    CALL_FRAME_ROOT,
    CALL_FRAME_ROW,
    CALL_FRAME_INLINED,
    CALL_FRAME_CONTEXT, /* a task or handler */
    CALL_FRAME_OTHER,   /* <other> */
};

/* What a node stands for. Many nodes share one. */
struct call_frame {
    const char *name;
    uint32_t kind;
    uint32_t row; /* for an inlined function, the row that it lies in; else NO_INDEX if no row */

    /* With CALL_TREE_ADDRESSES: the PC, or for a caller an address inside its call, and the line
     * there at this level of inlining. Else, and where unknown, 0, NO_INDEX and 0. */
    uint32_t file;
    uint32_t line;
    uint64_t address;
};

struct call_node {
    uint32_t frame;
    uint32_t parent; /* NO_INDEX at the root */
    uint32_t depth;  /* 0 at the root */
    uint32_t end;    /* past its last descendant: its next sibling, if less than the parent's end */
    double self;
    double total;
    double self_events;
    double total_events;
};

struct call_tree {
    enum call_tree_origin origin;
    VECTOR(struct call_frame) frames;
    VECTOR(struct call_node) nodes; /* depth first from the root at 0; the longest child first */
    VECTOR(char *) names;           /* owned */
};

enum call_tree_flag {
    CALL_TREE_INLINES = 1,   /* inlined functions are frames (not in an estimated tree) */
    CALL_TREE_CONTEXTS = 2,  /* tasks and handlers are the first level, if there is more than one */
    CALL_TREE_BOTTOM_UP = 4, /* the first level is where time was spent, and children are callers */
    CALL_TREE_ADDRESSES = 8, /* a frame for each address (not in an estimated tree) */
};

/* Fails only on damaged debug data. The profile must outlive the tree. */
bool call_tree_build(const struct profile *profile, unsigned flags, struct call_tree *tree,
                     struct error *error);
void call_tree_free(struct call_tree *tree);

#endif
