#include "report/gprof/graph.h"

#include <string.h>

#include "base/memory.h"
#include "report/gprof/columns.h"
#include "report/text.h"

struct ranked {
    double total;
    const struct profile_row *row; /* NULL for a cycle */
    uint32_t entry;
    uint32_t cycle_number;
};

/* Among equals, cycles come first, and names with a leading underscore, the library's, last. */
static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    if (a->total != b->total) {
        return COMPARE(b->total, a->total);
    }
    if (a->row == NULL || b->row == NULL) {
        return COMPARE(a->cycle_number, b->cycle_number);
    }
    int order = COMPARE(a->row->name[0] == '_', b->row->name[0] == '_');
    order = order != 0 ? order : COMPARE(b->row->calls, a->row->calls);
    order = order != 0 ? order : strcmp(a->row->name, b->row->name);
    return order != 0 ? order : COMPARE(a->entry, b->entry);
}

static void number_cycles(struct graph *graph)
{
    uint32_t count = 0;
    VECTOR_FOR_EACH (const struct profile_row, row, graph->listing->profile->rows) {
        if (row->cycle != NO_INDEX && graph->cycle_numbers[row->cycle] == 0) {
            graph->cycle_numbers[row->cycle] = ++count;
        }
    }
}

static void number_entries(struct graph *graph)
{
    const struct profile *profile = graph->listing->profile;
    VECTOR(struct ranked) ranked = {0};
    VECTOR_RESERVE(ranked, profile->rows.count + profile->cycles.count);
    for (uint32_t i = 0; i < graph->row_count; i++) {
        const struct profile_row *row = &profile->rows.items[i];
        if (row->kind == PROFILE_FUNCTION || row->self > 0 || row->callees.count > 0) {
            VECTOR_PUSH(ranked, (struct ranked){row->total, row, i, NO_INDEX});
        }
    }
    for (uint32_t i = 0; i < profile->cycles.count; i++) {
        const struct profile_cycle *cycle = &profile->cycles.items[i];
        VECTOR_PUSH(ranked, (struct ranked){cycle->self + cycle->children, NULL,
                                            graph->row_count + i, graph->cycle_numbers[i]});
    }
    VECTOR_SORT(ranked, compare_ranked);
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
    number_entries(&graph);
    choose_entries(&graph);
    return graph;
}

void graph_free(struct graph *graph)
{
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
    buffer_append(out, graph->chosen[entry] ? "[" : "(", 1);
    size_t length = column_digits(out, graph->numbers[entry], 10);
    buffer_append(out, graph->chosen[entry] ? "]" : ")", 1);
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
            text_put_string(text, " <cycle ");
            column_digits(text, graph->cycle_numbers[cycle], 10);
            text_put_string(text, ">");
        }
        text_put_string(text, " ");
        graph_put_number(graph, text, row);
        text_put_string(text, "\n");
        label->count = (uint32_t)text->size - label->first;
    }
    buffer_append(graph->listing->out, text->data + label->first, label->count);
}
