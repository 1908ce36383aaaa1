/* The call graph as text. */
#include <inttypes.h>

#include "base/memory.h"
#include "report/columns.h"
#include "report/gprof/graph.h"
#include "report/text.h"

#define RULE "-----------------------------------------------\n"
#define NUMBER_WIDTH 6
#define SHARE_WIDTH 6
#define TIME_WIDTH 8
#define COUNT_WIDTH 8
#define SHORT_LIST 24

/* A caller, a callee, or a member of a cycle. Their order is that of the fields. */
struct relative {
    enum {
        RELATIVE_ITSELF,
        RELATIVE_IN_CYCLE,
        RELATIVE_TIMED,
    } kind;
    double self;
    double children;
    uint64_t calls;
    uint32_t tie; /* leaves equal lines in the order of their addresses */
    uint32_t row;
};

struct table {
    const struct graph *graph;
    const struct profile *profile;
    struct buffer *out;
    unsigned decimals;
    size_t children_width;
    VECTOR(struct relative) relatives;
};

static inline int compare_relatives(const void *left, const void *right)
{
    const struct relative *a = left;
    const struct relative *b = right;
    int order = COMPARE(a->kind, b->kind);
    order = order != 0 ? order : COMPARE(a->self + a->children, b->self + b->children);
    order = order != 0 ? order : COMPARE(a->calls, b->calls);
    return order != 0 ? order : COMPARE(a->tie, b->tie);
}

