/* Which sections a gprof report has, and their order. */
#include "base/memory.h"
#include "report/gprof/graph.h"
#include "report/text.h"

#define NO_GRAPH                                                                                   \
    "the profile holds no calls, so it has no call graph; build the firmware with CALLS or STACKS"

static bool has_graph(const struct profile *profile)
{
    return profile->edges.count > 0 || profile->summary.calls > 0;
}

static unsigned choose_sections(const struct listing *listing)
{
    const struct gprof_options *options = listing->options;
    if (options->wanted != 0) {
        return options->wanted;
    }
    unsigned sections = has_graph(listing->profile) ? GPROF_GRAPH : 0;
    if (options->input->has_histogram || (sections == 0 && options->input->blocks.count == 0)) {
        sections |= GPROF_FLAT;
    }
    return (sections != 0 ? sections : GPROF_COUNTS) & ~options->refused;
}

/* Call before each section. */
static void turn_page(const struct listing *listing, bool *begun)
{
    text_put_string(listing->out, *begun ? "\f\n" : "");
    *begun = true;
}

static void put_flat_and_graph(const struct listing *listing, unsigned sections, bool *begun)
{
    bool traditional = listing->options->traditional;
    if (!traditional && (sections & GPROF_FLAT)) {
        turn_page(listing, begun);
        flat_put(listing, NULL);
    }
    if (!traditional && !(sections & GPROF_GRAPH)) {
        return;
    }
    struct graph graph = graph_arrange(listing);
    if (sections & GPROF_GRAPH) {
        turn_page(listing, begun);
        graph_put(&graph);
    }
    if (traditional && (sections & GPROF_FLAT)) {
        turn_page(listing, begun);
        flat_put(listing, &graph);
    }
    if (sections & GPROF_GRAPH) {
        turn_page(listing, begun);
        graph_put_index(&graph);
    }
    graph_free(&graph);
}

static bool put_sections(const struct listing *listing, struct error *error)
{
    static const struct {
        enum gprof_section section;
        bool (*put)(const struct listing *listing, struct error *error);
    } others[] = {
        {GPROF_COUNTS, counts_put},
        {GPROF_ANNOTATED, annotated_put},
        {GPROF_FUNCTION_ORDER, function_order_put},
        {GPROF_FILE_ORDER, file_order_put},
    };
    unsigned sections = choose_sections(listing);
    if ((sections & GPROF_GRAPH) && !has_graph(listing->profile)) {
        if (sections == GPROF_GRAPH) {
            return error_set(error, NO_GRAPH);
        }
        listing->options->warn(NO_GRAPH);
        sections &= ~(unsigned)GPROF_GRAPH;
    }
    bool begun = false;
    if (sections & (GPROF_FLAT | GPROF_GRAPH)) {
        listing_put_preface(listing);
        put_flat_and_graph(listing, sections, &begun);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (sections & others[i].section) {
            turn_page(listing, &begun);
            if (!others[i].put(listing, error)) {
                return false;
            }
        }
    }
    return true;
}

bool gprof_write(struct buffer *out, const struct profile *profile,
                 const struct report_options *options, struct error *error)
{
    struct marked_graph marks = marks_apply(profile, &options->gprof->timed);
    struct listing listing = listing_start(out, &marks.profile, options);
    listing.marks = &marks;
    bool written = put_sections(&listing, error);
    marks_free(&marks);
    return written;
}
