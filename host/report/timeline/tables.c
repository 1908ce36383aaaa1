#include "report/timeline/tables.h"

#include <inttypes.h>

#include "base/memory.h"
#include "report/terminal.h"
#include "report/timeline/masks.h"
#include "report/timeline/words.h"

#define MASK_SITES_SHOWN 5U
#define FUNCTIONS_SHOWN 4U

/* Fills a row for the track, or none. */
typedef void row_writer(struct table *table, const struct history *history,
                        const struct history_track *track);

static void finish_table(const struct history_page *page, const char *title, struct table *table)
{
    if (table->rows.count > 0) {
        text_put_string(page->out, "\n");
        terminal_paragraph(page->out, page->options, "", 0, title);
        text_put_string(page->out, "\n");
        table_write(page->out, table, page->options);
    }
}

static void write_tracks(const struct history_page *page, const char *title,
                         const struct table_column *columns, size_t count, row_writer *write_row)
{
    struct table table = {.columns = columns, .column_count = count};
    VECTOR_FOR_EACH (const uint32_t, index, page->history->ranking) {
        write_row(&table, page->history, &page->history->tracks.items[*index]);
    }
    finish_table(page, title, &table);
}

static void add_time(struct table *table, const struct history *history, bool known, double ticks)
{
    table_add_figure(table, known ? words_duration(history, ticks).text : "");
}

static void add_period(struct table *table, const struct history *history,
                       const struct history_track *track)
{
    add_time(table, history, track->period > 0, track->period);
    add_time(table, history, track->period > 0, track->jitter);
}

static void add_spread(struct table *table, const struct history *history,
                       const struct history_spread *spread)
{
    table_add_figure(table, text_count(spread->count).text);
    add_time(table, history, true, (double)spread->minimum);
    add_time(table, history, true, spread->mean);
    add_time(table, history, true, (double)spread->p99);
    add_time(table, history, true, (double)spread->maximum);
}

void tables_write_busiest(struct buffer *out, const struct profile *profile,
                          const struct report_options *options)
{
    static const struct table_column columns[] = {
        {"Share", false}, {"Time", false}, {"Function", false}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        if (row->kind != PROFILE_IDLE && row->self > 0 && table.rows.count < FUNCTIONS_SHOWN) {
            table_add_row(&table, row->name, 0, STYLE_PLAIN);
            table_add_figure(&table, text_percent(row->share).text);
            table_add_figure(&table, text_time(row->self).text);
        }
    }
    if (table.rows.count > 0) {
        table_write(out, &table, options);
        text_put_string(out, "\n");
    }
}

static void pass_row(struct table *table, const struct history *history,
                     const struct history_track *track)
{
    if (track->passes.count > 0) {
        bool over = track->budget > 0 && track->elapsed.maximum > track->budget;
        table_add_row(table, track->name, 0, over ? STYLE_BAD : STYLE_PLAIN);
        add_spread(table, history, &track->elapsed);
        table_add_figure(table, name_of_track_kind(track->kind));
    }
}

static void period_row(struct table *table, const struct history *history,
                       const struct history_track *track)
{
    if (track->passes.count > 0 && track->period > 0 && !track->profiler) {
        table_add_row(table, track->name, 0, STYLE_PLAIN);
        add_period(table, history, track);
        table_add_figure(table, name_of_track_kind(track->kind));
    }
}

void tables_write_passes(const struct history_page *page)
{
    static const struct table_column columns[] = {
        {"Count", false},   {"Minimum", true}, {"Mean", false}, {"99%", false},
        {"Maximum", false}, {"Kind", false},   {"Name", false},
    };
    const char *title = page->history->turns
                            ? "Elapsed time of a pass (for a task, of one turn on the core):"
                            : "Elapsed time of a pass:";
    write_tracks(page, title, columns, COUNT_OF(columns), pass_row);
    static const struct table_column periods[] = {
        {"Period", false}, {"Jitter", false}, {"Kind", false}, {"Name", false}};
    write_tracks(page, "From one start to the next:", periods, COUNT_OF(periods), period_row);
}

static void own_row(struct table *table, const struct history *history,
                    const struct history_track *track)
{
    if (track->passes.count == 0 || track->kind > HISTORY_FUNCTION) {
        return;
    }
    double sum = 0;
    uint64_t longest = 0;
    VECTOR_FOR_EACH (const struct history_pass, pass, track->passes) {
        sum += (double)pass->running;
        longest = MAX(longest, pass->running);
    }
    table_add_row(table, track->name, 0, STYLE_PLAIN);
    table_add_figure(table, text_count(track->passes.count).text);
    add_time(table, history, true, sum / (double)track->passes.count);
    add_time(table, history, true, (double)longest);
    add_time(table, history, true, track->elapsed.mean);
    add_time(table, history, true, (double)track->elapsed.maximum);
}