/* Most lists are so short that a call to qsort would cost more than the sorting. */
static void sort_relatives(struct table *table)
{
    struct relative *items = table->relatives.items;
    if (table->relatives.count > SHORT_LIST) {
        VECTOR_SORT(table->relatives, compare_relatives);
        return;
    }
    for (size_t next = 1; next < table->relatives.count; next++) {
        struct relative item = items[next];
        size_t place = next;
        for (; place > 0 && compare_relatives(&items[place - 1], &item) > 0; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

static void put_times(const struct table *table, double self, double children)
{
    column_fixed(table->out, self, table->decimals, TIME_WIDTH);
    column_fixed(table->out, children, table->decimals, table->children_width);
}

/* "12+3", "12", or nothing. */
static void put_calls(const struct table *table, uint64_t calls, uint64_t recursive, bool always)
{
    if (always || calls > 0 || recursive > 0) {
        column_count(table->out, calls, COUNT_WIDTH);
    } else {
        column_blank(table->out, COUNT_WIDTH);
    }
    if (recursive > 0) {
        column_suffix(table->out, '+', recursive, COUNT_WIDTH);
    } else {
        column_blank(table->out, COUNT_WIDTH);
    }
}

/* The calls among which a callee's time is shared. */
static uint64_t calls_from_outside(const struct table *table, uint32_t callee)
{
    const struct profile_row *row = &table->profile->rows.items[callee];
    return row->cycle != NO_INDEX && !table->profile->summary.measured
               ? table->profile->cycles.items[row->cycle].calls
               : row->calls;
}

static void put_relative(const struct table *table, const struct relative *relative,
                         uint32_t callee)
{
    if (relative->kind == RELATIVE_TIMED) {
        column_blank(table->out, NUMBER_WIDTH + SHARE_WIDTH);
        put_times(table, relative->self, relative->children);
        column_count(table->out, relative->calls, COUNT_WIDTH);
        column_suffix(table->out, '/', calls_from_outside(table, callee), COUNT_WIDTH);
    } else {
        column_blank(table->out, NUMBER_WIDTH + SHARE_WIDTH + TIME_WIDTH + table->children_width);
        put_calls(table, relative->calls, 0, true);
    }
    column_blank(table->out, 5);
    graph_put_label(table->graph, relative->row);
}

/* Leaves a row's callers or callees in `relatives`, the least first. */
static void gather_relatives(struct table *table, uint32_t index, bool callers)
{
    const struct profile *profile = table->profile;
    const struct profile_row *row = &profile->rows.items[index];
    struct profile_span span = callers ? row->callers : row->callees;
    table->relatives.count = 0;
    VECTOR_RESERVE(table->relatives, span.count + 1);
    if (row->self_calls > 0) {
        VECTOR_PUSH(table->relatives,
                    (struct relative){RELATIVE_ITSELF, 0, 0, row->self_calls, 0, index});
    }
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        const struct profile_edge *edge =
            &profile->edges.items[callers ? profile->edges_by_callee.items[i] : i];
        uint32_t other = callers ? edge->caller : edge->callee;
        bool inside = !profile->summary.measured && row->cycle != NO_INDEX &&
                      profile->rows.items[other].cycle == row->cycle;
        table->relatives.items[table->relatives.count++] =
            (struct relative){inside ? RELATIVE_IN_CYCLE : RELATIVE_TIMED,
                              edge->self,
                              edge->children,
                              edge->calls,
                              callers ? other : ~other,
                              other};
    }
    sort_relatives(table);
}

static void put_entry_start(const struct table *table, uint32_t entry, double self, double children)
{
    double whole = table->graph->listing->marks->seconds;
    size_t length = graph_put_number(table->graph, table->out, entry);
    column_blank(table->out, NUMBER_WIDTH - MIN(length, NUMBER_WIDTH));
    column_fixed(table->out, whole > 0 ? 100 * (self + children) / whole : 0, 1,
                 SHARE_WIDTH - MIN(MAX(length, NUMBER_WIDTH) - NUMBER_WIDTH, SHARE_WIDTH));
    put_times(table, self, children);
}

static double counted_self(const struct table *table, uint32_t row)
{
    return table->profile->rows.items[row].self * marks_part(table->graph->listing->marks, row);
}

static void put_function(struct table *table, uint32_t index)
{
    const struct profile_row *row = &table->profile->rows.items[index];
    gather_relatives(table, index, true);
    if (table->relatives.count == 0) {
        column_blank(table->out, 41 + table->children_width);
        text_put_string(table->out, "<spontaneous>\n");
    }
    VECTOR_FOR_EACH (const struct relative, caller, table->relatives) {
        put_relative(table, caller, index);
    }

    put_entry_start(table, index, counted_self(table, index), row->children);
    put_calls(table, row->calls, row->self_calls, false);
    column_word(table->out, " ");
    graph_put_label(table->graph, index);

    gather_relatives(table, index, false);
    for (size_t i = table->relatives.count; i-- > 0;) {
        put_relative(table, &table->relatives.items[i], table->relatives.items[i].row);
    }
}

static void put_cycle(struct table *table, uint32_t entry)
{
    const struct profile *profile = table->profile;
    uint32_t index = entry - table->graph->row_count;
    const struct profile_cycle *cycle = &profile->cycles.items[index];
    put_entry_start(table, entry, cycle->self, cycle->children);
    put_calls(table, cycle->calls, cycle->inner_calls, true);
    buffer_printf(table->out, " <cycle %" PRIu32 " as a whole> [%" PRIu32 "]\n",
                  table->graph->cycle_numbers[index], table->graph->numbers[entry]);

    table->relatives.count = 0;
    for (uint32_t i = 0; i < cycle->members.count; i++) {
        uint32_t member = profile->cycle_members.items[cycle->members.first + i];
        const struct profile_row *row = &profile->rows.items[member];
        VECTOR_PUSH(table->relatives,
                    (struct relative){RELATIVE_TIMED, counted_self(table, member), row->children,
                                      row->calls + row->self_calls, ~member, member});
    }
    sort_relatives(table);
    for (size_t i = table->relatives.count; i-- > 0;) {
        const struct relative *member = &table->relatives.items[i];
        const struct profile_row *row = &profile->rows.items[member->row];
        column_blank(table->out, NUMBER_WIDTH + SHARE_WIDTH);
        put_times(table, member->self, member->children);
        put_calls(table, row->calls, row->self_calls, true);
        column_blank(table->out, 5);
        graph_put_label(table->graph, member->row);
    }
}

void graph_put_granularity(const struct listing *listing, double seconds, const char *if_none)
{
    struct buffer *out = listing->out;
    buffer_printf(out, "\ngranularity: each sample hit covers %" PRIu64 " byte(s)",
                  listing->options->input->bin_bytes);
    if (seconds > 0) {
        buffer_printf(out, " for %.2f%% of %.*f ", 100 * listing->sample_seconds / seconds,
                      (int)listing->decimals, seconds);
        text_put(out, listing->unit);
    } else {
        text_put_string(out, if_none);
    }
    column_word(out, "\n\n");
}

static void put_method(const struct listing *listing)
{
    const struct profile_summary *summary = &listing->profile->summary;
    if (listing->own) {
        text_put_string(listing->out,
                        summary->measured
                            ? "Times are measured, from sampled stacks.\n"
                            : "Times are propagated: shared among callers by call counts.\n");
        if (summary->measured && summary->calls == 0) {
            text_put_string(listing->out, "Calls were not counted, and show as 0.\n");
        }
        if (summary->uncounted_seconds > 0) {
            text_put_string(listing->out,
                            "Calls of code that has no hooks are inferred, and show as 0.\n");
        }
        listing_put_lower_bounds(listing);
        column_word(listing->out, "\n");
    }
}

static void put_heading(const struct listing *listing)
{
    struct buffer *out = listing->out;
    const struct gprof_options *options = listing->options;
    if (!options->traditional) {
        text_put_string(out, options->brief ? "\t\t\tCall graph\n\n"
                                            : "\t\t     Call graph (explanation follows)\n\n");
    } else if (!options->brief) {
        buffer_printf(out, "\n\n\ncall graph profile:\n%s\f\n", graph_explanation);
    }
    graph_put_granularity(listing, listing->marks->seconds, " no time propagated");
    put_method(listing);
    if (options->traditional) {
        text_put_string(out, "                                  called/total       parents \n"
                             "index  %time    self descendents  called+self    name    \tindex\n"
                             "                                  called/total       children\n\n");
    } else {
        text_put_string(out, "index % time    self  children    called     name\n");
    }
}

static bool has_entry(const struct graph *graph, uint32_t entry)
{
    const struct listing *listing = graph->listing;
    if (entry >= graph->row_count) {
        return graph->chosen[entry] && !listing->options->by_line;
    }
    const struct profile_row *row = &listing->profile->rows.items[entry];
    bool used = row->calls > 0 || row->self_calls > 0 || row->total > 0 ||
                (listing->own && (row->callers.count > 0 || row->callees.count > 0));
    return graph->chosen[entry] && (used || listing->options->unused) &&
           listing_is_entry(listing, row);
}

void graph_put(const struct graph *graph)
{
    const struct listing *listing = graph->listing;
    bool traditional = listing->options->traditional;
    struct table table = {graph, listing->profile, listing->out, listing->decimals,
                          .children_width = traditional ? 12 : TIME_WIDTH};
    put_heading(listing);
    VECTOR_FOR_EACH (const uint32_t, entry, graph->order) {
        listing_look_ahead(listing, &graph->order, entry);
        if (has_entry(graph, *entry)) {
            listing_drain(listing);
            (*entry < graph->row_count ? put_function : put_cycle)(&table, *entry);
            text_put_string(table.out, traditional ? "\n" RULE "\n" : RULE);
        }
    }
    VECTOR_FREE(table.relatives);
    if (!listing->options->brief && !traditional) {
        /* Readers of the table take the form feed for its end. */
        buffer_printf(table.out, "\f%s", graph_explanation);
    }
}
