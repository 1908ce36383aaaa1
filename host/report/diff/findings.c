#include "report/diff/findings.h"

#include <math.h>
#include <stdarg.h>

#include "base/memory.h"

#define SAME_LENGTH 1e-3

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

const char *findings_measure(const struct diff *diff)
{
    static const char *const names[] = {"seconds", "instructions", "cycles"};
    return names[diff->measure];
}

static struct short_text amount(const struct diff *diff, double cost)
{
    if (diff->measure == DIFF_SECONDS) {
        return text_time(cost);
    }
    /* A count for each call or second need not be whole. */
    struct short_text result;
    if (fabs(cost) < 100 && cost != round(cost)) {
        snprintf(result.text, sizeof result.text, "%.3g", cost);
    } else {
        snprintf(result.text, sizeof result.text, "%s%.30s", cost < 0 ? "-" : "",
                 text_rounded(fabs(cost)).text);
    }
    return result;
}

static struct short_text signed_amount(const struct diff *diff, double cost)
{
    struct short_text result;
    snprintf(result.text, sizeof result.text, "%s%.30s", cost > 0 ? "+" : "",
             amount(diff, cost).text);
    return result;
}

/* For a sentence, in which a count needs its unit. */
static struct short_text change_text(const struct diff *diff, const struct diff_row *row)
{
    struct short_text result = signed_amount(diff, row->change);
    if (diff->measure != DIFF_SECONDS) {
        snprintf(result.text, sizeof result.text, "%.18s %.12s",
                 signed_amount(diff, row->change).text, findings_measure(diff));
    }
    return result;
}

static struct short_text relative_change(const struct diff *diff, const struct diff_row *row)
{
    struct short_text result = {""};
    if (row->cost[DIFF_OLD] > 0) {
        int decimals = diff->measure == DIFF_SECONDS ? 1 : 3;
        double percent = 100 * row->change / row->cost[DIFF_OLD];
        snprintf(result.text, sizeof result.text, "%+.*f%%", decimals,
                 fabs(percent) < 0.5 * pow(10, -decimals) ? 0 : percent);
    } else if (row->is_new) {
        result = (struct short_text){"new"};
    }
    return result;
}

static void add_runs(struct findings *findings)
{
    const struct diff *diff = findings->diff;
    for (size_t side = 0; side < DIFF_SIDES; side++) {
        const struct profile *profile = diff->profiles[side];
        const struct profile_summary *summary = &profile->summary;
        bool exact = profile_is_exact(profile);
        struct finding *line = add_line(findings, side == DIFF_OLD ? "Old" : "New",
                                        image_facts(profile->image)->path, "%s", "");
        snprintf(line->after, sizeof line->after, ": %s, %s %s", text_time(summary->seconds).text,
                 text_rounded(exact ? (double)summary->work.instructions : summary->samples).text,
                 exact ? "instructions" : "samples");
    }
    static const char *const measures[] = {"time", "instructions", "estimated cycles"};
    static const char *const bases[] = {
        [DIFF_PER_RUN] = "for the whole run, without idle time",
        [DIFF_PER_SECOND] = "in each second of the run, without idle time",
        [DIFF_PER_CALL] = "without idle time, for each call of ",
    };
    add_line(findings, "Basis", diff->basis == DIFF_PER_CALL ? diff->unit : NULL, "%s %s",
             measures[diff->measure], bases[diff->basis]);
}

static void add_total(struct findings *findings)
{
    const struct diff *diff = findings->diff;
    const struct diff_row *total = &diff->total;
    struct finding *line =
        add_line(findings, "Total", NULL, "%s to %s: %s (%s)",
                 amount(diff, total->cost[DIFF_OLD]).text, amount(diff, total->cost[DIFF_NEW]).text,
                 change_text(diff, total).text, relative_change(diff, total).text);
    if (diff->measure == DIFF_SECONDS) {
        snprintf(line->after, sizeof line->after, ", %s the noise of %s",
                 total->time_changed ? "beyond" : "within", text_time(total->noise).text);
    }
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
    if (differing & (CAPTURE_HAS_CALLS | CAPTURE_HAS_TIMING | CAPTURE_EMULATED | CAPTURE_EXACT)) {
        add_line(findings, "Note", NULL,
                 "The runs were profiled in different ways (CALLS, TIMING, --exact or the "
                 "emulator), which "
                 "changes times by itself.");
    }
    if (older->lost_calls > 0 || newer->lost_calls > 0) {
        add_line(findings, "Note", NULL, "Calls were lost, so the counts are lower bounds.");
    }
    if (diff->measure == DIFF_INSTRUCTIONS && older->cycle_model != newer->cycle_model) {
        add_line(findings, "Note", NULL,
                 "The runs were counted for different cores, so their cycles are not compared.");
    }
    double lengths = diff->scales[DIFF_OLD] / diff->scales[DIFF_NEW];
    if (diff->measure != DIFF_SECONDS && diff->basis == DIFF_PER_SECOND &&
        fabs(lengths - 1) > SAME_LENGTH) {
        add_line(findings, "Note", NULL,
                 "The runs differ in length, so start-up and the last pass weigh differently in "
                 "them. Give both the same --duration.");
    }
}

