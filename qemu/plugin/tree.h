/* The tree of stacks, and what ran under each. */
#ifndef PLUGIN_TREE_H
#define PLUGIN_TREE_H

#include "block.h"
#include "capture/capture.h"

/* One stack of one task or handler. A parent comes before its children. */
struct node {
    struct function *function; /* as it was called */
    uint32_t parent;           /* NO_INDEX at a root */
    uint32_t context;
    uint32_t frame; /* in `tree.places`: the call that led here */
    uint32_t depth;
    uint32_t stack_bytes; /* of its callers */
    bool recursive;       /* its family is further out on the stack too */
};

/* The calls from one place, under one stack, to one address. */
struct link {
    uint64_t calls;
    uint64_t site; /* the address after the call, or a CAPTURE_CALLER_ */
    uint64_t target;
    const struct block *first; /* there */
    struct function *timed;    /* the family whose calls these are; NULL if they are nobody's */
    uint32_t node;             /* the callee's */
    bool is_arc;               /* not a veneer, nor a function going on in its own fragment */
    bool folded;
};

enum step_kind {
    STEP_JUMP,
    STEP_CALL,
    STEP_TAIL_CALL,
};

/* What followed a visit before. The same block will mean the same again, with no need to look. */
struct step {
    const struct block *block;
    struct visit *visit;
    struct link *link; /* of a call */
    uint32_t refill;
    uint32_t kind;
};

/* One block under one stack. */
struct visit {
    uint32_t length; /* these two as in the block, to have them at hand */
    uint32_t cycles;
    uint32_t stack_bytes; /* at its deepest, within its thread or handler */
    bool returns;         /* its last instruction is a plain return */
    uint64_t runs;
    uint64_t refills; /* cycles, of the last instruction when it branched */
    struct step steps[2];
    const struct block *block;
    struct visit *after_call; /* where its call last returned to */
    uint64_t entries;         /* as the start of a handler */
    uint64_t asleep;          /* ticks, in the last instruction */
    uint32_t place; /* of its last instruction in the timeline of `place_core`, plus one */
    uint8_t place_core;
    uint32_t node;
};

struct tree {
    struct capture places; /* only contexts and frames */
    VECTOR(struct node) nodes;
    VECTOR(struct link *) links;
    VECTOR(struct visit *) visits;
};

extern struct tree tree;

void tree_start(void);

/* The root at which a task or a handler begins. */
struct link *tree_root(const struct capture_context *context, const struct block *first);

/* The root for code of that context whose callers are not known. */
uint32_t tree_cut_root(uint32_t context);

struct link *tree_link(const struct visit *from, const struct block *callee);
struct visit *tree_visit(uint32_t node, const struct block *block);
void tree_forget_steps_to(uint64_t address);

#endif
