#include "report/diff/findings.h"

#include <math.h>
#include <stdarg.h>

#include "base/memory.h"

static struct finding *add_line(struct findings *findings, const char *label, const char *name,
                                const char *format, ...) PRINTF_LIKE(4);

static struct finding *add_line(struct findings *findings, const char *label, const char *name,
                                const char *format, ...)
{
    struct finding line = {.label = label, .name = name};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.before, sizeof line.before, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(findings->lines, line);
    return &findings->lines.items[findings->lines.count - 1];
}

static struct short_text signed_time(double seconds)
{
    struct short_text result;
    snprintf(result.text, sizeof result.text, "%s%.30s", seconds > 0 ? "+" : "",
             text_time(seconds).text);
    return result;
}

static struct short_text relative_change(const struct diff_row *row)
{
    struct short_text result = {"new"};
    if (row->seconds[DIFF_OLD] > 0) {
        snprintf(result.text, sizeof result.text, "%+.1f%%",
                 100 * row->change / row->seconds[DIFF_OLD]);
    } else if (row->seconds[DIFF_NEW] <= 0) {
        result.text[0] = '\0';
    }
    return result;
}

static void add_runs(struct findings *findings)
{
    const struct diff *diff = findings->diff;
    for (size_t side = 0; side < DIFF_SIDES; side++) {
        const struct profile *profile = diff->profiles[side];
        struct finding *line = add_line(findings, side == DIFF_OLD ? "Old" : "New",
                                        image_facts(profile->image)->path, "%s", "");
        snprintf(line->after, sizeof line->after, ": %.24s, %.28s samples",
                 text_time(profile->summary.seconds).text,
                 text_rounded(profile->summary.samples).text);
    }
    static const char *const bases[] = {
        [DIFF_PER_RUN] = "time for the whole run, without idle time",
        [DIFF_PER_SECOND] = "time in each second of the run, without idle time",
        [DIFF_PER_CALL] = "time without idle time, for each call of ",
    };
    add_line(findings, "Basis", diff->basis == DIFF_PER_CALL ? diff->unit : NULL, "%s",
             bases[diff->basis]);
}

static void add_notes(struct findings *findings)
{
    const struct diff *diff = findings->diff;
    const struct capture_facts *older = &diff->profiles[DIFF_OLD]->summary.facts;
    const struct capture_facts *newer = &diff->profiles[DIFF_NEW]->summary.facts;
    uint64_t differing = older->features ^ newer->features;
    if (diff->headroom < LITTLE_HEADROOM) {
        add_line(
            findings, "Note", NULL,
            "The old run was stopped by the clock and hardly idled, so slower code cannot raise "
            "the total. Name a unit of work with --per FUNCTION.");
    }
    if (differing & CAPTURE_STOPPED) {
        add_line(findings, "Note", NULL,
                 "One run was stopped by the host and the other was not, so they may not have done "
                 "the same work.");
    }
    if (differing & (CAPTURE_HAS_CALLS | CAPTURE_HAS_TIMING | CAPTURE_EMULATED)) {
        add_line(findings, "Note", NULL,
                 "The runs were profiled in different ways (CALLS, TIMING or the emulator), which "
                 "changes times by itself.");
    }
    if (older->lost_calls > 0 || newer->lost_calls > 0) {
        add_line(findings, "Note", NULL, "Calls were lost, so the counts are lower bounds.");
    }
    if (findings->request->gated &&
        diff->total.noise > findings->request->limit * diff->total.seconds[DIFF_OLD]) {
        add_line(findings, "Note", NULL,
                 "The noise is larger than the limit, so only a change beyond the noise fails the "
                 "gate. Run for longer or raise the rate.");
    }
}

static void add_verdict(struct findings *findings)
{
    double limit = 100 * findings->request->limit;
    const struct diff_row *culprit = diff_culprit(findings->diff);
    if (!findings->failed || culprit == NULL) {
        add_line(findings, "Gate", NULL, "passed; the limit is +%g%%", limit);
        return;
    }
    const struct diff_row *total = &findings->diff->total;
    struct finding *line =
        add_line(findings, "Gate", culprit->name, "failed: %s is above the limit of +%g%%; %s ",
                 total->seconds[DIFF_OLD] > 0 ? relative_change(total).text
                                              : signed_time(total->change).text,
                 limit,
                 culprit->time_changed ? "the largest rise is in"
                                       : "no function stands out, but most went to");
    snprintf(line->after, sizeof line->after, " (%s, %s)", signed_time(culprit->change).text,
             relative_change(culprit).text);
}

