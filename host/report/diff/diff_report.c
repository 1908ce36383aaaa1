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
        {"noise_seconds", json_from_real(row->noise)},
        {"time_changed", json_boolean(row->time_changed)},
        {"old_calls", json_from_real(diff->has_calls ? row->calls[DIFF_OLD] : NAN)},
        {"new_calls", json_from_real(diff->has_calls ? row->calls[DIFF_NEW] : NAN)},
        {"calls_changed", json_boolean(row->calls_changed)});
    // clang-format on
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

static const struct diff_format *find_format(const char *name, const char *path)
{
    for (const struct diff_format *format = formats; format < formats + COUNT_OF(formats);
         format++) {
        if (name != NULL ? strcmp(name, format->name) == 0
                         : path != NULL && report_path_ends_in(path, format->endings,
                                                               COUNT_OF(format->endings))) {
            return format;
        }
    }
    return name == NULL ? formats : NULL;
}

bool diff_request_parse(struct diff_request *request, const char *format, const char *path,
                        const char *per, const char *fail_above, struct error *error)
{
    *request = (struct diff_request){find_format(format, path), per, fail_above != NULL, 0};
    if (request->format == NULL) {
        return error_set(error, "a diff has no format '%s'; choose from text, markdown, html, json",
                         format);
    }
    if (fail_above != NULL) {
        char *end;
        request->limit = strtod(fail_above, &end) / 100;
        /* A bare 0.05 could mean either 5% or 0.05%. */
        if (end == fail_above || strcmp(end, "%") != 0 ||
            !(request->limit >= 0 && request->limit < INFINITY)) {
            return error_set(error, "--fail-above takes a percentage such as 5%%, not '%s'",
                             fail_above);
        }
    }
    return true;
}

static bool check_gate_can_fail(const struct diff *diff, double limit, struct error *error)
{
    return diff->headroom > fmax(limit, LITTLE_HEADROOM) ||
           error_set(error,
                     "the gate could never fail: the old run was stopped by the clock and had too "
                     "little idle time to lose. Let the firmware exit after a fixed job, name a "
                     "unit of work with "
                     "--per FUNCTION, or leave out the function that waits with -PFUNCTION");
}

bool diff_report_write(struct buffer *out, const struct profile *older, const struct profile *newer,
                       const struct diff_request *request, const struct report_options *options,
                       struct buffer *complaint, struct error *error)
{
    struct diff diff;
    bool built = diff_build(older, newer, request->per, &diff, error) &&
                 (!request->gated || check_gate_can_fail(&diff, request->limit, error));
    if (built) {
        struct findings findings;
        findings_build(&findings, &diff, request);
        request->format->write(out, &findings, options);
        if (findings.failed) {
            text_put_string(complaint, "the gate ");
            finding_put(complaint, findings_verdict(&findings), text_put_string);
        }
        VECTOR_FREE(findings.lines);
    }
    diff_free(&diff);
    return built;
}
