#include "report/summary.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/losses.h"
#include "analysis/profile.h"
#include "base/memory.h"
#include "report/exact.h"
#include "report/names.h"
#include "report/terminal.h"

#define LABEL_COLUMNS 10
#define MASKED_ENDS_SHOWN 3
#define LEAST_DIFFERENCE 0.01 /* in a load, for it to be worth a mention */

/* The line that is being put together. */
struct lines {
    struct buffer *out;
    const struct report_options *options;
    struct buffer text;
};

static void end_line(struct lines *lines, const char *label)
{
    terminal_paragraph(lines->out, lines->options, label, LABEL_COLUMNS, (char *)lines->text.data);
    buffer_consume(&lines->text, lines->text.size);
}

double summary_share(const struct profile *profile, double part)
{
    double whole = profile->summary.firmware_seconds;
    return whole > 0 ? part / whole : 0;
}

static void put_part(struct lines *lines, double share, double seconds)
{
    buffer_printf(&lines->text, "%s (%s)", text_percent(share).text, text_time(seconds).text);
}

static void put_load(struct lines *lines, const struct profile *profile,
                     const struct profile_load *load)
{
    const struct profile_row *unsure =
        &profile->rows.items[profile_pseudo_row(profile, PROFILE_IDLE_OR_MASKED)];
    if (unsure->share > LEAST_DIFFERENCE) {
        buffer_printf(&lines->text, "between %.1f%% and %.1f%%", 100 * load->low, 100 * load->high);
    } else if (load->with_profiler == 1) {
        text_put_string(&lines->text, "100%, never idle");
    } else {
        buffer_printf(&lines->text, "%.1f%%", 100 * load->share);
        if (load->low < load->high) {
            buffer_printf(&lines->text, " (%.1f to %.1f%%)", 100 * load->low, 100 * load->high);
        }
    }
    if (load->with_profiler - load->share >= LEAST_DIFFERENCE) {
        buffer_printf(&lines->text, " without the profiler, %.1f%% with it",
                      100 * load->with_profiler);
    }
}

static void write_load(struct lines *lines, const struct profile *profile)
{
    const char *label = "CPU load";
    VECTOR_FOR_EACH (const struct profile_core, core, profile->cores) {
        if (core->seconds > 0) {
            if (profile->cores.count > 1) {
                buffer_printf(&lines->text, "core %" PRIu32 ": ", core->number);
            }
            put_load(lines, profile, &core->load);
            end_line(lines, label);
            label = "";
        }
    }
}

static void write_counting(struct lines *lines, const struct profile *profile)
{
    exact_put_duration(&lines->text, profile);
    end_line(lines, "Duration");
    exact_put_instructions(&lines->text, profile);
    end_line(lines, "Counted");
    if (profile_has_cycles(profile)) {
        exact_put_cycles(&lines->text, profile);
        end_line(lines, "Cycles");
    }
}

static void write_sampling(struct lines *lines, const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    uint64_t features = summary->facts.features;
    if (summary->events == 0) {
        text_put_string(&lines->text, "none");
        end_line(lines, "Samples");
        return;
    }
    buffer_printf(&lines->text, "%s%s", text_time(profile_duration(profile)).text,
                  features & CAPTURE_EMULATED ? ", emulated: time counts instructions, not cycles"
                                              : "");
    end_line(lines, "Duration");

    buffer_printf(&lines->text, "%s", text_rounded(summary->samples).text);
    if (round(summary->events) != round(summary->samples)) {
        buffer_printf(&lines->text, " of %s timer events", text_rounded(summary->events).text);
    }
    buffer_printf(&lines->text, " at %s Hz%s", text_rounded(summary->rate_hz).text,
                  features & CAPTURE_BY_HALTING ? ", by halting the core"
                  : features & CAPTURE_BY_PCSR  ? ", read by the probe"
                                                : "");
    end_line(lines, "Samples");
}

static void write_masked(struct lines *lines, const struct profile *profile)
{
    double seconds = profile->summary.masked_seconds;
    put_part(lines, summary_share(profile, seconds), seconds);
    uint32_t shown[MASKED_ENDS_SHOWN];
    size_t count = 0;
    VECTOR_FOR_EACH (const struct profile_address, end, profile->masked_ends) {
        bool skip = count == MASKED_ENDS_SHOWN || end->row == NO_INDEX;
        for (size_t i = 0; i < count; i++) {
            skip |= shown[i] == end->row;
        }
        if (!skip) {
            buffer_printf(&lines->text, "%s%s", count == 0 ? ", ending in " : ", ",
                          profile->rows.items[end->row].name);
            shown[count++] = end->row;
        }
    }
    end_line(lines, "Masked");
}

static void write_time_apart(struct lines *lines, const struct profile *profile, bool from_runtime)
{
    const struct profile_summary *summary = &profile->summary;
    if (summary->seconds <= 0) {
        return;
    }
    if (from_runtime || summary->overhead_seconds > 0) {
        put_part(lines, summary->overhead_seconds / summary->seconds, summary->overhead_seconds);
        text_put_string(&lines->text, summary->returned_seconds > 0
                                          ? " in the profiler, given back to idle"
                                          : " in the profiler, left out of all other shares");
        end_line(lines, "Overhead");
    }
    if (from_runtime || summary->idle_seconds > 0) {
        put_part(lines, summary_share(profile, summary->idle_seconds), summary->idle_seconds);
        end_line(lines, "Idle");
    }
    if (from_runtime || summary->masked_seconds > 0) {
        write_masked(lines, profile);
    }
}

