#include "analysis/estimate.h"

#include "analysis/cycle_order.h"
#include "base/memory.h"

#define MOST_EXTRA_NODES 20000U /* beyond one for each row */
#define DEEPEST 200U
#define FINEST_SHARE 2e-5

/* A node, and the part of its row's time that it holds. */
struct path {
    double part;
    uint32_t node;
    uint32_t depth;
};

/* A row of the graph that is left when the calls that go back up a cycle are taken out. */
struct vertex {
    size_t position;
    double weight;
    double seconds;            /* with all below it */
    struct profile_span paths; /* the thickest first */
};

struct estimate {
    struct draft_tree *draft;
    const struct profile *profile;
    uint32_t *order;
    struct vertex *vertices;
    double thinnest; /* seconds */
    VECTOR(struct path) paths;
};

static bool goes_down(const struct vertex *vertices, const struct profile_edge *edge)
{
    return edge->weight > 0 && vertices[edge->caller].position < vertices[edge->callee].position;
}

static double part_of_callee(const struct vertex *vertices, const struct profile_edge *edge)
{
    return goes_down(vertices, edge) ? edge->weight / vertices[edge->callee].weight : 0;
}

static struct vertex *weigh_vertices(const struct profile *profile, const uint32_t *order)
{
    struct vertex *vertices = memory_allocate(profile->rows.count, sizeof *vertices);
    for (size_t at = 0; at < profile->rows.count; at++) {
        vertices[order[at]].position = at;
    }
    VECTOR_FOR_EACH (const struct profile_edge, edge, profile->edges) {
        vertices[edge->callee].weight += goes_down(vertices, edge) ? edge->weight : 0;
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
    return vertices;
}

static void add_path(struct estimate *estimate, uint32_t row, struct path above, double part)
{
    if (above.depth >= DEEPEST) {
        struct call_frame other = call_frame_of("<other>", CALL_FRAME_OTHER, NO_INDEX);
        above = (struct path){.node = draft_tree_add(estimate->draft, 0, other, 0), .depth = 1};
    }
    uint32_t node = draft_tree_row(estimate->draft, above.node, row);
    estimate->draft->nodes.items[node].self += estimate->profile->rows.items[row].self * part;
    VECTOR_PUSH(estimate->paths, (struct path){part, node, above.depth + 1});
}

/* Puts `part` of the callee below the caller's nodes: the thickest, and each that is thick enough.
 */
static void follow_edge(struct estimate *estimate, const struct profile_edge *edge, double part)
{
    struct profile_span above = estimate->vertices[edge->caller].paths;
    double seconds = estimate->vertices[edge->callee].seconds * part;
    double kept_parts = 0;
    uint32_t kept = 0;
    for (; kept < above.count; kept++) {
        double next = estimate->paths.items[above.first + kept].part;
        if (kept > 0 && next * seconds < estimate->thinnest) {
            break;
        }
        kept_parts += next;
    }
    for (uint32_t i = 0; i < kept; i++) {
        struct path path = estimate->paths.items[above.first + i];
        add_path(estimate, edge->callee, path, part * path.part / kept_parts);
    }
}

/* 0 for an edge whose caller is not in the tree. */
static double usable_part(const struct estimate *estimate, const struct profile_edge *edge)
{
    const struct vertex *vertices = estimate->vertices;
    return goes_down(vertices, edge) && vertices[edge->caller].paths.count > 0
               ? part_of_callee(vertices, edge)
               : 0;
}

static int compare_paths(const void *left, const void *right)
{
    const struct path *a = left;
    const struct path *b = right;
    return a->part != b->part ? COMPARE(b->part, a->part) : COMPARE(a->node, b->node);
}

static void place_row(struct estimate *estimate, uint32_t row)
{
    const struct profile *profile = estimate->profile;
    struct vertex *vertex = &estimate->vertices[row];
    uint32_t callers = profile->rows.items[row].callers.count;
    double thinnest_part = estimate->thinnest / vertex->seconds;
    double best_part = 0;
    uint32_t best = 0;
    double kept_parts = 0;
    for (uint32_t i = 0; i < callers; i++) {
        double part = usable_part(estimate, profile_edge_into(profile, row, i));
        kept_parts += part >= thinnest_part ? part : 0;
        best = part > best_part ? i : best;
        best_part = MAX(best_part, part);
    }

    size_t first = estimate->paths.count;
    if (best_part == 0) {
        add_path(estimate, row, (struct path){0}, 1);
    } else if (kept_parts == 0) {
        follow_edge(estimate, profile_edge_into(profile, row, best), 1);
    }
    for (uint32_t i = 0; kept_parts > 0 && i < callers; i++) {
        double part = usable_part(estimate, profile_edge_into(profile, row, i));
        if (part >= thinnest_part) {
            follow_edge(estimate, profile_edge_into(profile, row, i), part / kept_parts);
        }
    }
    vertex->paths =
        (struct profile_span){(uint32_t)first, (uint32_t)(estimate->paths.count - first)};
    qsort(estimate->paths.items + first, vertex->paths.count, sizeof(struct path), compare_paths);
}

/* False if the tree grew too large, and was left unfinished. */
static bool grow(struct estimate *estimate)
{
    draft_tree_restart(estimate->draft);
    estimate->paths.count = 0;
    size_t allowed = MOST_EXTRA_NODES;
    for (size_t at = 0; at < estimate->profile->rows.count; at++) {
        if (estimate->vertices[estimate->order[at]].seconds > 0) {
            place_row(estimate, estimate->order[at]);
            allowed++;
        }
        if (estimate->paths.count > allowed) {
            return false;
        }
    }
    return true;
}

void draft_tree_estimate(struct draft_tree *draft)
{
    const struct profile *profile = draft->profile;
    struct estimate estimate = {
        .draft = draft,
        .profile = profile,
        .order = order_through_cycles(profile),
        .thinnest = FINEST_SHARE * profile->summary.firmware_seconds,
    };
    estimate.vertices = weigh_vertices(profile, estimate.order);
    while (!grow(&estimate)) {
        estimate.thinnest *= 3;
    }
    VECTOR_FREE(estimate.paths);
    free(estimate.vertices);
    free(estimate.order);
}
