/* How often code ran: as a list (-C), and beside the source (-A). */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "os/replace.h"
#include "report/gprof/listing.h"
#include "report/source_text.h"
#include "report/text.h"

#define MARGIN 16
#define ARROW " -> "

/* A function's entry, a basic block, or with -l any other run of a line's code. */
struct tally {
    struct place place;
    uint64_t address;
    uint64_t count;
    uint32_t row;
    bool counted; /* else `count` is that of the code before it */
};

typedef VECTOR(struct tally) tally_list;

struct line_count {
    uint32_t line;
    uint64_t count;
};

struct file_totals {
    VECTOR(struct line_count) counted;
    size_t lines;
    size_t lines_run;
    uint64_t runs;
};

static int compare_addresses(const void *left, const void *right)
{
    const struct tally *a = left;
    const struct tally *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address)
                                    : COMPARE(b->counted, a->counted);
}

/* Code without a place comes last. */
static int compare_places(const void *left, const void *right)
{
    const struct place *a = &((const struct tally *)left)->place;
    const struct place *b = &((const struct tally *)right)->place;
    if (a->file != b->file) {
        return a->path != NULL && b->path != NULL ? strcmp(a->path, b->path)
                                                  : COMPARE(a->file, b->file);
    }
    return a->line != b->line ? COMPARE(a->line, b->line) : compare_addresses(left, right);
}

static void add_blocks(const struct listing *listing, tally_list *tallies)
{
    struct index_map seen = {0};
    VECTOR_FOR_EACH (const struct gmon_block, block, listing->options->input->blocks) {
        uint32_t row = profile_row_at(listing->profile, block->address);
        if (row == NO_INDEX) {
            continue;
        }
        uint32_t index = index_map_intern(&seen, block->address, 0, (uint32_t)tallies->count);
        if (index == tallies->count) {
            VECTOR_PUSH(*tallies,
                        (struct tally){.address = block->address, .row = row, .counted = true});
        }
        tallies->items[index].count += block->count;
    }
    index_map_free(&seen);
}

/* By file and line. */
static tally_list collect_tallies(const struct listing *listing,
                                  const struct symspec_filter *filter)
{
    const struct profile *profile = listing->profile;
    tally_list tallies = {0};
    for (uint32_t i = 0; i < profile->rows.count; i++) {
        const struct profile_row *row = &profile->rows.items[i];
        if (row->kind == PROFILE_FUNCTION) {
            VECTOR_PUSH(tallies, (struct tally){.address = row->address,
                                                .count = row->calls,
                                                .row = i,
                                                .counted = listing_is_entry(listing, row)});
        }
    }
    if (listing->options->by_line) {
        add_blocks(listing, &tallies);
    }
    VECTOR_SORT(tallies, compare_addresses);
    size_t kept = 0;
    uint64_t latest = 0;
    VECTOR_FOR_EACH (struct tally, tally, tallies) {
        const struct profile_row *row = &profile->rows.items[tally->row];
        latest = tally->count = tally->counted ? tally->count : latest;
        tally->place = place_of_row(listing->image, row);
        if (symspec_passes(filter, listing->image, row)) {
            tallies.items[kept++] = *tally;
        }
    }
    tallies.count = kept;
    VECTOR_SORT(tallies, compare_places);
    return tallies;
}

bool counts_put(const struct listing *listing, struct error *error)
{
    const struct gprof_options *options = listing->options;
    if (!gprof_load_places(listing->image, options, error)) {
        return false;
    }
    listing_put_lower_bounds(listing);
    tally_list tallies = collect_tallies(listing, &options->counts);
    VECTOR_FOR_EACH (const struct tally, tally, tallies) {
        if (tally->counted && tally->count >= options->least_count &&
            (tally->count > 0 || options->unused)) {
            text_put(listing->out, tally->place.path != NULL ? tally->place.path : "<unknown>");
            buffer_printf(listing->out, ":%" PRIu32 ": (", tally->place.line);
            text_put(listing->out, listing->profile->rows.items[tally->row].name);
            buffer_printf(listing->out, ":0x%" PRIx64 ") %" PRIu64 " executions\n", tally->address,
                          tally->count);
        }
    }
    VECTOR_FREE(tallies);
    return true;
}

/* Writes the margin of one line, whose tallies are those from `first` up to `end`. */
static void put_margin(const struct listing *listing, struct buffer *out, const struct tally *first,
                       const struct tally *end, struct file_totals *totals)
{
    struct buffer text = {0};
    struct line_count own = {0};
    uint64_t shown = 0;
    bool ran = false;
    for (const struct tally *tally = first; tally < end; tally++) {
        ran |= tally->count > 0;
        if (tally->counted && tally->count > own.count) {
            own = (struct line_count){tally->place.line, tally->count};
        }
        if ((tally->counted || listing->options->all_lines) &&
            (text.size == 0 || tally->count != shown)) {
            shown = tally->count;
            text_put_string(&text, text.size > 0 ? "," : "");
            buffer_printf(&text,
                          shown >= MAX(listing->options->least_count, 1) ? "%" PRIu64 : "#####",
                          shown);
        }
    }
    if (text.size > 0) {
        buffer_printf(out, "%*s" ARROW, MARGIN - (int)strlen(ARROW), (char *)text.data);
    } else {
        text_put_repeated(out, ' ', MARGIN);
    }
    if (own.count > 0) {
        VECTOR_PUSH(totals->counted, own);
    }
    totals->lines += first < end;
    totals->lines_run += ran && text.size > 0;
    totals->runs += own.count;
    buffer_free(&text);
}