static void write_graph(struct lines *lines, const struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    if (summary->calls > 0) {
        buffer_printf(&lines->text, "%s%s", losses_in_calls(&summary->facts) ? "at least " : "",
                      text_count(summary->calls).text);
        end_line(lines, "Calls");
    }
    if (summary->measured) {
        buffer_printf(&lines->text, "times measured from stacks, %s of them whole",
                      text_percent(1 - summary_share(profile, summary->cut_seconds)).text);
        end_line(lines, "Graph");
    } else if (summary->calls > 0 && summary->events > 0) {
        text_put_string(&lines->text, "times estimated from call counts");
        end_line(lines, "Graph");
    }
}

static struct buffer *next_loss(struct lines *lines)
{
    text_put_string(&lines->text, lines->text.size > 0 ? "; " : "");
    return &lines->text;
}

static void write_losses(struct lines *lines, const struct capture_facts *facts)
{
    uint64_t untimed = facts->timing_lost_slots + facts->timing_lost_depth;
    if (facts->lost_events > 0) {
        buffer_printf(next_loss(lines), "%s samples never read, and left out of the duration",
                      text_count(facts->lost_events).text);
    }
    if (losses_in_time(facts)) {
        text_put_string(next_loss(lines),
                        "the timer may have wrapped, so masked time is a lower bound");
    }
    if (facts->lost_calls > 0) {
        buffer_printf(next_loss(lines), "%s calls not counted, so counts are lower bounds",
                      text_count(facts->lost_calls).text);
    } else if (losses_in_calls(facts)) {
        text_put_string(next_loss(lines),
                        "the calls just before a reset, so counts are lower bounds");
    }
    if (untimed > 0) {
        buffer_printf(next_loss(lines), "%s calls not timed", text_count(untimed).text);
    }
    if (lines->text.size == 0) {
        text_put_string(&lines->text, "none");
    }
    end_line(lines, "Losses");
}

static void write_filter(struct lines *lines, const struct profile *profile)
{
    text_put_string(&lines->text, "the samples of");
    VECTOR_FOR_EACH (const struct profile_context, context, profile->contexts) {
        if (context->selected) {
            buffer_printf(&lines->text, " %s,", context->name);
        }
    }
    buffer_printf(&lines->text, " %s in all; counts and timings are of the whole run",
                  text_time(profile->summary.firmware_seconds).text);
    end_line(lines, "Showing");
}

static void finish_lines(struct lines *lines, const struct profile *profile)
{
    VECTOR_FOR_EACH (const struct profile_diagnosis, diagnosis, profile->diagnoses) {
        terminal_paragraph(lines->out, lines->options, "Note", LABEL_COLUMNS, diagnosis->text);
    }
    text_put_string(lines->out, "\n");
    buffer_free(&lines->text);
}

static void write_run(struct buffer *out, const struct profile *profile,
                      const struct report_options *options)
{
    const struct capture_facts *facts = &profile->summary.facts;
    struct lines lines = {.out = out, .options = options};

    /* Of other sources we cannot say that nothing was lost or masked. */
    bool from_runtime = facts->sample_table_bytes > 0 || facts->arc_slots > 0;

    write_load(&lines, profile);
    text_put_string(&lines.text, image_facts(profile->image)->path);
    end_line(&lines, "Firmware");
    (profile_is_exact(profile) ? write_counting : write_sampling)(&lines, profile);
    write_time_apart(&lines, profile, from_runtime);
    write_graph(&lines, profile);
    if (from_runtime) {
        write_losses(&lines, facts);
    }
    if (profile->summary.filtered) {
        write_filter(&lines, profile);
    }
    finish_lines(&lines, profile);
}

void summary_write_brief(struct buffer *out, const struct profile *profile,
                         const struct report_options *options)
{
    struct lines lines = {.out = out, .options = options};
    write_load(&lines, profile);
    finish_lines(&lines, profile);
}

static void write_contexts(struct buffer *out, const struct profile *profile,
                           const struct report_options *options)
{
    static const struct table_column columns[] = {
        {"Share", false}, {"Time", false}, {"Idle in it", true},
        {"Events", true}, {"Kind", true},  {"Task or handler", false},
    };
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR_FOR_EACH (const struct profile_context, context, profile->contexts) {
        bool left_out = profile->summary.filtered && !context->selected;
        table_add_row(&table, context->name, 0, left_out ? STYLE_FAINT : STYLE_PLAIN);
        table_add_figure(&table, text_percent(context->share).text);
        table_add_figure(&table, text_time(context->seconds).text);
        table_add_figure(&table,
                         context->idle_seconds > 0 ? text_time(context->idle_seconds).text : "");
        table_add_figure(&table,
                         profile_is_exact(profile) ? "" : text_rounded(context->events).text);
        table_add_figure(&table, name_of_context_kind(context->kind));
    }
    table_write(out, &table, options);
}

void summary_write(struct buffer *out, const struct profile *profile,
                   const struct report_options *options)
{
    write_run(out, profile, options);
    if (profile->contexts.count > 1) {
        write_contexts(out, profile, options);
        text_put_string(out, "\n");
    }
}

bool tasks_write(struct buffer *out, const struct profile *profile,
                 const struct report_options *options, struct error *error)
{
    (void)error;
    write_run(out, profile, options);
    if (profile->contexts.count > 0) {
        write_contexts(out, profile, options);
    }
    return true;
}