static void add_total_verdict(struct findings *findings, double limit, enum gate_verdict verdict)
{
    const struct diff *diff = findings->diff;
    const struct diff_row *total = &diff->total;
    const struct diff_row *culprit = diff_culprit(diff);
    if (verdict == GATE_CANNOT_TELL) {
        add_line(findings, "Gate", NULL,
                 "cannot tell: the noise of %s is larger than the limit of +%g%%. Run for longer, "
                 "raise the rate, or count with gmonpull --exact",
                 text_time(total->noise).text, limit);
        return;
    }
    if (verdict == GATE_PASSED || culprit == NULL) {
        add_line(findings, "Gate", NULL, "passed; the limit is +%g%%", limit);
        return;
    }
    struct finding *line =
        add_line(findings, "Gate", culprit->name, "failed: %s is above the limit of +%g%%; %s ",
                 total->cost[DIFF_OLD] > 0 ? relative_change(diff, total).text
                                           : change_text(diff, total).text,
                 limit,
                 culprit->time_changed ? "the largest rise is in"
                                       : "no function stands out, but most went to");
    struct short_text relative = relative_change(diff, culprit);
    snprintf(line->after, sizeof line->after, " (%s%s%s)", change_text(diff, culprit).text,
             relative.text[0] != '\0' ? ", " : "", relative.text);
}

static void add_function_verdict(struct findings *findings, const struct gate *gate,
                                 const struct diff_row *figures, enum gate_verdict verdict)
{
    static const char *const words[] = {"passed", "cannot tell", "failed"};
    static const char *const relations[] = {"within", "with more noise than", "above"};
    const struct diff *diff = findings->diff;
    bool longest = gate->kind == GATE_LONGEST_CALL;
    struct finding *line = add_line(findings, "Gate", gate->name, "%s: %s", words[verdict],
                                    longest ? "the longest call of " : "");
    bool counted = diff->measure != DIFF_SECONDS;
    snprintf(line->after, sizeof line->after,
             "%s went from %s to %s%s%.12s (%s), %s the limit of +%g%%",
             longest ? "" : " with its callees", amount(diff, figures->cost[DIFF_OLD]).text,
             amount(diff, figures->cost[DIFF_NEW]).text, counted ? " " : "",
             counted ? findings_measure(diff) : "", relative_change(diff, figures).text,
             relations[verdict], 100 * gate->limit);
}

void findings_build(struct findings *findings, const struct diff *diff,
                    const struct diff_request *request, const struct diff_row *figures)
{
    *findings = (struct findings){diff, request, figures, .headline = "No change"};
    if (diff->total.time_changed) {
        findings->headline = diff->total.change > 0 ? "Slower" : "Faster";
    }
    add_runs(findings);
    add_total(findings);
    add_notes(findings);
    for (size_t i = 0; i < request->gate_count; i++) {
        const struct gate *gate = &request->gates[i];
        enum gate_verdict verdict = gate_judge(gate, &figures[i]);
        if (i == 0 || verdict > findings->verdict) {
            findings->verdict = verdict;
            findings->verdict_line = findings->lines.count;
        }
        if (gate->kind == GATE_TOTAL) {
            add_total_verdict(findings, 100 * gate->limit, verdict);
        } else {
            add_function_verdict(findings, gate, &figures[i], verdict);
        }
    }
    findings->failed = findings->verdict == GATE_FAILED;
}

const struct finding *findings_verdict(const struct findings *findings)
{
    return &findings->lines.items[findings->verdict_line];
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

static struct short_text calls_text(const struct diff *diff, const struct diff_row *row,
                                    enum diff_side side)
{
    double calls = row->calls[side];
    bool counted = row->calls[DIFF_OLD] > 0 || row->calls[DIFF_NEW] > 0;
    struct short_text result = {""};
    if (diff->basis != DIFF_PER_RUN && calls < 1000) {
        snprintf(result.text, sizeof result.text, "%.4g", calls);
    } else {
        result = text_rounded(calls);
    }
    return counted ? result : (struct short_text){""};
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
        bool noisy = diff->measure == DIFF_SECONDS;
        table_add_figure(&table, signed_amount(diff, row->change).text);
        table_add_figure(&table, relative_change(diff, row).text);
        table_add_figure(&table, amount(diff, row->cost[DIFF_OLD]).text);
        table_add_figure(&table, amount(diff, row->cost[DIFF_NEW]).text);
        table_add_figure(&table, noisy ? text_time(row->noise).text : "");
        table_add_figure(&table, calls_text(diff, row, DIFF_OLD).text);
        table_add_figure(&table, calls_text(diff, row, DIFF_NEW).text);
        const char *direction = slower ? "more" : "less";
        table_add_figure(&table, !noisy ? "" : row->time_changed ? direction : "noise");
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
        buffer_printf(out, "%s with no change%s: %s.", shown > 0 ? "Other functions" : "Functions",
                      diff->measure == DIFF_SECONDS ? " beyond noise" : "", text_count(same).text);
    }
}
