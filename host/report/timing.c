#include "report/timing.h"

#include "analysis/profile.h"
#include "base/memory.h"
#include "report/exact.h"
#include "report/summary.h"
#include "report/terminal.h"
#include "report/timeline/timeline.h"

static void write_totals(struct buffer *out, const struct profile *profile, double timed,
                         const struct report_options *options)
{
    static const struct table_column columns[] = {
        {"Func Time", false}, {"%", false},         {"Func+Child Time", false},
        {"%", true},          {"Hit Count", false}, {"Function", false},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const struct profile_timing, timing, profile->timings) {
        double share = timed > 0 ? timing->own / timed : 0;
        table_add_row(&table, timing->name, 0,
                      share >= NOTABLE_SHARE ? STYLE_NOTABLE : STYLE_PLAIN);
        table_add_figure(&table, text_time(timing->own).text);
        table_add_figure(&table, text_percent(share).text);
        table_add_figure(&table, text_time(timing->total).text);
        table_add_figure(&table, text_percent(timed > 0 ? timing->total / timed : 0).text);
        table_add_figure(&table, text_count(timing->hits).text);
    }
    table_write(out, &table, options);
}

static void write_calls(struct buffer *out, const struct profile *profile,
                        const struct report_options *options)
{
    static const struct table_column columns[] = {
        {"Minimum", false},   {"Mean", false},     {"Maximum", false},
        {"Mean ticks", true}, {"Max ticks", true}, {"Function", false},
    };
    double hz = (double)profile->summary.facts.timing_hz;
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const struct profile_timing, timing, profile->timings) {
        table_add_row(&table, timing->name, 0, STYLE_PLAIN);
        table_add_figure(&table, text_time(timing->minimum).text);
        table_add_figure(&table, text_time(timing->mean).text);
        table_add_figure(&table, text_time(timing->maximum).text);
        table_add_figure(&table, text_rounded(timing->mean * hz).text);
        table_add_figure(&table, text_rounded(timing->maximum * hz).text);
    }
    table_write(out, &table, options);
}

bool timing_write(struct buffer *out, const struct profile *profile,
                  const struct report_options *options, struct error *error)
{
    const struct capture_facts *facts = &profile->summary.facts;
    bool has_timing = profile->timings.count > 0 || (facts->features & CAPTURE_HAS_TIMING);
    if (!has_timing && profile->histories.count == 0) {
        return error_set(
            error, "the profile holds no timings; build with bareprof_enable(... TIMING), and "
                   "keep the .capture file beside gmon.out");
    }
    summary_write(out, profile, options);
    if (profile->timings.count == 0) {
        terminal_paragraph(out, options, "", 0,
                           has_timing ? "No timed function or region ran."
                                      : "The firmware was built without TIMING.");
        timeline_write_elapsed(out, profile, options);
        return true;
    }
    if (profile_is_exact(profile)) {
        exact_write_calls(out, profile, options);
        timeline_write_elapsed(out, profile, options);
        return true;
    }
    double timed = 0;
    VECTOR_FOR_EACH (const struct profile_timing, timing, profile->timings) {
        timed += timing->own;
    }
    double hooks = (double)facts->timing_hook_ticks / (double)MAX(facts->timing_hz, 1);
    char *heading = string_format(
        "Timed %s in all, on a %s Hz counter, after taking out %s for the hooks%s:",
        text_time(timed).text, text_count(facts->timing_hz).text, text_time(hooks).text,
        facts->features & CAPTURE_HANDLERS_UNHOOKED ? ", but nothing for handlers that have none"
                                                    : "");
    terminal_paragraph(out, options, "", 0, heading);
    free(heading);
    text_put_string(out, "\n");
    write_totals(out, profile, timed, options);
    text_put_string(out, "\n");
    terminal_paragraph(out, options, "", 0,
                       facts->features & CAPTURE_HANDLERS_UNHOOKED
                           ? "Elapsed time of one call, with its children and with any handler "
                             "that has no hooks:"
                           : "One call, with its children:");
    text_put_string(out, "\n");
    write_calls(out, profile, options);
    timeline_write_elapsed(out, profile, options);
    return true;
}
