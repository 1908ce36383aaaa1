/* A call tree from call counts: each caller gets its part of a callee and of all below it. A graph
 * has far more paths than a tree can hold, so thin ones are left out. */
#include <string.h>

#include "analysis/draft_tree.h"
#include "base/memory.h"

#define MOST_NODES 25000U
#define MOST_STEPS 2000000U /* edges followed in one attempt */
#define DEEPEST 200U
#define FINEST_SHARE 2e-5
#define COARSEST_SHARE 2e-2

/* `part` of all the calls to `row`, or to its cycle, come by way of the node `parent`. */
struct path {
    uint32_t row;
    uint32_t parent;
    uint32_t depth;
    double part;
};

/* A member of the cycle that is being laid out. */
struct member {
    uint32_t row;
    uint32_t parent; /* in the list of members */
    uint32_t node;
    uint32_t depth;
    double seconds; /* with the members below it */
};

struct estimate {
    struct draft_tree *draft;
    const struct profile *profile;
    double thinnest; /* seconds */
    size_t steps;
    VECTOR(struct path) paths;
    VECTOR(struct member) members;
    bool *listed;   /* for each row */
    double *placed; /* for each row, the part of its time that is in the tree */
};

static void add_path(struct estimate *estimate, struct path path)
{
    const struct profile_row *row = &estimate->profile->rows.items[path.row];
    double seconds = row->self + row->children;
    if (row->cycle != NO_INDEX) {
        const struct profile_cycle *cycle = &estimate->profile->cycles.items[row->cycle];
        seconds = cycle->self + cycle->children;
    }
    if (seconds > 0 && seconds * path.part >= estimate->thinnest && path.depth < DEEPEST) {
        VECTOR_PUSH(estimate->paths, path);
    }
}

static uint32_t place_row(struct estimate *estimate, struct path path)
{
    const struct profile *profile = estimate->profile;
    const struct profile_row *row = &profile->rows.items[path.row];
    uint32_t node = draft_tree_row(estimate->draft, path.parent, path.row);
    estimate->draft->nodes.items[node].self += row->self * path.part;
    estimate->draft->nodes.items[node].self_events += row->events * path.part;
    estimate->placed[path.row] += path.part;
    estimate->steps += row->callees.count;

    for (uint32_t i = 0; i < row->callees.count; i++) {
        const struct profile_edge *edge = &profile->edges.items[row->callees.first + i];
        const struct profile_row *callee = &profile->rows.items[edge->callee];
        bool in_cycle = callee->cycle != NO_INDEX;
        uint64_t calls = in_cycle ? profile->cycles.items[callee->cycle].calls : callee->calls;
        if (edge->calls > 0 && calls >= edge->calls && !(in_cycle && callee->cycle == row->cycle)) {
            add_path(estimate, (struct path){edge->callee, node, path.depth + 1,
                                             path.part * (double)edge->calls / (double)calls});
        }
    }
    return node;
}

/* Each member stands once, on the shortest path from the one that was entered. */
static void list_members(struct estimate *estimate, struct path entry)
{
    const struct profile *profile = estimate->profile;
    estimate->members.count = 0;
    VECTOR_PUSH(estimate->members, (struct member){.row = entry.row, .depth = entry.depth});
    estimate->listed[entry.row] = true;
    for (uint32_t at = 0; at < estimate->members.count; at++) {
        const struct profile_row *row = &profile->rows.items[estimate->members.items[at].row];
        uint32_t depth = estimate->members.items[at].depth + 1;
        estimate->steps += row->callees.count;
        for (uint32_t i = 0; i < row->callees.count; i++) {
            uint32_t callee = profile->edges.items[row->callees.first + i].callee;
            if (profile->rows.items[callee].cycle == row->cycle && !estimate->listed[callee]) {
                estimate->listed[callee] = true;
                VECTOR_PUSH(estimate->members,
                            (struct member){.row = callee, .parent = at, .depth = depth});
            }
        }
    }
    for (size_t at = estimate->members.count; at-- > 0;) {
        struct member *member = &estimate->members.items[at];
        const struct profile_row *row = &profile->rows.items[member->row];
        estimate->listed[member->row] = false;
        member->seconds += row->self + row->children;
        estimate->members.items[member->parent].seconds += at > 0 ? member->seconds : 0;
    }
}

static void place_cycle(struct estimate *estimate, struct path entry)
{
    list_members(estimate, entry);
    for (size_t at = 0; at < estimate->members.count; at++) {
        struct member *member = &estimate->members.items[at];
        uint32_t parent = at > 0 ? estimate->members.items[member->parent].node : entry.parent;
        bool kept = parent != NO_INDEX && member->depth < DEEPEST &&
                    member->seconds * entry.part >= estimate->thinnest;
        member->node =
            kept
                ? place_row(estimate, (struct path){member->row, parent, member->depth, entry.part})
                : NO_INDEX;
    }
}

/* False if the tree grew too large, and was left unfinished. */
static bool grow(struct estimate *estimate)
{
    const struct profile *profile = estimate->profile;
    draft_tree_restart(estimate->draft);
    memset(estimate->placed, 0, profile->rows.count * sizeof *estimate->placed);
    estimate->paths.count = estimate->steps = 0;
    VECTOR_FOR_EACH (const uint32_t, row, profile->ranking) {
        if (profile->rows.items[*row].cycle == NO_INDEX && profile->rows.items[*row].calls == 0) {
            add_path(estimate, (struct path){.row = *row, .part = 1});
        }
    }
    VECTOR_FOR_EACH (const struct profile_cycle, cycle, profile->cycles) {
        if (cycle->calls == 0) {
            add_path(estimate,
                     (struct path){.row = profile->cycle_members.items[cycle->members.first],
                                   .part = 1});
        }
    }

    for (size_t at = 0; at < estimate->paths.count; at++) {
        struct path path = estimate->paths.items[at];
        if (estimate->draft->nodes.count > MOST_NODES || estimate->steps > MOST_STEPS) {
            return false;
        }
        if (profile->rows.items[path.row].cycle == NO_INDEX) {
            place_row(estimate, path);
        } else {
            place_cycle(estimate, path);
        }
    }
    return true;
}

void draft_tree_estimate(struct draft_tree *draft)
{
    const struct profile *profile = draft->profile;
    double seconds = profile->summary.firmware_seconds;
    struct estimate estimate = {
        .draft = draft,
        .profile = profile,
        .thinnest = FINEST_SHARE * seconds,
        .listed = memory_allocate(profile->rows.count, sizeof(bool)),
        .placed = memory_allocate(profile->rows.count, sizeof(double)),
    };
    while (!grow(&estimate) && estimate.thinnest < COARSEST_SHARE * seconds) {
        estimate.thinnest *= 3;
    }

    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        double left = 1 - estimate.placed[*index];
        if (row->events > 0 && left > 1e-9) {
            struct call_frame frame = call_frame_of("<other>", CALL_FRAME_OTHER, NO_INDEX);
            uint32_t parent = row->calls > 0 ? draft_tree_add(draft, 0, frame, 0) : 0;
            uint32_t node = draft_tree_row(draft, parent, *index);
            draft->nodes.items[node].self += row->self * left;
            draft->nodes.items[node].self_events += row->events * left;
        }
    }
    VECTOR_FREE(estimate.paths);
    VECTOR_FREE(estimate.members);
    free(estimate.listed);
    free(estimate.placed);
}
