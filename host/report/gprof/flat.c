/* The flat profile, in GNU's layout, BSD's and System V's. */
#include <math.h>

#include "base/memory.h"
#include "report/columns.h"
#include "report/gprof/graph.h"
#include "report/text.h"

#define LEAST_SHARE 0.001
#define SHORTEST_SHOWN 0.1
#define LONGEST_SHOWN 1e10
#define GNU_WIDTH 9

struct prefix {
    char letter;
    double scale;
};

/* Of the columns about calls, each with the space before it. */
struct widths {
    int calls;
    int self;
    int total;
};

/* Here time counts in full, however little of it -n and -N leave in the graph. */
static double total_of(const struct listing *listing, const struct profile_row *row)
{
    double part = marks_part(listing->marks, (uint32_t)(row - listing->profile->rows.items));
    return row->self + (part > 0 ? row->children / part : 0);
}

/* As in GNU gprof, the prefix under which the longest call takes between 1 and 1000. That is mostly
 * main's one call, beside which all others read 0.00. So for our own profiles it is then made
 * finer, until the functions that matter show, or the longest call has ten digits. */
static struct prefix choose_prefix(const struct listing *listing)
{
    static const struct prefix prefixes[] = {{'G', 1e-9}, {'M', 1e-6}, {'K', 1e-3}, {' ', 1},
                                             {'m', 1e3},  {'u', 1e6},  {'n', 1e9},  {'p', 1e12}};
    double longest = 0;
    double shortest = INFINITY;
    VECTOR_FOR_EACH (const struct profile_row, row, listing->profile->rows) {
        if (row->calls > 0) {
            longest = fmax(longest, total_of(listing, row) / (double)row->calls);
        }
        if (row->calls > 0 && row->share >= LEAST_SHARE) {
            shortest = fmin(shortest, row->self / (double)row->calls);
        }
    }
    if (longest == 0 || listing->options->traditional) {
        return (struct prefix){'m', 1e3};
    }
    size_t chosen = 0;
    while (chosen + 1 < COUNT_OF(prefixes) && longest * prefixes[chosen].scale < 1) {
        chosen++;
    }
    while (listing->own && chosen + 1 < COUNT_OF(prefixes) &&
           shortest * prefixes[chosen].scale < SHORTEST_SHOWN &&
           longest * prefixes[chosen + 1].scale < LONGEST_SHOWN) {
        chosen++;
    }
    return prefixes[chosen];
}

static int width_for_time(double time)
{
    return 1 + snprintf(NULL, 0, "%.2f", fmin(time, 10 * LONGEST_SHOWN));
}

/* For our own profiles, a column grows until its longest number fits. */
static struct widths choose_widths(const struct listing *listing, struct prefix prefix)
{
    uint64_t calls = 0;
    double self = 0;
    double total = 0;
    VECTOR_FOR_EACH (const struct profile_row, row, listing->profile->rows) {
        if (listing->own && !listing->options->traditional && row->calls > 0) {
            calls = MAX(calls, row->calls);
            self = fmax(self, row->self / (double)row->calls);
            total = fmax(total, total_of(listing, row) / (double)row->calls);
        }
    }
    return (struct widths){MAX(GNU_WIDTH, 1 + (int)column_length(calls)),
                           MAX(GNU_WIDTH, width_for_time(self * prefix.scale)),
                           MAX(GNU_WIDTH, width_for_time(total * prefix.scale))};
}

