/* The index by name that ends the call graph. */
#include <string.h>

#include "base/memory.h"
#include "report/columns.h"
#include "report/gprof/graph.h"
#include "report/text.h"

#define COLUMNS 3
#define NUMBER_WIDTH 5
#define TRADITIONAL_NAME_WIDTH 19

static row_list list_entries(const struct graph *graph)
{
    const struct listing *listing = graph->listing;
    row_list entries = {0};
    VECTOR_FOR_EACH (const uint32_t, index, graph->by_name) {
        const struct profile_row *row = &listing->profile->rows.items[*index];
        if (row->calls > 0 || row->self > 0 || listing->options->unused) {
            VECTOR_PUSH(entries, *index);
        }
    }
    size_t cycle_count = listing->profile->cycles.count;
    VECTOR_RESERVE(entries, cycle_count);
    for (uint32_t i = 0; i < cycle_count; i++) {
        entries.items[entries.count + graph->cycle_numbers[i] - 1] = graph->row_count + i;
    }
    entries.count += cycle_count;
    return entries;
}

/* A local function's file, unless its name shows that already. */
static size_t put_local_file(const struct listing *listing, const struct profile_row *row)
{
    const struct gprof_options *options = listing->options;
    if (row->kind != PROFILE_FUNCTION || options->by_line || options->traditional) {
        return 0;
    }
    size_t count;
    const struct image_function *function = &image_functions(listing->image, &count)[row->function];
    if (!(function->flags & IMAGE_FUNCTION_LOCAL)) {
        return 0;
    }
    const char *path = options->full_paths ? place_of_row(listing->image, row).path : NULL;
    path = path != NULL ? path : function->file;
    if (path == NULL || strstr(row->name, path) != NULL) {
        return 0;
    }
    size_t columns = column_word(listing->out, " (");
    columns += text_put(listing->out, listing_path(listing, path));
    return columns + column_word(listing->out, ")");
}

static size_t put_name(const struct graph *graph, uint32_t entry)
{
    const struct listing *listing = graph->listing;
    if (entry >= graph->row_count) {
        size_t columns = column_word(listing->out, "<cycle ");
        columns += column_decimal(listing->out, graph->cycle_numbers[entry - graph->row_count]);
        return columns + column_word(listing->out, ">");
    }
    size_t columns = listing_put_name(listing, listing->out, entry);
    return columns + put_local_file(listing, &listing->profile->rows.items[entry]);
}

static void put_line(const struct graph *graph, const row_list *entries, size_t first, size_t step)
{
    const struct gprof_options *options = graph->listing->options;
    struct buffer *out = graph->listing->out;
    size_t pitch = options->traditional ? NUMBER_WIDTH + TRADITIONAL_NAME_WIDTH
                                        : (size_t)(options->index_width - 1) / COLUMNS;
    size_t used = 0; /* not counting the space on each side of a number */
    for (size_t i = first, start = 0; i < entries->count; i += step, start += pitch) {
        uint32_t entry = entries->items[i];
        used += column_length(graph->numbers[entry]) + strlen("[]");
        size_t padding = start + NUMBER_WIDTH - MIN(used, start + NUMBER_WIDTH);
        text_put_repeated(out, ' ', padding + 1);
        graph_put_number(graph, out, entry);
        column_word(out, " ");
        used += padding + put_name(graph, entry);
    }
    column_word(out, "\n");
}

void graph_put_index(const struct graph *graph)
{
    row_list entries = list_entries(graph);
    size_t lines = (entries.count + COLUMNS - 1) / COLUMNS;
    text_put_string(graph->listing->out, "Index by function name\n\n");
    for (size_t line = 0; line < lines; line++) {
        listing_drain(graph->listing);
        put_line(graph, &entries, line, lines);
    }
    VECTOR_FREE(entries);
}
