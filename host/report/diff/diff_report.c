#include "report/diff/diff_report.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "report/diff/findings.h"
#include "report/json.h"

#define LABEL_COLUMNS 7
#define MARKDOWN_ROWS 50 /* it must fit a comment on a pull request */

static void write_text(struct buffer *out, const struct findings *findings,
                       const struct report_options *options)
{
    struct buffer text = {0};
    VECTOR_FOR_EACH (const struct finding, line, findings->lines) {
        finding_put(&text, line, text_put_string);
        terminal_paragraph(out, options, line->label, LABEL_COLUMNS, (char *)text.data);
        buffer_consume(&text, text.size);
    }
    struct table table = findings_table(findings, false, SIZE_MAX);
    findings_put_rest(&text, findings, table.rows.count);
    if (table.rows.count > 0) {
        text_put_string(out, "\n");
        table_write(out, &table, options);
    }
    if (text.size > 0) {
        text_put_string(out, "\n");
        terminal_paragraph(out, options, "", 0, (char *)text.data);
    }
    buffer_free(&text);
}

/* In a code span, where the sites that show Markdown make no links, mentions or emoji. Only a
 * table's bar and the span's own quote mean something there. */
static void put_markdown_name(struct buffer *out, const char *name)
{
    static const char *const replacements[] = {"\\x7c", "\\x60"};
    text_put_string(out, "`");
    text_put_escaped(out, *name != '\0' ? name : " ", "|`", replacements);
    text_put_string(out, "`");
}

static void write_markdown(struct buffer *out, const struct findings *findings,
                           const struct report_options *options)
{
    static const struct table_markup markup = {
        .row_start = "| ",
        .between = " | ",
        .row_end = " |\n",
        .put_name = put_markdown_name,
    };
    (void)options;
    buffer_printf(out, "### %s\n\n", findings->headline);
    VECTOR_FOR_EACH (const struct finding, line, findings->lines) {
        buffer_printf(out, "- **%s:** ", line->label);
        finding_put(out, line, put_markdown_name);
        text_put_string(out, "\n");
    }
    text_put_string(out, "\n");
    struct table table = findings_table(findings, false, MARKDOWN_ROWS);
    size_t shown = table.rows.count;
    if (shown > 0) {
        size_t figures = table_put_headings(out, &table, &markup);
        text_put_string(out, "|:--|");
        for (size_t i = 0; i < figures; i++) {
            text_put_string(out, "--:|");
        }
        text_put_string(out, "\n");
        for (size_t i = 0; i < shown; i++) {
            table_put_row(out, &table, i, &markup);
        }
        text_put_string(out, "\n");
    }
    table_free(&table);
    findings_put_rest(out, findings, shown);
    text_put_string(out, "\n");
}

static json_t *json_from_change(const struct diff *diff, const struct diff_row *row)
{
    // clang-format off
    return JSON_RECORD(
        {"name", json_from_name(row->name)},
        {"old_seconds", json_from_real(row->seconds[DIFF_OLD])},
        {"new_seconds", json_from_real(row->seconds[DIFF_NEW])},
        {"old_cost", json_from_real(row->cost[DIFF_OLD])},
        {"new_cost", json_from_real(row->cost[DIFF_NEW])},
        {"noise_seconds", json_from_real(row->noise)},
        {"time_changed", json_boolean(row->time_changed)},
        {"old_calls", json_from_real(diff->has_calls ? row->calls[DIFF_OLD] : NAN)},
        {"new_calls", json_from_real(diff->has_calls ? row->calls[DIFF_NEW] : NAN)},
        {"calls_changed", json_boolean(row->calls_changed)});
    // clang-format on
}

static void write_gates(struct buffer *out, const struct findings *findings)
{
    static const char *const kinds[] = {"total", "function", "longest_call"};
    static const char *const verdicts[] = {"passed", "cannot_tell", "failed"};
    json_stream_open(out, "gates", '[');
    for (size_t i = 0; i < findings->request->gate_count; i++) {
        const struct gate *gate = &findings->request->gates[i];
        const struct diff_row *figures = &findings->figures[i];
        // clang-format off
        json_stream_put(out, NULL, JSON_RECORD(
            {"kind", json_string(kinds[gate->kind])},
            {"name", json_from_name(gate->name)},
            {"limit", json_from_real(gate->limit)},
            {"old_cost", json_from_real(figures->cost[DIFF_OLD])},
            {"new_cost", json_from_real(figures->cost[DIFF_NEW])},
            {"verdict", json_string(verdicts[gate_judge(gate, figures)])}));
        // clang-format on
    }
    json_stream_close(out, ']');
}

