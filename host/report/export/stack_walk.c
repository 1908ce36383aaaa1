#include "report/export/stack_walk.h"

#include <string.h>

#include "base/memory.h"
#include "report/text.h"

/* Time is rounded as it adds up, with the stacks of one function side by side. That way no rounding
 * error gathers, in the total or in any function. `spent` is where each function has got to. */
void stack_walk_start(struct stack_walk *walk, const struct profile *profile,
                      const struct call_tree *tree)
{
    const struct profile_summary *summary = &profile->summary;
    *walk = (struct stack_walk){.tree = tree, .next = 1};
    if (summary->firmware_seconds > 0) {
        walk->samples_per_second = summary->firmware_events / summary->firmware_seconds;
    }
    walk->spent = memory_allocate(profile->rows.count + 1, sizeof *walk->spent);
    double before = 0;
    for (size_t row = 0; row < profile->rows.count; row++) {
        walk->spent[row + 1] = before;
        before += profile->rows.items[row].self;
    }
    walk->spent[0] = before;
}

static void fill_stack(struct stack_walk *walk, const struct call_node *node)
{
    walk->node = node;
    walk->depth = MIN(node->depth, STACK_WALK_MAX_DEPTH);
    memcpy(walk->frames, walk->path, walk->depth * sizeof *walk->frames);
    if (node->depth > STACK_WALK_MAX_DEPTH) {
        walk->frames[walk->depth - 2] = NO_INDEX;
        walk->frames[walk->depth - 1] = node->frame;
    }
    uint32_t row = walk->tree->frames.items[node->frame].row;
    double *spent = &walk->spent[row == NO_INDEX ? 0 : row + 1];
    walk->samples = text_whole_step(*spent, node->self, walk->samples_per_second);
    walk->nanoseconds = text_whole_step(*spent, node->self, 1e9);
    *spent += node->self;
}

bool stack_walk_next(struct stack_walk *walk)
{
    while (walk->next < walk->tree->nodes.count) {
        const struct call_node *node = &walk->tree->nodes.items[walk->next++];
        if (node->depth <= STACK_WALK_MAX_DEPTH) {
            walk->path[node->depth - 1] = node->frame;
        }
        if (node->self > 0) {
            fill_stack(walk, node);
            return true;
        }
    }
    free(walk->spent);
    walk->spent = NULL;
    return false;
}
