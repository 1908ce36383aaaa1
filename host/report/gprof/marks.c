#include "report/gprof/marks.h"

#include <string.h>

#include "analysis/propagate.h"
#include "base/memory.h"

/* The part of the rows' calls that comes from callers outside them whose time counts. */
static double inherited_part(const struct marked_graph *marked, const uint32_t *rows, size_t count)
{
    const struct profile *profile = &marked->profile;
    double calls = 0;
    double counted = 0;
    for (size_t i = 0; i < count; i++) {
        const struct profile_row *row = &profile->rows.items[rows[i]];
        for (uint32_t j = 0; j < row->callers.count; j++) {
            const struct profile_edge *edge = profile_edge_into(profile, rows[i], j);
            if (row->cycle == NO_INDEX || profile->rows.items[edge->caller].cycle != row->cycle) {
                calls += edge->weight;
                counted += edge->weight * marked->parts[edge->caller];
            }
        }
    }
    return calls > 0 ? counted / calls : 0;
}

static bool any_row_matches(const struct profile *profile, const struct symspec_list *list)
{
    VECTOR_FOR_EACH (const struct profile_row, row, profile->rows) {
        if (symspec_any_matches(list, profile->image, row)) {
            return true;
        }
    }
    return false;
}

static void find_parts(struct marked_graph *marked, const struct symspec_filter *timed,
                       double *cycle_parts)
{
    const struct profile *profile = &marked->profile;
    bool only_marked = any_row_matches(profile, &timed->only);
    for (size_t at = 0; at < profile->callers_first.count;) {
        const uint32_t *rows = &profile->callers_first.items[at];
        uint32_t cycle = profile->rows.items[rows[0]].cycle;
        size_t count = cycle != NO_INDEX ? profile->cycles.items[cycle].members.count : 1;
        double inherited = inherited_part(marked, rows, count);
        if (cycle != NO_INDEX) {
            cycle_parts[cycle] = inherited;
        }
        for (size_t i = 0; i < count; i++) {
            const struct profile_row *row = &profile->rows.items[rows[i]];
            bool in = symspec_any_matches(&timed->only, profile->image, row);
            bool out = symspec_any_matches(&timed->except, profile->image, row);
            marked->parts[rows[i]] =
                inherited > 0 ? (out && !in ? 0 : inherited) : in || (!only_marked && !out);
        }
        at += count;
    }
}

static void scale_times(struct marked_graph *marked, const double *cycle_parts)
{
    struct profile *profile = &marked->profile;
    for (size_t i = 0; i < profile->cycles.count; i++) {
        profile->cycles.items[i].self *= cycle_parts[i];
        profile->cycles.items[i].children = 0;
    }
    VECTOR_FOR_EACH (struct profile_edge, edge, profile->edges) {
        edge->self *= marked->parts[edge->caller];
        edge->children *= marked->parts[edge->caller];
    }
    marked->seconds = 0;
    for (size_t i = 0; i < profile->rows.count; i++) {
        struct profile_row *row = &profile->rows.items[i];
        row->children *= marked->parts[i];
        row->total = row->self * marked->parts[i] + row->children;
        marked->seconds += row->self * marked->parts[i];
        if (row->cycle != NO_INDEX) {
            profile->cycles.items[row->cycle].children += row->children;
        }
    }
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = memory_allocate(count, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

#define UNSHARE(vector)                                                                            \
    ((vector).items = copy_of((vector).items, (vector).count, sizeof *(vector).items))

struct marked_graph marks_apply(const struct profile *profile, const struct symspec_filter *timed)
{
    struct marked_graph marked = {*profile, NULL, profile->summary.firmware_seconds};
    if (profile->summary.measured ||
        !(any_row_matches(profile, &timed->only) || any_row_matches(profile, &timed->except))) {
        return marked;
    }
    UNSHARE(marked.profile.rows);
    UNSHARE(marked.profile.edges);
    UNSHARE(marked.profile.cycles);
    marked.parts = memory_allocate(profile->rows.count, sizeof *marked.parts);
    double *cycle_parts = memory_allocate(profile->cycles.count, sizeof *cycle_parts);
    bool *left_out = memory_allocate(profile->rows.count, sizeof *left_out);
    find_parts(&marked, timed, cycle_parts);
    for (size_t i = 0; i < profile->rows.count; i++) {
        left_out[i] = marked.parts[i] == 0;
    }
    propagate_times(&marked.profile, left_out);
    scale_times(&marked, cycle_parts);
    free(left_out);
    free(cycle_parts);
    return marked;
}

void marks_free(struct marked_graph *marked)
{
    if (marked->parts != NULL) {
        free(marked->parts);
        VECTOR_FREE(marked->profile.rows);
        VECTOR_FREE(marked->profile.edges);
        VECTOR_FREE(marked->profile.cycles);
    }
}