static void write_json(struct buffer *out, const struct findings *findings,
                       const struct report_options *options)
{
    (void)options;
    const struct diff *diff = findings->diff;
    const char *per = diff->basis == DIFF_PER_RUN ? "run" : "second";
    json_stream_open(out, NULL, '{');
    json_stream_put(out, "format", json_string("bareprof-diff"));
    json_stream_put(out, "version", json_integer(JSON_REPORT_VERSION));
    json_stream_put(out, "old", json_from_summary(diff->profiles[DIFF_OLD]));
    json_stream_put(out, "new", json_from_summary(diff->profiles[DIFF_NEW]));
    json_stream_put(out, "per", json_from_name(diff->basis == DIFF_PER_CALL ? diff->unit : per));
    json_stream_put(out, "failed", json_boolean(findings->failed));
    json_stream_put(out, "measure", json_string(findings_measure(diff)));
    write_gates(out, findings);
    json_stream_put(out, "total", json_from_change(diff, &diff->total));
    json_stream_open(out, "functions", '[');
    VECTOR_FOR_EACH (const struct diff_row, row, diff->rows) {
        json_stream_put(out, NULL, json_from_change(diff, row));
    }
    json_stream_close(out, ']');
    json_stream_close(out, '}');
    text_put_string(out, "\n");
}

static const struct diff_format {
    const char *name;
    const char *endings[2];
    diff_writer *write;
} formats[] = {
    {"text", {0}, write_text},
    {"markdown", {".md"}, write_markdown},
    {"html", {".html", ".htm"}, diff_write_html},
    {"json", {".json"}, write_json},
};

const struct diff_format *diff_format_choose(const char *name, const char *path,
                                             struct error *error)
{
    for (const struct diff_format *format = formats; format < formats + COUNT_OF(formats);
         format++) {
        if (name != NULL ? strcmp(name, format->name) == 0
                         : path != NULL && report_path_ends_in(path, format->endings,
                                                               COUNT_OF(format->endings))) {
            return format;
        }
    }
    if (name != NULL) {
        error_set(error, "a diff has no format '%s'; choose from text, markdown, html, json", name);
    }
    return name == NULL ? formats : NULL;
}

static bool check_gate_can_fail(const struct diff *diff, const struct gate *gate,
                                struct error *error)
{
    return gate->kind != GATE_TOTAL || diff->headroom > fmax(gate->limit, LITTLE_HEADROOM) ||
           error_set(error,
                     "the gate could never fail: the old run was stopped by the clock and had too "
                     "little idle time to lose. Let the firmware exit after a fixed job, name a "
                     "unit of work with "
                     "--per FUNCTION, or leave out the function that waits with -PFUNCTION");
}

bool diff_report_write(struct buffer *out, const struct profile *older, const struct profile *newer,
                       const struct diff_request *request, const struct report_options *options,
                       enum gate_verdict *verdict, struct buffer *complaint, struct error *error)
{
    struct diff diff;
    struct diff_row *figures = memory_allocate(request->gate_count, sizeof *figures);
    bool built = diff_build(older, newer, request->per, &diff, error);
    for (size_t i = 0; built && i < request->gate_count; i++) {
        built = check_gate_can_fail(&diff, &request->gates[i], error) &&
                gate_measure(&diff, &request->gates[i], &figures[i], error);
    }
    if (built) {
        struct findings findings;
        findings_build(&findings, &diff, request, figures);
        request->format->write(out, &findings, options);
        *verdict = findings.verdict;
        if (findings.verdict != GATE_PASSED) {
            text_put_string(complaint, "the gate ");
            finding_put(complaint, findings_verdict(&findings), text_put_string);
        }
        VECTOR_FREE(findings.lines);
    }
    free(figures);
    diff_free(&diff);
    return built;
}