void tables_write_own_and_elapsed(const struct history_page *page)
{
    static const struct table_column columns[] = {
        {"Count", true},         {"Own mean", false},        {"Own maximum", false},
        {"Elapsed mean", false}, {"Elapsed maximum", false}, {"Name", false},
    };
    char *whose = page->profile->histories.count > 1
                      ? string_format("core %" PRIu32 "'s", page->history->core)
                      : string_format("the");
    char *title = string_format(
        "One pass in %s timeline, without and with the handlers, other tasks and waits in it:",
        whose);
    write_tracks(page, title, columns, COUNT_OF(columns), own_row);
    free(title);
    free(whose);
}

static void whole_run_row(struct table *table, const struct history *history,
                          const struct history_track *track)
{
    if (track->counted && track->counted_passes > 0) {
        table_add_row(table, track->name, 0, track->counted_over > 0 ? STYLE_BAD : STYLE_PLAIN);
        table_add_figure(table, text_count(track->counted_passes).text);
        add_time(table, history, true, (double)track->counted_longest);
        add_time(table, history, track->budget > 0, (double)track->budget);
        table_add_figure(table, track->budget > 0 ? text_count(track->counted_over).text : "");
        table_add_figure(table, name_of_track_kind(track->kind));
    }
}

void tables_write_whole_run(const struct history_page *page)
{
    static const struct table_column columns[] = {
        {"Count", false}, {"Maximum", false}, {"Budget", false},
        {"Over", false},  {"Kind", false},    {"Name", false},
    };
    if (page->history->loss_count > 0) {
        write_tracks(page, "Over the whole run, as the target counted:", columns, COUNT_OF(columns),
                     whole_run_row);
    }
}

static void latency_row(struct table *table, const struct history *history,
                        const struct history_track *track)
{
    if (track->latency.count > 0) {
        table_add_row(table, track->name, 0, STYLE_PLAIN);
        add_spread(table, history, &track->latency);
        table_add_figure(table, words_moment(history, track->longest_latency_at).text);
    }
}

void tables_write_latencies(const struct history_page *page)
{
    static const struct table_column columns[] = {
        {"Count", false},   {"Minimum", true}, {"Mean", false}, {"99%", false},
        {"Maximum", false}, {"At", true},      {"Task", false},
    };
    write_tracks(page, "From ready to running:", columns, COUNT_OF(columns), latency_row);
}

void tables_write_masks(const struct history_page *page)
{
    static const struct table_column columns[] = {
        {"Longest", false}, {"At", true}, {"Count", true}, {"Where", false}};
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    mask_sites sites = mask_sites_find(page->profile, page->history, MASK_SITES_SHOWN);
    VECTOR_FOR_EACH (const struct mask_site, site, sites) {
        const struct history_mask *mask = site->longest;
        char longest[48];
        snprintf(longest, sizeof longest, "%s%s", mask->masked_at == NO_INDEX ? ">= " : "",
                 words_duration(page->history, (double)(mask->end - mask->start)).text);
        table_add_row(&table, site->where, 0, STYLE_PLAIN);
        table_add_figure(&table, longest);
        table_add_figure(&table, words_moment(page->history, mask->start).text);
        table_add_figure(&table, text_count(site->count).text);
    }
    finish_table(page, "Interrupts masked:", &table);
    mask_sites_free(&sites);
}

static void mark_row(struct table *table, const struct history *history,
                     const struct history_track *track)
{
    if (track->marks.count > 0) {
        table_add_row(table, track->name, 0, STYLE_PLAIN);
        table_add_figure(table, text_count(track->marks.count).text);
        table_add_figure(table, words_moment(history, track->marks.items[0].time).text);
        add_period(table, history, track);
    }
}

static void value_row(struct table *table, const struct history *history,
                      const struct history_track *track)
{
    (void)history;
    if (track->values.count == 0) {
        return;
    }
    int32_t last = track->values.items[track->values.count - 1].value;
    int32_t figures[] = {last, last, last};
    VECTOR_FOR_EACH (const struct history_point, point, track->values) {
        figures[0] = MIN(figures[0], point->value);
        figures[1] = MAX(figures[1], point->value);
    }
    table_add_row(table, track->name, 0, STYLE_PLAIN);
    table_add_figure(table, text_count(track->values.count).text);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        char text[16];
        snprintf(text, sizeof text, "%" PRId32, figures[i]);
        table_add_figure(table, text);
    }
}

void tables_write_points(const struct history_page *page)
{
    static const struct table_column marks[] = {
        {"Count", false}, {"First", false}, {"Period", false}, {"Jitter", false}, {"Name", false}};
    static const struct table_column values[] = {
        {"Count", false}, {"Minimum", false}, {"Maximum", false}, {"Last", false}, {"Name", false}};
    write_tracks(page, "Marks:", marks, COUNT_OF(marks), mark_row);
    write_tracks(page, "Values:", values, COUNT_OF(values), value_row);
}
