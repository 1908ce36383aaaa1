/* Each stack of a call tree in turn, for the formats that spell out whole stacks. */
#ifndef REPORT_EXPORT_STACK_WALK_H
#define REPORT_EXPORT_STACK_WALK_H

#include "analysis/call_tree.h"

/* Such formats grow with the square of the depth, so a deeper stack loses its middle. */
#define STACK_WALK_MAX_DEPTH 256
#define STACK_WALK_GAP_NAME "<deeper>"

struct stack_walk {
    const struct call_node *node;          /* the innermost; it has time of its own */
    uint32_t frames[STACK_WALK_MAX_DEPTH]; /* outermost first; NO_INDEX is the gap */
    size_t depth;
    uint64_t samples; /* the time in whole samples at the run's mean rate; may be 0 */
    uint64_t nanoseconds;

    const struct call_tree *tree;
    size_t next;
    double samples_per_second;
    uint32_t path[STACK_WALK_MAX_DEPTH];
    double *spent; /* see stack_walk_start */
};

void stack_walk_start(struct stack_walk *walk, const struct profile *profile,
                      const struct call_tree *tree);

/* Call it until it returns false, which releases the walk. */
bool stack_walk_next(struct stack_walk *walk);

#endif
