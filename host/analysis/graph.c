#include "analysis/graph.h"

#include "base/memory.h"
#include "base/sort.h"

static void merge_links(struct builder *builder)
{
    struct profile *profile = builder->profile;
    VECTOR_SORT_BY_KEY(builder->links);
    VECTOR_RESERVE(profile->edges, builder->links.count);
    for (size_t i = 0; i < builder->links.count; i++) {
        const struct link *link = &builder->links.items[i];
        uint32_t caller = (uint32_t)(link->rows >> 32);
        uint32_t callee = (uint32_t)link->rows;
        struct profile_row *rows = profile->rows.items;
        if (caller == callee) {
            rows[callee].self_calls += link->calls;
            continue;
        }
        if (i == 0 || link[-1].rows != link->rows) {
            VECTOR_PUSH(profile->edges, (struct profile_edge){.caller = caller, .callee = callee});
            rows[caller].callees.count++;
            rows[callee].callers.count++;
        }
        struct profile_edge *edge = &profile->edges.items[profile->edges.count - 1];
        edge->calls += link->calls;
        edge->self += link->self;
        edge->children += link->children;
        edge->weight += (double)link->calls + link->guess;
        rows[callee].calls += link->calls;
        rows[callee].weight += (double)link->calls + link->guess;
    }
    VECTOR_FREE(builder->links);
}

static void index_edges(struct profile *profile)
{
    uint32_t callees = 0;
    uint32_t callers = 0;
    VECTOR_FOR_EACH (struct profile_row, row, profile->rows) {
        row->callees.first = callees;
        callees += row->callees.count;
        row->callers.first = callers;
        callers += row->callers.count;
        row->callers.count = 0;
    }
    VECTOR_RESERVE(profile->edges_by_callee, profile->edges.count);
    profile->edges_by_callee.count = profile->edges.count;
    for (uint32_t i = 0; i < profile->edges.count; i++) {
        struct profile_span *span = &profile->rows.items[profile->edges.items[i].callee].callers;
        profile->edges_by_callee.items[span->first + span->count++] = i;
    }
}

/* Tarjan's algorithm for strongly connected components, with its stacks on the heap. */
struct visit {
    uint32_t number; /* 0 until visited; NO_INDEX once in a component */
    uint32_t lowest; /* the lowest number that can be reached from it */
    uint32_t edges_done;
    uint32_t came_from;
};

struct search {
    struct profile *profile;
    struct visit *visits;
    uint32_t visited;
    VECTOR(uint32_t) waiting;
    size_t unplaced; /* callers_first fills from its end */
};

static void take_component(struct search *search, uint32_t root)
{
    struct profile *profile = search->profile;
    size_t end = search->unplaced;
    uint32_t row;
    do {
        row = search->waiting.items[--search->waiting.count];
        search->visits[row].number = NO_INDEX;
        profile->callers_first.items[--search->unplaced] = row;
    } while (row != root);

    uint32_t size = (uint32_t)(end - search->unplaced);
    if (size > 1) {
        struct profile_span members = {(uint32_t)profile->cycle_members.count, size};
        for (size_t i = search->unplaced; i < end; i++) {
            row = profile->callers_first.items[i];
            profile->rows.items[row].cycle = (uint32_t)profile->cycles.count;
            VECTOR_PUSH(profile->cycle_members, row);
        }
        VECTOR_PUSH(profile->cycles, (struct profile_cycle){.members = members});
    }
}

static void search_from(struct search *search, uint32_t row)
{
    const struct profile *profile = search->profile;
    search->visits[row].came_from = NO_INDEX;
    while (row != NO_INDEX) {
        struct visit *visit = &search->visits[row];
        if (visit->number == 0) {
            visit->number = visit->lowest = ++search->visited;
            VECTOR_PUSH(search->waiting, row);
        }
        struct profile_span callees = profile->rows.items[row].callees;
        if (visit->edges_done < callees.count) {
            uint32_t callee = profile->edges.items[callees.first + visit->edges_done++].callee;
            if (search->visits[callee].number == 0) {
                search->visits[callee].came_from = row;
                row = callee;
            } else {
                visit->lowest = MIN(visit->lowest, search->visits[callee].number);
            }
            continue;
        }
        if (visit->lowest == visit->number) {
            take_component(search, row);
        }
        row = visit->came_from;
        if (row != NO_INDEX) {
            search->visits[row].lowest = MIN(search->visits[row].lowest, visit->lowest);
        }
    }
}

/* The times that this sums are the measured ones; propagated ones come later. */
static void sum_cycles(struct profile *profile)
{
    VECTOR_FOR_EACH (const struct profile_edge, edge, profile->edges) {
        uint32_t from = profile->rows.items[edge->caller].cycle;
        uint32_t to = profile->rows.items[edge->callee].cycle;
        if (to != NO_INDEX && from == to) {
            profile->cycles.items[to].inner_calls += edge->calls;
        } else if (to != NO_INDEX) {
            profile->cycles.items[to].calls += edge->calls;
            profile->cycles.items[to].weight += edge->weight;
        }
        if (from != NO_INDEX && from != to) {
            profile->cycles.items[from].children += edge->self + edge->children;
        }
    }
    VECTOR_FOR_EACH (const uint32_t, member, profile->cycle_members) {
        const struct profile_row *row = &profile->rows.items[*member];
        profile->cycles.items[row->cycle].self += row->self;
    }
}

void graph_build(struct builder *builder)
{
    struct profile *profile = builder->profile;
    merge_links(builder);
    index_edges(profile);

    size_t count = profile->rows.count;
    struct search search = {
        .profile = profile,
        .visits = memory_allocate(count, sizeof(struct visit)),
        .unplaced = count,
    };
    VECTOR_RESERVE(profile->callers_first, count);
    profile->callers_first.count = count;
    for (uint32_t row = 0; row < count; row++) {
        if (search.visits[row].number == 0) {
            search_from(&search, row);
        }
    }
    free(search.visits);
    VECTOR_FREE(search.waiting);

    if (profile->cycles.count > 0) {
        sum_cycles(profile);
    }
}