static int compare_line_counts(const void *left, const void *right)
{
    const struct line_count *a = left;
    const struct line_count *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->line, b->line);
}

static void put_totals(const struct listing *listing, struct buffer *out,
                       struct file_totals *totals)
{
    uint64_t top_lines = listing->options->top_lines;
    if (top_lines > 0) {
        VECTOR_SORT(totals->counted, compare_line_counts);
        buffer_printf(out, "\n\nTop %" PRIu64 " Lines:\n\n     Line      Count\n\n", top_lines);
        for (size_t i = 0; i < totals->counted.count && i < top_lines; i++) {
            buffer_printf(out, "%9" PRIu32 " %10" PRIu64 "\n", totals->counted.items[i].line,
                          totals->counted.items[i].count);
        }
    }
    double lines = (double)MAX(totals->lines, 1);
    buffer_printf(out,
                  "\nExecution Summary:\n\n"
                  "%9zu   Executable lines in this file\n"
                  "%9zu   Lines executed\n"
                  "%9.2f   Percent of the file executed\n\n"
                  "%9" PRIu64 "   Total number of line executions\n"
                  "%9.2f   Average executions per line\n",
                  totals->lines, totals->lines_run, 100 * (double)totals->lines_run / lines,
                  totals->runs, (double)totals->runs / lines);
}

static void put_file(const struct listing *listing, struct buffer *out,
                     const struct source_text *source, const struct tally *next,
                     const struct tally *end)
{
    struct file_totals totals = {0};
    for (uint32_t line = 1; line <= source->lines.count; line++) {
        while (next < end && next->place.line < line) {
            next++;
        }
        const struct tally *first = next;
        while (next < end && next->place.line == line) {
            next++;
        }
        put_margin(listing, out, first, next, &totals);
        struct source_line text = source_text_line(source, line);
        text_put_source(out, text.text, text.length);
        text_put_string(out, "\n");
    }
    put_totals(listing, out, &totals);
    VECTOR_FREE(totals.counted);
}

/* NAME-ann; files of one name from different folders get NAME-2-ann and so on. */
static bool save_file(const struct listing *listing, uint32_t file, const struct buffer *text,
                      row_list *saved, struct error *error)
{
    const char *name = source_base_name(image_file_path(listing->image, file));
    unsigned rank = 1;
    VECTOR_FOR_EACH (const uint32_t, earlier, *saved) {
        rank += strcmp(source_base_name(image_file_path(listing->image, *earlier)), name) == 0;
    }
    VECTOR_PUSH(*saved, file);
    char *path = rank > 1 ? string_format("%s-%u-ann", name, rank) : string_format("%s-ann", name);
    bool ok = file_replace(path, text->data, text->size, error);
    free(path);
    return ok;
}

static bool annotate_file(const struct listing *listing, struct source_shelf *shelf,
                          const struct tally *first, const struct tally *end, row_list *done,
                          struct error *error)
{
    const struct source_text *source = source_shelf_get(shelf, first->place.file);
    if (!source->found) {
        listing->options->warn("%s: cannot read this source file; try -I FOLDER or --prefix-map",
                               first->place.path);
        return true;
    }
    if (listing->options->separate_files) {
        struct buffer text = {0};
        put_file(listing, &text, source, first, end);
        bool ok = save_file(listing, first->place.file, &text, done, error);
        buffer_free(&text);
        return ok;
    }
    text_put_string(listing->out, done->count > 0 ? "\n\f\n*** File " : "*** File ");
    text_put(listing->out, first->place.path);
    text_put_string(listing->out, ":\n");
    put_file(listing, listing->out, source, first, end);
    VECTOR_PUSH(*done, first->place.file);
    return true;
}

bool annotated_put(const struct listing *listing, struct error *error)
{
    if (listing->profile->summary.calls == 0 && listing->options->input->blocks.count == 0) {
        /* There are no counts to show, but there is time. */
        return source_write(listing->out, listing->profile, listing->report, error);
    }
    if (!listing_require_lines(listing, error) ||
        !gprof_load_places(listing->image, listing->options, error)) {
        return false;
    }
    listing_put_lower_bounds(listing);
    tally_list tallies = collect_tallies(listing, &listing->options->annotated);
    struct source_shelf shelf = {.image = listing->image, .search = listing->report->sources};
    row_list done = {0};
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < tallies.count; first = end) {
        const struct place *place = &tallies.items[first].place;
        bool wanted = listing->options->unused;
        while (end < tallies.count && tallies.items[end].place.file == place->file) {
            wanted |= tallies.items[end++].count > 0;
        }
        if (wanted && place->path != NULL) {
            ok = annotate_file(listing, &shelf, tallies.items + first, tallies.items + end, &done,
                               error);
        }
    }
    VECTOR_FREE(done);
    source_shelf_free(&shelf);
    VECTOR_FREE(tallies);
    return ok;
}
