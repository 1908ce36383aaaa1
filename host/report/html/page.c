#include "report/html/page.h"

#include <string.h>

#include "analysis/profile.h"
#include "report/gprof/gprof.h"
#include "report/html/code.h"
#include "report/html/lanes.h"
#include "report/json.h"
#include "report/text.h"

#define TITLE_MARK "{title}"
#define CONTENT_MARK "<!-- content -->"

/* Of the nodes of a tree, and of edges. A browser is slow with more, and nobody could see them. */
#define MOST_ITEMS 50000U

void html_put(struct buffer *out, const char *text)
{
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;"};
    text_put_escaped(out, text, "<>&", entities);
}

/* Copies up to the mark, and returns what follows it. */
static const char *copy_until(struct buffer *out, const char *page, const char *mark)
{
    const char *found = strstr(page, mark);
    buffer_append(out, page, (size_t)(found - page));
    return found + strlen(mark);
}

const char *page_start(struct buffer *out, const unsigned char *page, const char *title)
{
    const char *rest = copy_until(out, (const char *)page, TITLE_MARK);
    html_put(out, title);
    return copy_until(out, rest, CONTENT_MARK);
}

/* In JSON a "<" can only stand in a string. With none left, nothing can end the element. */
static void put_data_element(struct buffer *out, const char *json)
{
    text_put_string(out, "<script type=\"application/json\" id=\"profile\">");
    for (const char *bracket; (bracket = strchr(json, '<')) != NULL; json = bracket + 1) {
        buffer_append(out, json, (size_t)(bracket - json));
        text_put_string(out, "\\u003c");
    }
    text_put_string(out, json);
    text_put_string(out, "</script>");
}

static json_t *spec_list(const struct symspec_list *specs)
{
    json_t *list = json_array();
    VECTOR_FOR_EACH (const struct symspec, spec, *specs) {
        json_array_append_new(list, json_from_name(spec->text));
    }
    return list;
}

bool html_write(struct buffer *out, const struct profile *profile,
                const struct report_options *options, struct error *error)
{
    struct buffer json = {0};
    json_stream_open(&json, NULL, '{');
    bool written = json_write_members(&json, profile, MOST_ITEMS, error);
    if (written) {
        code_write_members(&json, profile, options->sources);
        lanes_write_member(&json, profile, MOST_ITEMS);
        json_stream_put(&json, "edge_count", json_from_count(profile->edges.count));
        json_stream_put(&json, "filter",
                        JSON_RECORD({"only", spec_list(&options->gprof->flat.only)},
                                    {"except", spec_list(&options->gprof->flat.except)}));
        json_stream_close(&json, '}');
        const char *rest = page_start(out, report_html, image_facts(profile->image)->path);
        put_data_element(out, (char *)json.data);
        text_put_string(out, rest);
    }
    buffer_free(&json);
    return written;
}
