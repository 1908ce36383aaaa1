/* The call graph for Graphviz. Only the part that matters is drawn: dot needs minutes for a few
 * thousand edges, and nobody could read the result. */
#include <inttypes.h>
#include <math.h>

#include "analysis/losses.h"
#include "analysis/profile.h"
#include "base/memory.h"
#include "report/export/export.h"
#include "report/summary.h"
#include "report/text.h"

#define MOST_NODES 80
#define MOST_EDGES 200
#define LABEL_COLUMNS 60

struct candidate {
    uint32_t index;
    double seconds;
    uint64_t calls;
};

struct selection {
    VECTOR(struct candidate) chosen;
    size_t offered;
};

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->seconds != b->seconds) {
        return COMPARE(b->seconds, a->seconds);
    }
    return a->calls != b->calls ? COMPARE(b->calls, a->calls) : COMPARE(a->index, b->index);
}

static void keep_heaviest(struct selection *selection, size_t most)
{
    VECTOR_SORT(selection->chosen, compare_candidates);
    selection->offered = selection->chosen.count;
    selection->chosen.count = MIN(selection->chosen.count, most);
}

/* In a label, Graphviz expands backslash sequences and HTML entities. */
static void put_label_text(struct buffer *out, const char *text)
{
    static const char *const replacements[] = {"\\\"", "\\\\", "&amp;"};
    struct buffer shortened = {0};
    text_put_within(&shortened, text, LABEL_COLUMNS);
    text_put_escaped(out, shortened.size > 0 ? (char *)shortened.data : "", "\"\\&", replacements);
    buffer_free(&shortened);
}

static void write_node(struct buffer *out, const struct profile *profile, uint32_t index)
{
    const struct profile_row *row = &profile->rows.items[index];
    buffer_printf(out, "  n%" PRIu32 " [label=\"", index);
    put_label_text(out, row->name);
    if (profile->summary.firmware_seconds > 0) {
        buffer_printf(out, "\\nself %s, total %s", text_percent(row->share).text,
                      text_percent(summary_share(profile, row->total)).text);
    }
    uint64_t calls = row->calls + row->self_calls;
    if (calls > 0) {
        buffer_printf(out, "\\n%s call%s", text_count(calls).text, calls == 1 ? "" : "s");
    }
    buffer_printf(out, "\", fillcolor=\"0.07 %.3f 1\"%s];\n", 0.03 + 0.7 * sqrt(row->share),
                  row->kind == PROFILE_FUNCTION ? "" : ", style=\"rounded,dashed\"");
}

static void write_edge(struct buffer *out, const struct profile *profile,
                       const struct profile_edge *edge)
{
    double share = summary_share(profile, edge->self + edge->children);
    buffer_printf(out, "  n%" PRIu32 " -> n%" PRIu32 " [label=\"", edge->caller, edge->callee);
    if (share > 0) {
        buffer_printf(out, " %s\\l", text_percent(share).text);
    }
    if (edge->calls > 0) {
        buffer_printf(out, " %sx\\l", text_count(edge->calls).text);
    }
    buffer_printf(out, "\", penwidth=%.2f];\n", 0.6 + 4 * share);
}

static void write_title(struct buffer *out, const struct profile *profile,
                        const struct selection *nodes, size_t edge_count)
{
    double shown = 0;
    VECTOR_FOR_EACH (const struct candidate, node, nodes->chosen) {
        shown += profile->rows.items[node->index].share;
    }
    text_put_string(out, "  label=\"");
    put_label_text(out, image_facts(profile->image)->path);
    buffer_printf(out, ": %s in all", text_time(profile->summary.firmware_seconds).text);
    if (profile->edges.count > 0) {
        buffer_printf(out, "; totals %s",
                      profile->summary.measured ? "measured from stacks"
                                                : "estimated from call counts");
    }
    if (losses_in_calls(&profile->summary.facts)) {
        text_put_string(out, "; call counts are lower bounds");
    }
    if (nodes->chosen.count < nodes->offered || edge_count < profile->edges.count) {
        buffer_printf(out, "\\nShowing %zu of %zu functions (%s of the time) and %zu of %zu edges",
                      nodes->chosen.count, nodes->offered, text_percent(shown).text, edge_count,
                      profile->edges.count);
    }
    text_put_string(out, "\";\n");
}

bool dot_write(struct buffer *out, const struct profile *profile,
               const struct report_options *options, struct error *error)
{
    (void)options;
    (void)error;
    struct selection nodes = {0};
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        VECTOR_PUSH(nodes.chosen,
                    (struct candidate){*index, MAX(row->total, row->self), row->calls});
    }
    keep_heaviest(&nodes, MOST_NODES);

    bool *drawn = memory_allocate(profile->rows.count, sizeof *drawn);
    VECTOR_FOR_EACH (const struct candidate, node, nodes.chosen) {
        drawn[node->index] = true;
    }
    struct selection edges = {0};
    for (uint32_t i = 0; i < profile->edges.count; i++) {
        const struct profile_edge *edge = &profile->edges.items[i];
        if (drawn[edge->caller] && drawn[edge->callee]) {
            VECTOR_PUSH(edges.chosen,
                        (struct candidate){i, edge->self + edge->children, edge->calls});
        }
    }
    keep_heaviest(&edges, MOST_EDGES);

    text_put_string(out, "digraph profile {\n"
                         "  graph [fontname=Helvetica, labelloc=t];\n"
                         "  node [fontname=Helvetica, fontsize=11, shape=box, color=gray50,"
                         " style=\"rounded,filled\"];\n"
                         "  edge [fontname=Helvetica, fontsize=9, color=gray40];\n");
    write_title(out, profile, &nodes, edges.chosen.count);
    VECTOR_FOR_EACH (const struct candidate, node, nodes.chosen) {
        write_node(out, profile, node->index);
    }
    VECTOR_FOR_EACH (const struct candidate, edge, edges.chosen) {
        write_edge(out, profile, &profile->edges.items[edge->index]);
    }
    text_put_string(out, "}\n");
    free(drawn);
    VECTOR_FREE(nodes.chosen);
    VECTOR_FREE(edges.chosen);
    return true;
}
