#include "report/exact.h"

#include "base/memory.h"
#include "report/terminal.h"

void exact_put_duration(struct buffer *text, const struct profile *profile)
{
    buffer_printf(text, "%s on QEMU's clock, at %g ns an instruction",
                  text_time(profile_duration(profile)).text,
                  1e9 / (double)MAX(profile->summary.facts.timer_hz, 1));
}

void exact_put_instructions(struct buffer *text, const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    uint64_t idle = summary->work.instructions - summary->busy_work.instructions;
    buffer_printf(text, "%s instructions, exactly", text_count(summary->work.instructions).text);
    if (idle > 0) {
        buffer_printf(text, "; %s of them only wait", text_count(idle).text);
    }
}

void exact_put_cycles(struct buffer *text, const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    buffer_printf(text,
                  "%s, an estimate for a %s that leaves out wait states, caches and the bus, and "
                  "takes a middle value for a division",
                  text_count(summary->work.cycles).text,
                  capture_cycle_model_name(summary->facts.cycle_model));
}

static struct short_text unless_zero(uint64_t count)
{
    return count > 0 ? text_count(count) : (struct short_text){""};
}

void exact_write_functions(struct buffer *out, const struct profile *profile,
                           const struct report_options *options, size_t most)
{
    static const struct table_column columns[] = {
        {"Instructions", false}, {"Cycles", false},   {"Share", false}, {"Calls", true},
        {"With callees", true},  {"In cycles", true}, {"Time", true},   {"Function", false},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    bool cycles = profile_has_cycles(profile);
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        const struct profile_counts *counts = &profile->counts.items[*index];
        if (table.rows.count == most || (row->events == 0 && counts->own.instructions == 0)) {
            continue;
        }
        enum terminal_style style = row->share >= NOTABLE_SHARE ? STYLE_NOTABLE : STYLE_PLAIN;
        table_add_row(&table, row->name, 0, row->kind == PROFILE_IDLE ? STYLE_FAINT : style);
        table_add_figure(&table, unless_zero(counts->own.instructions).text);
        table_add_figure(&table, unless_zero(cycles ? counts->own.cycles : 0).text);
        table_add_figure(&table, text_percent(row->share).text);
        table_add_figure(&table, unless_zero(row->calls + row->self_calls).text);
        table_add_figure(&table, unless_zero(counts->total.instructions).text);
        table_add_figure(&table, unless_zero(cycles ? counts->total.cycles : 0).text);
        table_add_figure(&table, text_time(row->self).text);
    }
    if (table.rows.count > 0) {
        table_write(out, &table, options);
    }
}

static void add_cycles(struct table *table, const struct profile *profile, double cycles)
{
    table_add_figure(table, profile_has_cycles(profile) ? text_rounded(cycles).text : "");
}

void exact_write_calls(struct buffer *out, const struct profile *profile,
                       const struct report_options *options)
{
    static const struct table_column columns[] = {
        {"Calls", false},     {"Shortest", false},   {"Mean", false},       {"Longest", false},
        {"Min cycles", true}, {"Mean cycles", true}, {"Max cycles", false}, {"Function", false},
    };
    double hz = (double)profile->summary.facts.timing_hz;
    terminal_paragraph(out, options, "", 0,
                       "The instructions of one call, with its callees, and without the handlers "
                       "and tasks that broke into it:");
    text_put_string(out, "\n");
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const struct profile_timing, timing, profile->timings) {
        table_add_row(&table, timing->name, 0, STYLE_PLAIN);
        table_add_figure(&table, text_count(timing->hits).text);
        table_add_figure(&table, text_rounded(timing->minimum * hz).text);
        table_add_figure(&table, text_rounded(timing->mean * hz).text);
        table_add_figure(&table, text_rounded(timing->maximum * hz).text);
        add_cycles(&table, profile, timing->minimum_cycles);
        add_cycles(&table, profile, timing->mean_cycles);
        add_cycles(&table, profile, timing->maximum_cycles);
    }
    table_write(out, &table, options);
}
