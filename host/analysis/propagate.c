#include "analysis/propagate.h"

/* Returns the time that the row's callees hand up to it. */
static double collect(struct profile *profile, const struct profile_row *row, const bool *left_out)
{
    double children = 0;
    for (uint32_t i = 0; i < row->callees.count; i++) {
        struct profile_edge *edge = &profile->edges.items[row->callees.first + i];
        const struct profile_row *callee = &profile->rows.items[edge->callee];
        const struct profile_cycle *cycle =
            callee->cycle != NO_INDEX ? &profile->cycles.items[callee->cycle] : NULL;
        double weight = cycle != NULL ? cycle->weight : callee->weight;
        if (weight == 0 || (left_out != NULL && left_out[edge->callee]) ||
            (cycle != NULL && callee->cycle == row->cycle)) {
            continue;
        }
        double part = edge->weight / weight;
        edge->self = part * (cycle != NULL ? cycle->self : callee->self);
        edge->children = part * (cycle != NULL ? cycle->children : callee->children);
        children += edge->self + edge->children;
    }
    return children;
}

static void forget_times(struct profile *profile)
{
    VECTOR_FOR_EACH (struct profile_edge, edge, profile->edges) {
        edge->self = edge->children = 0;
    }
    VECTOR_FOR_EACH (struct profile_cycle, cycle, profile->cycles) {
        cycle->self = cycle->children = 0;
    }
}

void propagate_times(struct profile *profile, const bool *left_out)
{
    forget_times(profile);
    for (size_t at = profile->callers_first.count; at-- > 0;) {
        uint32_t index = profile->callers_first.items[at];
        struct profile_row *row = &profile->rows.items[index];
        if (left_out != NULL && left_out[index]) {
            row->children = row->total = 0;
            continue;
        }
        row->children = collect(profile, row, left_out);
        row->total = row->self + row->children;
        if (row->cycle != NO_INDEX) {
            profile->cycles.items[row->cycle].self += row->self;
            profile->cycles.items[row->cycle].children += row->children;
        }
    }
}
