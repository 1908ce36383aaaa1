/* What a call tree is made of. call_tree.h builds one. */
#ifndef ANALYSIS_CALL_NODES_H
#define ANALYSIS_CALL_NODES_H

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
};

struct call_tree {
    enum call_tree_origin origin;
    VECTOR(struct call_frame) frames;
    VECTOR(struct call_node) nodes; /* depth first from the root at 0; the longest child first */
    VECTOR(char *) names;           /* owned */
};

#endif
