#include "analysis/ranking.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

struct rank {
    uint64_t time;
    const struct profile_row *row;
};

static int compare_ties(const void *left, const void *right)
{
    const struct profile_row *a = ((const struct rank *)left)->row;
    const struct profile_row *b = ((const struct rank *)right)->row;
    if (a->calls != b->calls) {
        return COMPARE(b->calls, a->calls);
    }
    int order = a->name == b->name ? 0 : strcmp(a->name, b->name);
    return order != 0 ? order : COMPARE(a, b);
}

void ranking_build(struct profile *profile)
{
    VECTOR(struct rank) ranks = {0};
    VECTOR_RESERVE(ranks, profile->rows.count);
    VECTOR_FOR_EACH (const struct profile_row, row, profile->rows) {
        if (row->events > 0 || row->self_calls > 0 || row->callers.count > 0 ||
            row->callees.count > 0) {
            VECTOR_PUSH(ranks, (struct rank){longest_first(row->self), row});
        }
    }
    VECTOR_SORT_BY_KEY(ranks);
    for (size_t first = 0, end = 0; first < ranks.count; first = end) {
        while (end < ranks.count && ranks.items[end].time == ranks.items[first].time) {
            end++;
        }
        qsort(ranks.items + first, end - first, sizeof *ranks.items, compare_ties);
    }
    VECTOR_RESERVE(profile->ranking, ranks.count);
    VECTOR_FOR_EACH (const struct rank, rank, ranks) {
        VECTOR_PUSH(profile->ranking, (uint32_t)(rank->row - profile->rows.items));
    }
    VECTOR_FREE(ranks);
}
