#include "report/gprof/listing.h"

#include <math.h>
#include <string.h>

#include "analysis/losses.h"
#include "base/memory.h"
#include "report/columns.h"
#include "report/source_text.h"
#include "report/summary.h"
#include "report/text.h"

#define USUAL_DECIMALS 2
#define THREE_DIGITS 99.5
#define FIVE_DIGITS 9950 /* so that a function with 0.01% of the time shows */

/* Times stay in seconds, which scripts rely on. A short run gets more decimals: enough for the
 * total to reach `steps`, but none finer than a sample. */
static unsigned choose_decimals(double total, double sample, double steps)
{
    unsigned decimals = USUAL_DECIMALS;
    for (double scale = 100; total > 0 && total * scale < steps && sample * scale < 0.95 &&
                             decimals < COLUMN_MOST_DECIMALS;
         decimals++) {
        scale *= 10;
    }
    return decimals;
}

struct listing listing_start(struct buffer *out, const struct profile *profile,
                             const struct report_options *options)
{
    const struct profile_summary *summary = &profile->summary;
    const struct gprof_input *input = options->gprof->input;
    struct listing listing = {.out = out,
                              .profile = profile,
                              .image = profile->image,
                              .report = options,
                              .options = options->gprof,
                              .unit = "seconds"};
    if (input->dimension.name[0] != '\0') {
        listing.unit = input->dimension.name;
    }
    if (summary->rate_hz > 0) {
        listing.sample_seconds = 1 / summary->rate_hz;
    } else if (input->rate > 0) {
        listing.sample_seconds = 1.0 / input->rate;
    } else if (summary->facts.timer_hz > 0) {
        listing.sample_seconds = (double)summary->facts.period / (double)summary->facts.timer_hz;
    }
    listing.own = summary->facts.firmware_id != 0;
    listing.decimals = choose_decimals(summary->firmware_seconds, listing.sample_seconds,
                                       listing.own ? FIVE_DIGITS : THREE_DIGITS);
    listing.lower_bounds = losses_in_calls(&summary->facts);
    return listing;
}

void listing_drain(const struct listing *listing)
{
    report_drain(listing->out, listing->report);
}

static void put_uncertainty(const struct listing *listing)
{
    const struct profile *profile = listing->profile;
    double widest = 0;
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        widest = fmax(widest, fmax(row->share_high - row->share, row->share - row->share_low));
    }
    buffer_printf(listing->out,
                  "The shares below are of %s in %s samples, and good to %.1f points (95%%).\n\n",
                  text_time(profile->summary.firmware_seconds).text,
                  text_count((uint64_t)llround(profile->summary.firmware_events)).text,
                  100 * widest);
}

/* A script that reads another tool's gmon.out expects GNU gprof's first line to come first. */
void listing_put_preface(const struct listing *listing)
{
    if (listing->options->no_summary) {
        return;
    }
    if (listing->own) {
        summary_write(listing->out, listing->profile, listing->report);
    }
    const struct profile_summary *summary = &listing->profile->summary;
    bool is_short = choose_decimals(summary->firmware_seconds, listing->sample_seconds,
                                    THREE_DIGITS) > USUAL_DECIMALS;
    if (is_short && strcmp(listing->unit, "seconds") == 0 &&
        !(summary->facts.features & CAPTURE_EXACT)) {
        put_uncertainty(listing);
    }
}

void listing_put_lower_bounds(const struct listing *listing)
{
    uint64_t lost = listing->profile->summary.facts.lost_calls;
    if (listing->lower_bounds) {
        buffer_printf(listing->out, "Every call count is a lower bound (>=): %s calls were lost.\n",
                      lost > 0 ? text_count(lost).text : "some");
    }
}

const char *listing_path(const struct listing *listing, const char *path)
{
    return listing->options->full_paths ? path : source_base_name(path);
}

