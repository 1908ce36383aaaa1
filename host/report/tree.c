#include "report/tree.h"

#include <inttypes.h>

#include "analysis/call_tree.h"
#include "base/memory.h"
#include "report/summary.h"
#include "report/terminal.h"

#define LEAST_SHARE 0.005
#define MOST_LEVELS 1000
#define INDENT 2
#define MOST_INDENTED_LEVELS 40

/* Deep levels stop moving right, and show their number. */
static char *label_of(const struct call_frame *frame, uint32_t depth, uint32_t indented)
{
    const char *note = frame->kind == CALL_FRAME_INLINED ? " (inlined)" : "";
    return depth > indented ? string_format("[%" PRIu32 "] %s%s", depth, frame->name, note)
                            : string_format("%s%s", frame->name, note);
}

static enum terminal_style style_of(const struct call_frame *frame, double own_share)
{
    if (frame->kind == CALL_FRAME_CONTEXT) {
        return STYLE_HEADING;
    }
    return own_share >= NOTABLE_SHARE ? STYLE_NOTABLE : STYLE_PLAIN;
}

static void write_nodes(struct buffer *out, const struct profile *profile,
                        const struct call_tree *tree, bool top_down,
                        const struct report_options *options)
{
    static const struct table_column columns[] = {
        {"Total", false},
        {"Self", false},
        {"Time", true},
        {"Function", false},
    };
    /* A third of a terminal goes to indentation at most. */
    uint32_t indented =
        options->width == 0 ? MOST_INDENTED_LEVELS : (uint32_t)(options->width / 3 / INDENT + 1);
    struct table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    VECTOR(char *) labels = {0};
    for (size_t i = 1; i < tree->nodes.count;) {
        const struct call_node *node = &tree->nodes.items[i];
        const struct call_frame *frame = &tree->frames.items[node->frame];
        double share = summary_share(profile, node->total);
        if (share < LEAST_SHARE || node->depth > MOST_LEVELS) {
            i = node->end;
            continue;
        }
        double own_share = top_down ? summary_share(profile, node->self) : 0;
        char *label = label_of(frame, node->depth, indented);
        VECTOR_PUSH(labels, label);
        table_add_row(&table, label, (MIN(node->depth, indented) - 1) * INDENT,
                      style_of(frame, !top_down && node->depth == 1 ? share : own_share));
        table_add_figure(&table, text_percent(share).text);
        table_add_figure(&table, own_share > 0 ? text_percent(own_share).text : "");
        table_add_figure(&table, text_time(node->total).text);
        i++;
    }
    if (table.rows.count > 0) {
        table_write(out, &table, options);
    }
    VECTOR_FOR_EACH (char *, label, labels) {
        free(*label);
    }
    VECTOR_FREE(labels);
}

static bool write_tree(struct buffer *out, const struct profile *profile, unsigned flags,
                       const struct report_options *options, struct error *error)
{
    static const char *const origins[] = {
        [CALL_TREE_FLAT] = "No callers are known: build with STACKS or CALLS for them.",
        [CALL_TREE_ESTIMATED] = "Estimated from call counts, as if all calls took equally long.",
        [CALL_TREE_MEASURED] = "Measured from stacks.",
    };
    struct call_tree tree = {0};
    if (!call_tree_build(profile, flags | CALL_TREE_INLINES, &tree, error)) {
        return false;
    }
    bool top_down = !(flags & CALL_TREE_BOTTOM_UP);
    if (top_down) {
        char *note = string_format("%s Branches under %g%% are left out.", origins[tree.origin],
                                   100 * LEAST_SHARE);
        terminal_paragraph(out, options, "", 0, note);
        free(note);
    }
    if (top_down || tree.origin != CALL_TREE_FLAT) {
        text_put_string(out, "\n");
        terminal_paragraph(out, options, "", 0,
                           top_down
                               ? "Top down: each function, and below it what it calls"
                               : "Bottom up: each function's own time, and below it who calls it");
        text_put_string(out, "\n");
        write_nodes(out, profile, &tree, top_down, options);
    }
    call_tree_free(&tree);
    return true;
}

bool tree_write(struct buffer *out, const struct profile *profile,
                const struct report_options *options, struct error *error)
{
    summary_write(out, profile, options);
    return profile->summary.firmware_seconds <= 0 ||
           (write_tree(out, profile, CALL_TREE_CONTEXTS, options, error) &&
            write_tree(out, profile, CALL_TREE_BOTTOM_UP, options, error));
}
