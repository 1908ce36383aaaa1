/* The diff as a page without any script, so that CI servers which forbid scripts still show it. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "report/diff/findings.h"
#include "report/html/page.h"

#define HTML_ROWS 1000

static void put_code(struct buffer *out, const char *name)
{
    text_put_string(out, "<code>");
    html_put(out, name);
    text_put_string(out, "</code>");
}

/* Text reports keep to ASCII, and a page need not. Names, which are <code>, stay as they are. */
static void put_with_micro_sign(struct buffer *out, const char *html)
{
    for (const char *next = html; *next != '\0'; next++) {
        if (strncmp(next, "<code>", strlen("<code>")) == 0) {
            next = strstr(next, "</code>");
        } else if (isdigit((unsigned char)*next) && strncmp(next + 1, " us", 3) == 0 &&
                   !isalpha((unsigned char)next[4])) {
            buffer_printf(out, "%.*s &micro;", (int)(next + 1 - html), html);
            html = next + 3;
        }
    }
    text_put_string(out, html);
}

/* A bar from the middle of its cell, over a band as wide as the noise. */
static void put_bar(struct buffer *out, const struct diff_row *row, double widest)
{
    double length = 50 * fabs(row->change) / widest;
    double band = fmin(50, 50 * row->noise / widest);
    buffer_printf(
        out,
        "<td class=\"change-bar\"><svg aria-hidden=\"true\">"
        "<rect class=\"noise\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/>"
        "<rect x=\"%.2f%%\" width=\"%.2f%%\" y=\"25%%\" height=\"50%%\"/></svg></td></tr>\n",
        50 - band, 2 * band, row->change > 0 ? 50 : 50 - length, length);
}

static void write_table(struct buffer *out, const struct diff *diff, struct table *table)
{
    static const struct table_markup headings = {
        "<thead><tr><th>", "</th><th>", "</th><th>Against noise</th></tr></thead>\n", html_put};
    static const struct table_markup cells = {"<td>", "</td><td>", "</td>", put_code};
    double widest = 0;
    for (size_t i = 0; i < table->rows.count; i++) {
        widest = fmax(widest, fmax(fabs(diff->rows.items[i].change), diff->rows.items[i].noise));
    }
    text_put_string(out, "<div class=\"scroll\"><table class=\"changes stacked\">\n");
    table_put_headings(out, table, &headings);
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct diff_row *row = &diff->rows.items[i];
        const char *kind = row->calls_changed ? "calls" : "same";
        if (row->time_changed) {
            kind = row->change > 0 ? "slower" : "faster";
        }
        buffer_printf(out, "<tr class=\"%s\">", kind);
        table_put_row(out, table, i, &cells);
        put_bar(out, row, widest);
    }
    text_put_string(out, "</table></div>\n");
}

static void write_content(struct buffer *out, const struct findings *findings)
{
    const struct diff *diff = findings->diff;
    buffer_printf(out,
                  "<header><h1>%s</h1></header>\n<section class=\"card\"><dl class=\"findings\">\n",
                  findings->headline);
    VECTOR_FOR_EACH (const struct finding, line, findings->lines) {
        bool alarming = findings->failed && line == findings_verdict(findings);
        buffer_printf(out, "<dt>%s</dt><dd%s>", line->label, alarming ? " class=\"slower\"" : "");
        finding_put(out, line, put_code);
        text_put_string(out, "</dd>\n");
    }
    text_put_string(out, "</dl></section>\n<section class=\"card\">\n");
    struct table table = findings_table(findings, true, HTML_ROWS);
    write_table(out, diff, &table);
    text_put_string(out, "<p class=\"hint\">");
    findings_put_rest(out, findings, table.rows.count);
    text_put_string(out, "</p></section>\n");
    table_free(&table);
}

void diff_write_html(struct buffer *out, const struct findings *findings,
                     const struct report_options *options)
{
    (void)options;
    const struct image *image = findings->diff->profiles[DIFF_NEW]->image;
    const char *rest = page_start(out, diff_html, image_facts(image)->path);
    struct buffer content = {0};
    write_content(&content, findings);
    put_with_micro_sign(out, (const char *)content.data);
    buffer_free(&content);
    text_put_string(out, rest);
}
