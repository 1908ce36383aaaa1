#include "report/gprof/graph.h"

#include "base/memory.h"
#include "base/sort.h"
#include "report/columns.h"

struct ranked {
    uint64_t key;
    uint32_t entry;
};

static void number_cycles(struct graph *graph)
{
    uint32_t count = 0;
    VECTOR_FOR_EACH (const struct profile_row, row, graph->listing->profile->rows) {
        if (row->cycle != NO_INDEX && graph->cycle_numbers[row->cycle] == 0) {
            graph->cycle_numbers[row->cycle] = ++count;
        }
    }
}

static void list_by_name(struct graph *graph)
{
    for (uint32_t i = 0; i < graph->row_count; i++) {
        const struct profile_row *row = &graph->listing->profile->rows.items[i];
        if (row->kind == PROFILE_FUNCTION || row->self > 0 || row->calls > 0 ||
            row->callees.count > 0) {
            VECTOR_PUSH(graph->by_name, i);
        }
    }
    listing_sort_by_name(graph->listing, graph->by_name.items, graph->by_name.count);
}

static double total_of(const struct graph *graph, uint32_t entry)
{
    const struct profile *profile = graph->listing->profile;
    if (entry < graph->row_count) {
        return profile->rows.items[entry].total;
    }
    const struct profile_cycle *cycle = &profile->cycles.items[entry - graph->row_count];
    return cycle->self + cycle->children;
}

/* By time. Among equals, cycles come first, then rows by calls and by name, and last the library's,
 * whose names start with an underscore. The sorts are stable, so the least key goes first. */
static void number_entries(struct graph *graph)
{
    const struct profile *profile = graph->listing->profile;
    VECTOR(struct ranked) ranked = {0};
    VECTOR_RESERVE(ranked, profile->cycles.count + graph->by_name.count);
    for (uint32_t i = 0; i < profile->cycles.count; i++) {
        ranked.items[graph->cycle_numbers[i] - 1] = (struct ranked){0, graph->row_count + i};
    }
    ranked.count = profile->cycles.count;
    VECTOR_FOR_EACH (const uint32_t, index, graph->by_name) {
        const struct profile_row *row = &profile->rows.items[*index];
        uint64_t library = (uint64_t)(row->name[0] == '_') << 63;
        ranked.items[ranked.count++] =
            (struct ranked){library | (INT64_MAX - MIN(row->calls, INT64_MAX)), *index};
    }
    sort_by_key(ranked.items + profile->cycles.count, graph->by_name.count, sizeof *ranked.items);
    VECTOR_FOR_EACH (struct ranked, item, ranked) {
        item->key = longest_first(total_of(graph, item->entry));
    }
    VECTOR_SORT_BY_KEY(ranked);
    VECTOR_FOR_EACH (const struct ranked, item, ranked) {
        VECTOR_PUSH(graph->order, item->entry);
        graph->numbers[item->entry] = (uint32_t)graph->order.count;
    }
    VECTOR_FREE(ranked);
}

/* -q chooses a function and all that it calls, up to a function that -Q names. */
static void choose_descendants(struct graph *graph)
{
    const struct listing *listing = graph->listing;
    const struct profile *profile = listing->profile;
    const struct symspec_filter *filter = &listing->options->graph;
    row_list pending = {0};
    for (uint32_t i = 0; i < graph->row_count; i++) {
        if (symspec_any_matches(&filter->only, listing->image, &profile->rows.items[i])) {
            graph->chosen[i] = true;
            VECTOR_PUSH(pending, i);
        }
    }
    while (pending.count > 0) {
        struct profile_span callees = profile->rows.items[pending.items[--pending.count]].callees;
        for (uint32_t i = callees.first; i < callees.first + callees.count; i++) {
            uint32_t callee = profile->edges.items[i].callee;
            if (!graph->chosen[callee] && !symspec_any_matches(&filter->except, listing->image,
                                                               &profile->rows.items[callee])) {
                graph->chosen[callee] = true;
                VECTOR_PUSH(pending, callee);
            }
        }
    }
    VECTOR_FREE(pending);
}

static void choose_entries(struct graph *graph)
{
    const struct listing *listing = graph->listing;
    const struct symspec_filter *filter = &listing->options->graph;
    if (filter->only.count > 0) {
        choose_descendants(graph);
    }
    for (uint32_t i = 0; i < graph->row_count; i++) {
        const struct profile_row *row = &listing->profile->rows.items[i];
        if (filter->only.count == 0) {
            graph->chosen[i] = symspec_passes(filter, listing->image, row);
        }
        if (row->cycle != NO_INDEX) {
            graph->chosen[graph->row_count + row->cycle] |= graph->chosen[i];
        }
    }
}

struct graph graph_arrange(const struct listing *listing)
{
    const struct profile *profile = listing->profile;
    size_t entry_count = profile->rows.count + profile->cycles.count;
    struct graph graph = {.listing = listing, .row_count = (uint32_t)profile->rows.count};
    graph.numbers = memory_allocate(entry_count, sizeof *graph.numbers);
    graph.chosen = memory_allocate(entry_count, sizeof *graph.chosen);
    graph.cycle_numbers = memory_allocate(profile->cycles.count, sizeof *graph.cycle_numbers);
    graph.label_text = memory_allocate(1, sizeof *graph.label_text);
    graph.labels = memory_allocate(profile->rows.count, sizeof *graph.labels);
    number_cycles(&graph);
    list_by_name(&graph);
    number_entries(&graph);
    choose_entries(&graph);
    return graph;
}

void graph_free(struct graph *graph)
{
    VECTOR_FREE(graph->by_name);
    VECTOR_FREE(graph->order);
    free(graph->numbers);
    free(graph->chosen);
    free(graph->cycle_numbers);
    buffer_free(graph->label_text);
    free(graph->label_text);
    free(graph->labels);
}

size_t graph_put_number(const struct graph *graph, struct buffer *out, uint32_t entry)
{
    column_bytes(out, graph->chosen[entry] ? "[" : "(", 1);
    size_t length = column_decimal(out, graph->numbers[entry]);
    column_bytes(out, graph->chosen[entry] ? "]" : ")", 1);
    return length + 2;
}

void graph_put_label(const struct graph *graph, uint32_t row)
{
    struct buffer *text = graph->label_text;
    struct profile_span *label = &graph->labels[row];
    if (label->count == 0) {
        uint32_t cycle = graph->listing->profile->rows.items[row].cycle;
        label->first = (uint32_t)text->size;
        listing_put_name(graph->listing, text, row);
        if (cycle != NO_INDEX) {
            column_word(text, " <cycle ");
            column_decimal(text, graph->cycle_numbers[cycle]);
            column_word(text, ">");
        }
        column_word(text, " ");
        graph_put_number(graph, text, row);
        column_word(text, "\n");
        label->count = (uint32_t)text->size - label->first;
    }
    column_bytes(graph->listing->out, text->data + label->first, label->count);
}
