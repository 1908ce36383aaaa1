#include "analysis/cycle_order.h"

#include "base/memory.h"

#define SWEEPS 32

struct ordering {
    const struct profile *profile;
    uint32_t *order;
    size_t placed;
    double *flow;          /* for each row */
    uint32_t *waiting_for; /* its callers in the cycle that are not placed; NO_INDEX once it is */
    VECTOR(uint32_t) heap; /* rows that a placed row calls, with the most flow on top */
};

/* Lets each row's time rise to its callers, by their calls. It gathers where it goes round. */
static void measure_flow(struct ordering *ordering)
{
    const struct profile *profile = ordering->profile;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t at = profile->callers_first.count; at-- > 0;) {
            const struct profile_row *row = &profile->rows.items[profile->callers_first.items[at]];
            double flow = row->self;
            for (uint32_t i = 0; i < row->callees.count; i++) {
                const struct profile_edge *edge = &profile->edges.items[row->callees.first + i];
                double weight = profile->rows.items[edge->callee].weight;
                flow += weight > 0 ? ordering->flow[edge->callee] * edge->weight / weight : 0;
            }
            ordering->flow[profile->callers_first.items[at]] = flow;
        }
    }
}

static void heap_push(struct ordering *ordering, uint32_t row)
{
    size_t at = ordering->heap.count;
    VECTOR_PUSH(ordering->heap, row);
    uint32_t *heap = ordering->heap.items;
    for (; at > 0 && ordering->flow[heap[(at - 1) / 2]] < ordering->flow[row]; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = row;
}

static uint32_t heap_pop(struct ordering *ordering)
{
    uint32_t *heap = ordering->heap.items;
    uint32_t top = heap[0];
    size_t count = --ordering->heap.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && ordering->flow[heap[child + 1]] > ordering->flow[heap[child]];
        if (ordering->flow[heap[child]] <= ordering->flow[heap[count]]) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return top;
}

/* Places the row, and then every member whose callers that completes. */
static void place(struct ordering *ordering, uint32_t first)
{
    const struct profile *profile = ordering->profile;
    size_t at = ordering->placed;
    ordering->waiting_for[first] = NO_INDEX;
    ordering->order[ordering->placed++] = first;
    for (; at < ordering->placed; at++) {
        const struct profile_row *row = &profile->rows.items[ordering->order[at]];
        for (uint32_t i = 0; i < row->callees.count; i++) {
            uint32_t callee = profile->edges.items[row->callees.first + i].callee;
            uint32_t *waiting_for = &ordering->waiting_for[callee];
            if (profile->rows.items[callee].cycle != row->cycle || *waiting_for == NO_INDEX) {
                continue;
            }
            if (--*waiting_for > 0) {
                heap_push(ordering, callee);
            } else {
                *waiting_for = NO_INDEX;
                ordering->order[ordering->placed++] = callee;
            }
        }
    }
}

static void order_cycle(struct ordering *ordering, const uint32_t *members, size_t count)
{
    const struct profile *profile = ordering->profile;
    for (size_t i = 0; i < count; i++) {
        const struct profile_row *row = &profile->rows.items[members[i]];
        for (uint32_t j = 0; j < row->callers.count; j++) {
            uint32_t caller = profile_edge_into(profile, members[i], j)->caller;
            ordering->waiting_for[members[i]] += profile->rows.items[caller].cycle == row->cycle;
        }
        if (ordering->waiting_for[members[i]] < row->callers.count) {
            heap_push(ordering, members[i]);
        }
    }
    if (ordering->heap.count == 0) {
        heap_push(ordering, members[0]);
    }
    while (ordering->heap.count > 0) {
        uint32_t row = heap_pop(ordering);
        if (ordering->waiting_for[row] != NO_INDEX) {
            place(ordering, row);
        }
    }
}

uint32_t *order_through_cycles(const struct profile *profile)
{
    size_t count = profile->rows.count;
    struct ordering ordering = {
        .profile = profile,
        .order = memory_allocate(count, sizeof(uint32_t)),
        .flow = memory_allocate(count, sizeof(double)),
        .waiting_for = memory_allocate(count, sizeof(uint32_t)),
    };
    if (profile->cycles.count > 0) {
        measure_flow(&ordering);
    }
    while (ordering.placed < count) {
        const uint32_t *next = &profile->callers_first.items[ordering.placed];
        uint32_t cycle = profile->rows.items[*next].cycle;
        if (cycle != NO_INDEX) {
            order_cycle(&ordering, next, profile->cycles.items[cycle].members.count);
        } else {
            ordering.order[ordering.placed++] = *next;
        }
    }
    free(ordering.flow);
    free(ordering.waiting_for);
    VECTOR_FREE(ordering.heap);
    return ordering.order;
}