size_t listing_put_name(const struct listing *listing, struct buffer *out, uint32_t row)
{
    const struct profile_row *named = &listing->profile->rows.items[row];
    size_t columns = text_put(out, named->name);
    if (!listing->options->by_line && !listing->options->file_names) {
        return columns;
    }
    struct place place =
        listing->options->by_line
            ? (struct place){image_file_path(listing->image, named->file), named->file, named->line}
            : place_of_row(listing->image, named);
    if (place.path == NULL) {
        return columns;
    }
    columns += column_word(out, " (");
    columns += text_put(out, listing_path(listing, place.path));
    columns += column_word(out, ":");
    columns += column_decimal(out, place.line);
    if (listing->options->by_line) {
        columns += column_word(out, " @ ");
        columns += column_hexadecimal(out, named->address);
    }
    return columns + column_word(out, ")");
}

bool listing_is_entry(const struct listing *listing, const struct profile_row *row)
{
    size_t count;
    return !listing->options->by_line || row->kind != PROFILE_FUNCTION ||
           image_functions(listing->image, &count)[row->function].address == row->address;
}

bool listing_require_lines(const struct listing *listing, struct error *error)
{
    const struct image_facts *facts = image_facts(listing->image);
    return image_load_lines(listing->image, error) &&
           (image_file_count(listing->image) > 0 ||
            error_set(error, "%s: %s", facts->path,
                      facts->has_debug_info
                          ? "no source lines could be read from its debug data"
                          : "no source lines are in it; build with -g and do not strip it"));
}

bool gprof_load_places(const struct image *image, const struct gprof_options *options,
                       struct error *error)
{
    return options->by_line ? image_load_lines(image, error) : image_load_inlines(image, error);
}

struct named_row {
    const char *name;
    uint32_t row;
};

static int compare_names(const void *left, const void *right)
{
    const struct named_row *a = left;
    const struct named_row *b = right;
    int order = a->name == b->name ? 0 : strcmp(a->name, b->name);
    return order != 0 ? order : COMPARE(a->row, b->row);
}

void listing_sort_by_name(const struct listing *listing, uint32_t *rows, size_t count)
{
    /* The lines of a function stand together under one name, so each run is sorted as one. */
    const struct profile_row *all = listing->profile->rows.items;
    VECTOR(struct named_row) runs = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || all[rows[i]].name != all[rows[i - 1]].name) {
            VECTOR_PUSH(runs, (struct named_row){all[rows[i]].name, i});
        }
    }
    VECTOR_SORT(runs, compare_names);
    uint32_t *sorted = memory_allocate(count, sizeof *sorted);
    size_t done = 0;
    VECTOR_FOR_EACH (const struct named_row, run, runs) {
        for (size_t i = run->row; i < count && all[rows[i]].name == run->name; i++) {
            sorted[done++] = rows[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        rows[i] = sorted[i];
    }
    free(sorted);
    VECTOR_FREE(runs);
}

row_list listing_flat_rows(const struct listing *listing)
{
    const struct profile *profile = listing->profile;
    const struct symspec_filter *filter = &listing->options->flat;
    row_list rows = {0};
    /* Rows are large, and far quicker to read in their own order than in the ranking's. */
    bool *listed = memory_allocate(profile->rows.count, sizeof *listed);
    for (size_t i = 0; i < profile->rows.count; i++) {
        const struct profile_row *row = &profile->rows.items[i];
        listed[i] =
            (row->self > 0 || row->calls > 0) && symspec_passes(filter, listing->image, row);
    }
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        if (listed[*index]) {
            VECTOR_PUSH(rows, *index);
        }
    }
    free(listed);
    size_t used = rows.count;
    for (uint32_t i = 0; listing->options->unused && i < profile->rows.count; i++) {
        const struct profile_row *row = &profile->rows.items[i];
        if (row->kind == PROFILE_FUNCTION && row->self == 0 && row->calls == 0 &&
            symspec_passes(filter, listing->image, row)) {
            VECTOR_PUSH(rows, i);
        }
    }
    if (rows.count > used) {
        listing_sort_by_name(listing, rows.items + used, rows.count - used);
    }
    return rows;
}
