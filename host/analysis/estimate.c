/* A call tree from call counts: each caller gets its part of a callee and of all below it. A graph
 * has far more paths than a tree can hold, so thin ones are left out. */
#include "analysis/draft_tree.h"
#include "base/memory.h"

#define MOST_NODES 25000U
#define MOST_STEPS 2000000U /* edges followed in one attempt */
#define DEEPEST 200U
#define FINEST_SHARE 2e-5
#define COARSEST_SHARE 2e-2

/* `part` of the row's time comes by way of the node `parent`. */
struct path {
    uint32_t row;
    uint32_t parent;
    uint32_t depth;
    double part;
};

/* A row of the graph that is left when the calls that go back up a cycle are taken out. */
struct vertex {
    size_t position;
    double calls;
    double seconds; /* with all below it */
    double placed;  /* the part of its time that is in the tree */
};

struct estimate {
    struct draft_tree *draft;
    const struct profile *profile;
    struct vertex *vertices;
    double thinnest; /* seconds */
    VECTOR(struct path) paths;
};

static bool goes_down(const struct vertex *vertices, const struct profile_edge *edge)
{
    return edge->calls > 0 && vertices[edge->caller].position < vertices[edge->callee].position;
}

static double part_of_callee(const struct vertex *vertices, const struct profile_edge *edge)
{
    return goes_down(vertices, edge) ? (double)edge->calls / vertices[edge->callee].calls : 0;
}

static struct vertex *weigh_vertices(const struct profile *profile)
{
    struct vertex *vertices = memory_allocate(profile->rows.count, sizeof *vertices);
    uint32_t *order = order_through_cycles(profile);
    for (size_t at = 0; at < profile->rows.count; at++) {
        vertices[order[at]].position = at;
    }
    VECTOR_FOR_EACH (const struct profile_edge, edge, profile->edges) {
        vertices[edge->callee].calls += goes_down(vertices, edge) ? (double)edge->calls : 0;
    }
    for (size_t at = profile->rows.count; at-- > 0;) {
        const struct profile_row *row = &profile->rows.items[order[at]];
        double seconds = row->self;
        for (uint32_t i = 0; i < row->callees.count; i++) {
            const struct profile_edge *edge = &profile->edges.items[row->callees.first + i];
            seconds += vertices[edge->callee].seconds * part_of_callee(vertices, edge);
        }
        vertices[order[at]].seconds = seconds;
    }
    free(order);
    return vertices;
}

static void add_path(struct estimate *estimate, struct path path)
{
    double seconds = estimate->vertices[path.row].seconds * path.part;
    if (seconds > 0 && seconds >= estimate->thinnest && path.depth < DEEPEST) {
        VECTOR_PUSH(estimate->paths, path);
    }
}

static uint32_t add_node(struct estimate *estimate, struct path path)
{
    const struct profile_row *row = &estimate->profile->rows.items[path.row];
    uint32_t node = draft_tree_row(estimate->draft, path.parent, path.row);
    estimate->draft->nodes.items[node].self += row->self * path.part;
    estimate->draft->nodes.items[node].self_events += row->events * path.part;
    estimate->vertices[path.row].placed += path.part;
    return node;
}

/* False if the tree grew too large, and was left unfinished. */
static bool grow(struct estimate *estimate)
{
    const struct profile *profile = estimate->profile;
    draft_tree_restart(estimate->draft);
    estimate->paths.count = 0;
    for (uint32_t row = 0; row < profile->rows.count; row++) {
        estimate->vertices[row].placed = 0;
        if (estimate->vertices[row].calls == 0) {
            add_path(estimate, (struct path){.row = row, .part = 1});
        }
    }

    size_t steps = 0;
    for (size_t at = 0; at < estimate->paths.count; at++) {
        if (at > MOST_NODES || steps > MOST_STEPS) {
            return false;
        }
        struct path path = estimate->paths.items[at];
        struct profile_span callees = profile->rows.items[path.row].callees;
        uint32_t node = add_node(estimate, path);
        steps += callees.count;
        for (uint32_t i = 0; i < callees.count; i++) {
            const struct profile_edge *edge = &profile->edges.items[callees.first + i];
            add_path(estimate, (struct path){edge->callee, node, path.depth + 1,
                                             path.part * part_of_callee(estimate->vertices, edge)});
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
        .vertices = weigh_vertices(profile),
        .thinnest = FINEST_SHARE * seconds,
    };
    while (!grow(&estimate) && estimate.thinnest < COARSEST_SHARE * seconds) {
        estimate.thinnest *= 3;
    }

    struct call_frame other = call_frame_of("<other>", CALL_FRAME_OTHER, NO_INDEX);
    VECTOR_FOR_EACH (const uint32_t, row, profile->ranking) {
        const struct vertex *vertex = &estimate.vertices[*row];
        if (profile->rows.items[*row].events > 0 && vertex->placed < 1 - 1e-9) {
            uint32_t parent = vertex->calls > 0 ? draft_tree_add(draft, 0, other, 0) : 0;
            add_node(&estimate,
                     (struct path){.row = *row, .parent = parent, .part = 1 - vertex->placed});
        }
    }
    VECTOR_FREE(estimate.paths);
    free(estimate.vertices);
}
