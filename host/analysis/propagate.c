/* The call graph's times without stacks: a function's time is shared among its callers by their
 * calls, and a cycle counts as one function. */
#include "analysis/store.h"
#include "base/memory.h"

/* What a row, or a cycle as a whole, hands up to its callers. */
struct yield {
    double self;
    double children;
};

/* The part of the rows' calls that comes from callers outside them whose time counts. */
static double inherited_part(const struct profile *profile, const uint32_t *rows, size_t count)
{
    double calls = 0;
    double counted = 0;
    for (size_t i = 0; i < count; i++) {
        const struct profile_row *row = &profile->rows.items[rows[i]];
        for (uint32_t j = 0; j < row->callers.count; j++) {
            const struct profile_edge *edge = edge_into(profile, rows[i], j);
            const struct profile_row *caller = &profile->rows.items[edge->caller];
            if (row->cycle == NO_INDEX || caller->cycle != row->cycle) {
                calls += (double)edge->calls;
                counted += (double)edge->calls * caller->graph_part;
            }
        }
    }
    return calls > 0 ? counted / calls : 0;
}

static void apply_marks(struct builder *builder)
{
    struct profile *profile = builder->profile;
    unsigned all_marks = 0;
    for (size_t i = 0; i < profile->rows.count; i++) {
        all_marks |= builder->marks[i] & (PROFILE_MARK_TIME | PROFILE_MARK_NO_TIME);
    }
    VECTOR_FOR_EACH (struct profile_cycle, cycle, profile->cycles) {
        cycle->graph_part = 1;
    }
    bool only_marked = all_marks & PROFILE_MARK_TIME;

    for (size_t at = 0; all_marks != 0 && at < profile->callers_first.count;) {
        const uint32_t *rows = &profile->callers_first.items[at];
        uint32_t cycle = profile->rows.items[rows[0]].cycle;
        size_t count = cycle != NO_INDEX ? profile->cycles.items[cycle].members.count : 1;
        double inherited = inherited_part(profile, rows, count);
        if (cycle != NO_INDEX) {
            profile->cycles.items[cycle].graph_part = inherited;
        }
        for (size_t i = 0; i < count; i++) {
            bool in = builder->marks[rows[i]] & PROFILE_MARK_TIME;
            bool out = builder->marks[rows[i]] & PROFILE_MARK_NO_TIME;
            profile->rows.items[rows[i]].graph_part =
                inherited > 0 ? (out && !in ? 0 : inherited) : in || (!only_marked && !out);
        }
        at += count;
    }
}

/* Returns the time that the row's callees hand up to it. */
static double collect(struct profile *profile, const struct profile_row *row,
                      const struct yield *row_yields, const struct yield *cycle_yields)
{
    double children = 0;
    for (uint32_t i = 0; i < row->callees.count; i++) {
        struct profile_edge *edge = &profile->edges.items[row->callees.first + i];
        const struct profile_row *callee = &profile->rows.items[edge->callee];
        bool in_cycle = callee->cycle != NO_INDEX;
        uint64_t calls = in_cycle ? profile->cycles.items[callee->cycle].calls : callee->calls;
        if (calls == 0 || callee->graph_part == 0 || (in_cycle && callee->cycle == row->cycle)) {
            continue;
        }
        struct yield yield = in_cycle ? cycle_yields[callee->cycle] : row_yields[edge->callee];
        double part = (double)edge->calls / (double)calls;
        children += yield.self * part + yield.children * part;
        edge->self = yield.self * part * row->graph_part;
        edge->children = yield.children * part * row->graph_part;
    }
    return children;
}

void graph_propagate(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct yield *row_yields = memory_allocate(profile->rows.count, sizeof *row_yields);
    struct yield *cycle_yields = memory_allocate(profile->cycles.count, sizeof *cycle_yields);
    apply_marks(builder);

    for (size_t at = profile->callers_first.count; at-- > 0;) {
        uint32_t index = profile->callers_first.items[at];
        struct profile_row *row = &profile->rows.items[index];
        if (row->graph_part == 0) {
            continue;
        }
        struct yield yield = {row->self, collect(profile, row, row_yields, cycle_yields)};
        row_yields[index] = yield;
        row->children = yield.children * row->graph_part;
        row->total = row->self * row->graph_part + row->children;
        profile->summary.graph_seconds += row->self * row->graph_part;
        if (row->cycle != NO_INDEX) {
            struct profile_cycle *cycle = &profile->cycles.items[row->cycle];
            cycle_yields[row->cycle].self += yield.self;
            cycle_yields[row->cycle].children += yield.children;
            cycle->self += row->self * cycle->graph_part;
            cycle->children += row->children;
        }
    }
    free(row_yields);
    free(cycle_yields);
}
