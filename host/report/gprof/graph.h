/* The call graph's entries: their order, their numbers, and which of them are printed. */
#ifndef REPORT_GPROF_GRAPH_H
#define REPORT_GPROF_GRAPH_H

#include "report/gprof/listing.h"

/* An entry is a row, or else a cycle: then it is the cycle's index plus the number of rows. */
struct graph {
    const struct listing *listing;
    uint32_t row_count;
    row_list by_name;        /* the rows that have an entry */
    row_list order;          /* entries, longest first */
    uint32_t *numbers;       /* by entry: its place in `order`, from 1 */
    bool *chosen;            /* by entry: whether -q and -Q let it through */
    uint32_t *cycle_numbers; /* by cycle, from 1 */

    /* A label is printed once for each of a row's edges, so it is made only once. */
    struct buffer *label_text;
    struct profile_span *labels; /* by row */
};

struct graph graph_arrange(const struct listing *listing);
void graph_free(struct graph *graph);

/* "[4]", or "(4)" for an entry that is not printed. Returns the length. */
size_t graph_put_number(const struct graph *graph, struct buffer *out, uint32_t entry);

/* "name <cycle 1> [4]" and the end of the line. */
void graph_put_label(const struct graph *graph, uint32_t row);

void graph_put_granularity(const struct listing *listing, double seconds, const char *if_none);
void graph_put(const struct graph *graph);
void graph_put_index(const struct graph *graph);

#endif
