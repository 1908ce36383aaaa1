#include "report/samples.h"

#include "analysis/profile.h"
#include "base/memory.h"
#include "report/exact.h"
#include "report/summary.h"
#include "report/terminal.h"

static enum terminal_style style_of(const struct profile_row *row)
{
    if (row->kind == PROFILE_IDLE) {
        return STYLE_FAINT;
    }
    return row->share >= NOTABLE_SHARE ? STYLE_NOTABLE : STYLE_PLAIN;
}

static void add_interval(struct table *table, const struct profile_row *row)
{
    char interval[32];
    snprintf(interval, sizeof interval, "%.2f - %5.2f%%", 100 * row->share_low,
             100 * row->share_high);
    table_add_figure(table, interval);
}

bool samples_write(struct buffer *out, const struct profile *profile,
                   const struct report_options *options, struct error *error)
{
    static const struct table_column columns[] = {
        {"Samples", false},      {"Events", true}, {"Share", false},
        {"95% interval", false}, {"Time", true},   {"Function", false},
    };
    (void)error;
    summary_write(out, profile, options);
    if (profile_is_exact(profile)) {
        exact_write_functions(out, profile, options, SIZE_MAX);
        return true;
    }
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        if (row->events > 0) {
            table_add_row(&table, row->name, 0, style_of(row));
            table_add_figure(&table, text_rounded(row->samples).text);
            table_add_figure(&table, text_rounded(row->events).text);
            table_add_figure(&table, text_percent(row->share).text);
            add_interval(&table, row);
            table_add_figure(&table, text_time(row->self).text);
        }
    }
    if (table.rows.count > 0) {
        table_write(out, &table, options);
    }
    return true;
}

static void write_top_line(struct buffer *out, const struct profile *profile, size_t width)
{
    const struct profile_summary *summary = &profile->summary;
    struct buffer line = {0};
    buffer_printf(&line, "%s", text_time(profile_duration(profile)).text);
    if (profile_is_exact(profile)) {
        buffer_printf(&line, ", load %s", text_percent(summary->load.share).text);
    } else {
        buffer_printf(&line, ", %s samples", text_rounded(summary->samples).text);
    }
    if (summary->seconds > 0 && !profile_is_exact(profile)) {
        buffer_printf(&line, ", load %s, overhead %s", text_percent(summary->load.share).text,
                      text_percent(summary->overhead_seconds / summary->seconds).text);
    }
    if (summary->facts.lost_calls > 0) {
        buffer_printf(&line, ", %s calls lost", text_count(summary->facts.lost_calls).text);
    }
    text_put_within(out, (char *)line.data, width);
    text_put_string(out, "\n");
    buffer_free(&line);
}

void samples_write_top(struct buffer *out, const struct profile *profile,
                       const struct report_options *options, size_t lines)
{
    static const struct table_column columns[] = {
        {"Share", false}, {"95% interval", true}, {"Time", false},
        {"Calls", true},  {"Function", false},
    };
    write_top_line(out, profile, options->width);
    if (profile_is_exact(profile)) {
        exact_write_functions(out, profile, options, MAX(lines, 2) - 2);
        return;
    }
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        uint64_t calls = row->calls + row->self_calls;
        if (table.rows.count + 2 < lines && (row->events > 0 || calls > 0)) {
            table_add_row(&table, row->name, 0, style_of(row));
            table_add_figure(&table, text_percent(row->share).text);
            add_interval(&table, row);
            table_add_figure(&table, text_time(row->self).text);
            table_add_figure(&table, calls > 0 ? text_count(calls).text : "");
        }
    }
    if (table.rows.count > 0) {
        table_write(out, &table, options);
    }
}