static void put_heading(const struct listing *listing, struct prefix prefix, struct widths widths)
{
    struct buffer *out = listing->out;
    const struct gprof_options *options = listing->options;
    if (options->traditional) {
        if (!options->brief) {
            buffer_printf(out, "\n\n\nflat profile:\n%s\f\n", flat_explanation);
        }
        graph_put_granularity(listing, listing->profile->summary.firmware_seconds,
                              " no time accumulated");
    } else {
        text_put_string(out, "Flat profile:\n\n");
        if (listing->sample_seconds > 0) {
            buffer_printf(out, "Each sample counts as %g ", listing->sample_seconds);
            text_put(out, listing->unit);
            column_word(out, ".\n");
        }
        if (listing->profile->summary.firmware_seconds == 0) {
            text_put_string(out, " no time accumulated\n\n");
        }
    }
    listing_put_lower_bounds(listing);

    struct buffer unit = {0};
    text_put(&unit, listing->unit);
    char letter = options->input->dimension.letter;
    char per_call[8];
    snprintf(per_call, sizeof per_call, "%c%c/call", prefix.letter,
             letter > ' ' && letter <= '~' ? letter : 's');
    buffer_printf(out, "  %%   cumulative   self  %*s%*s%*s         \n", widths.calls, "",
                  widths.self, "self  ", widths.total + 1, "total  ");
    buffer_printf(out, " time %9.9s  %8.8s%*s%*s%*s  name    \n", (char *)unit.data,
                  (char *)unit.data, widths.calls, listing->lower_bounds ? ">=calls" : "calls",
                  widths.self, per_call, widths.total, per_call);
    buffer_free(&unit);
}

void flat_put(const struct listing *listing, const struct graph *graph)
{
    struct buffer *out = listing->out;
    bool traditional = listing->options->traditional;
    struct prefix prefix = choose_prefix(listing);
    struct widths widths = choose_widths(listing, prefix);
    put_heading(listing, prefix, widths);

    row_list rows = listing_flat_rows(listing);
    double cumulative = 0;
    VECTOR_FOR_EACH (const uint32_t, index, rows) {
        const struct profile_row *row = &listing->profile->rows.items[*index];
        listing_look_ahead(listing, &rows, index);
        listing_drain(listing);
        cumulative += row->self;
        column_percent(out, row->share, traditional ? 1 : 2, traditional ? 5 : 6);
        column_fixed(out, cumulative, listing->decimals, traditional ? 11 : 10);
        column_fixed(out, row->self, listing->decimals, 9);
        if (row->calls > 0) {
            double scale = prefix.scale / (double)row->calls;
            column_count(out, row->calls, (size_t)widths.calls);
            column_fixed(out, row->self * scale, 2, (size_t)widths.self);
            column_fixed(out, total_of(listing, row) * scale, 2, (size_t)widths.total);
        }
        column_blank(out,
                     2 + (size_t)(row->calls > 0 ? 0 : widths.calls + widths.self + widths.total));
        if (traditional) {
            graph_put_label(graph, *index);
        } else {
            listing_put_name(listing, out, *index);
            column_word(out, "\n");
        }
    }
    VECTOR_FREE(rows);
    if (!listing->options->brief && !traditional) {
        text_put_string(out, flat_explanation);
    }
}

bool prof_write(struct buffer *out, const struct profile *profile,
                const struct report_options *options, struct error *error)
{
    (void)error;
    struct listing listing = listing_start(out, profile, options);
    listing_put_preface(&listing);
    listing_put_lower_bounds(&listing);
    buffer_printf(out, " %%Time Seconds Cumsecs %9s   msec/call  Name\n",
                  listing.lower_bounds ? ">=#Calls" : "#Calls");
    row_list rows = listing_flat_rows(&listing);
    double cumulative = 0;
    VECTOR_FOR_EACH (const uint32_t, index, rows) {
        const struct profile_row *row = &profile->rows.items[*index];
        /* prof knows nothing of callers, so a call from the function itself counts like any. */
        uint64_t calls = row->calls + row->self_calls;
        listing_drain(&listing);
        cumulative += row->self;
        column_percent(out, row->share, 1, 6);
        column_fixed(out, row->self, listing.decimals, 8);
        column_fixed(out, cumulative, listing.decimals, 8);
        if (calls > 0) {
            column_count(out, calls, 10);
            column_fixed(out, 1e3 * row->self / (double)calls, 4, 12);
        }
        column_blank(out, calls > 0 ? 2 : 24);
        listing_put_name(&listing, out, *index);
        column_word(out, "\n");
    }
    VECTOR_FREE(rows);
    return true;
}