void findings_build(struct findings *findings, const struct diff *diff,
                    const struct diff_request *request)
{
    const struct diff_row *total = &diff->total;
    *findings = (struct findings){.diff = diff, .request = request, .headline = "No change"};
    findings->failed = request->gated && diff_exceeds(diff, request->limit);
    if (total->time_changed) {
        findings->headline = total->change > 0 ? "Slower" : "Faster";
    }
    add_runs(findings);
    add_line(findings, "Total", NULL, "%s to %s: %s (%s), %s the noise of %s",
             text_time(total->seconds[DIFF_OLD]).text, text_time(total->seconds[DIFF_NEW]).text,
             signed_time(total->change).text, relative_change(total).text,
             total->time_changed ? "beyond" : "within", text_time(total->noise).text);
    add_notes(findings);
    if (request->gated) {
        add_verdict(findings);
    }
}

const struct finding *findings_verdict(const struct findings *findings)
{
    return &findings->lines.items[findings->lines.count - 1];
}

void finding_put(struct buffer *out, const struct finding *finding,
                 void (*put_name)(struct buffer *out, const char *name))
{
    text_put_string(out, finding->before);
    if (finding->name != NULL) {
        put_name(out, finding->name);
    }
    text_put_string(out, finding->after);
}

static struct short_text calls_text(const struct diff *diff, double calls)
{
    struct short_text result = {""};
    if (diff->basis != DIFF_PER_RUN && calls < 1000) {
        snprintf(result.text, sizeof result.text, "%.4g", calls);
    } else {
        result = text_rounded(calls);
    }
    return diff->has_calls ? result : (struct short_text){""};
}

static bool has_changed(const struct diff_row *row)
{
    return row->time_changed || row->calls_changed;
}

struct table findings_table(const struct findings *findings, bool all, size_t most)
{
    static const struct table_column columns[] = {
        {"Change", false},   {"%", false},    {"Old", true},
        {"New", true},       {"Noise", true}, {"Old calls", true},
        {"New calls", true}, {"Time", false}, {"Function", false},
    };
    const struct diff *diff = findings->diff;
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (size_t i = 0; i < MIN(diff->rows.count, most); i++) {
        const struct diff_row *row = &diff->rows.items[i];
        if (!all && !has_changed(row)) {
            break;
        }
        bool slower = row->change > 0;
        enum terminal_style style = slower ? STYLE_BAD : STYLE_GOOD;
        table_add_row(&table, row->name, 0, row->time_changed ? style : STYLE_PLAIN);
        table_add_figure(&table, signed_time(row->change).text);
        table_add_figure(&table, relative_change(row).text);
        table_add_figure(&table, text_time(row->seconds[DIFF_OLD]).text);
        table_add_figure(&table, text_time(row->seconds[DIFF_NEW]).text);
        table_add_figure(&table, text_time(row->noise).text);
        table_add_figure(&table, calls_text(diff, row->calls[DIFF_OLD]).text);
        table_add_figure(&table, calls_text(diff, row->calls[DIFF_NEW]).text);
        table_add_figure(&table, !row->time_changed ? "noise" : slower ? "more" : "less");
    }
    return table;
}

void findings_put_rest(struct buffer *out, const struct findings *findings, size_t shown)
{
    const struct diff *diff = findings->diff;
    size_t changed = 0;
    for (size_t i = shown; i < diff->rows.count; i++) {
        changed += has_changed(&diff->rows.items[i]);
    }
    size_t same = diff->rows.count - shown - changed;
    if (changed > 0) {
        buffer_printf(out, "Smaller changes, not listed: %s.%s", text_count(changed).text,
                      same > 0 ? " " : "");
    }
    if (same > 0) {
        buffer_printf(out, "%s with no change beyond noise: %s.",
                      shown > 0 ? "Other functions" : "Functions", text_count(same).text);
    }
}
