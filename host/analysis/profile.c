#include "analysis/profile.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/firmware_check.h"
#include "analysis/store.h"
#include "base/memory.h"
#include "base/sort.h"

const char *profile_keep(struct profile *profile, char *text)
{
    VECTOR_PUSH(profile->store->strings, text);
    return text;
}

struct rank {
    uint64_t time;
    const struct profile_row *row;
};

static int compare_ties(const void *left, const void *right)
{
    const struct profile_row *a = ((const struct rank *)left)->row;
    const struct profile_row *b = ((const struct rank *)right)->row;
    if (a->calls != b->calls) {
        return COMPARE(b->calls, a->calls);
    }
    int order = a->name == b->name ? 0 : strcmp(a->name, b->name);
    return order != 0 ? order : COMPARE(a, b);
}

static void rank_rows(struct profile *profile)
{
    VECTOR(struct rank) ranks = {0};
    VECTOR_RESERVE(ranks, profile->rows.count);
    VECTOR_FOR_EACH (const struct profile_row, row, profile->rows) {
        if (row->events > 0 || row->self_calls > 0 || row->callers.count > 0 ||
            row->callees.count > 0) {
            VECTOR_PUSH(ranks, (struct rank){longest_first(row->self), row});
        }
    }
    VECTOR_SORT_BY_KEY(ranks);
    for (size_t first = 0, end = 0; first < ranks.count; first = end) {
        while (end < ranks.count && ranks.items[end].time == ranks.items[first].time) {
            end++;
        }
        qsort(ranks.items + first, end - first, sizeof *ranks.items, compare_ties);
    }
    VECTOR_RESERVE(profile->ranking, ranks.count);
    VECTOR_FOR_EACH (const struct rank, rank, ranks) {
        VECTOR_PUSH(profile->ranking, (uint32_t)(rank->row - profile->rows.items));
    }
    VECTOR_FREE(ranks);
}

static int compare_timings(const void *left, const void *right)
{
    const struct profile_timing *a = left;
    const struct profile_timing *b = right;
    return a->own != b->own ? COMPARE(b->own, a->own) : strcmp(a->name, b->name);
}

static void name_timings(struct builder *builder)
{
    struct profile *profile = builder->profile;
    uint64_t hz = builder->capture->facts.timing_hz;
    double tick = hz > 0 ? 1 / (double)hz : 0;
    VECTOR_FOR_EACH (const struct capture_timing, timing, builder->capture->timings) {
        bool region = timing->kind == CAPTURE_TIMED_REGION;
        uint32_t row = region ? NO_INDEX : profile_row_at(profile, timing->address);
        const char *name = region            ? image_string(profile->image, timing->address)
                           : row != NO_INDEX ? profile->rows.items[row].name
                                             : NULL;
        if (name == NULL) {
            name = profile_keep(profile, string_format("0x%08" PRIx64, timing->address));
        }
        VECTOR_PUSH(profile->timings,
                    (struct profile_timing){name, row, timing->hits, timing->own * tick,
                                            timing->total * tick, timing->minimum * tick,
                                            timing->mean * tick, timing->maximum * tick});
    }
    VECTOR_SORT(profile->timings, compare_timings);
}

static bool build(struct builder *builder, struct error *error)
{
    bool measured = builder->profile->summary.measured;
    if (!rows_build(builder, error) || !contexts_select(builder, error)) {
        return false;
    }
    samples_charge(builder);
    contexts_finish(builder);
    calls_link(builder);
    if (measured) {
        stacks_measure(builder);
    }
    graph_build(builder);
    if (!measured) {
        graph_propagate(builder);
    }
    rank_rows(builder->profile);
    name_timings(builder);
    diagnoses_add(builder);
    return true;
}

struct profile *profile_build(const struct image *image, const struct capture *capture,
                              const struct profile_options *options, struct error *error)
{
    static const struct profile_options defaults = {0};
    options = options != NULL ? options : &defaults;
    if (!image_require_functions(image, error) ||
        !firmware_check_id(image, capture->facts.firmware_id, UINT64_MAX, error)) {
        return NULL;
    }

    struct profile *profile = memory_allocate(1, sizeof *profile);
    profile->image = image;
    profile->store = memory_allocate(1, sizeof *profile->store);
    profile->store->mangled = options->mangled;
    profile->summary.facts = capture->facts;
    profile->summary.fault_row = NO_INDEX;
    profile->summary.measured =
        (capture->facts.features & CAPTURE_HAS_STACKS) || capture->frames.count > 0;

    struct builder builder = {.profile = profile, .capture = capture, .options = options};
    code_reader_open(&builder.code, image);
    bool built = build(&builder, error);
    code_reader_close(&builder.code);
    free(builder.entry_rows);
    free(builder.marks);
    if (!built) {
        profile_free(profile);
        return NULL;
    }
    return profile;
}

void profile_free(struct profile *profile)
{
    if (profile == NULL) {
        return;
    }
    struct profile_store *store = profile->store;
    VECTOR_FOR_EACH (char *, text, store->strings) {
        free(*text);
    }
    VECTOR_FREE(store->strings);
    VECTOR_FREE(store->units);
    VECTOR_FREE(store->frames);
    VECTOR_FREE(store->samples);
    VECTOR_FREE(store->context_names);
    free(store);
    VECTOR_FREE(profile->rows);
    VECTOR_FREE(profile->ranking);
    VECTOR_FREE(profile->callers_first);
    VECTOR_FREE(profile->edges);
    VECTOR_FREE(profile->edges_by_callee);
    VECTOR_FREE(profile->cycles);
    VECTOR_FREE(profile->cycle_members);
    VECTOR_FREE(profile->call_sites);
    VECTOR_FREE(profile->addresses);
    VECTOR_FREE(profile->masked_ends);
    VECTOR_FREE(profile->contexts);
    VECTOR_FREE(profile->timings);
    VECTOR_FREE(profile->diagnoses);
    free(profile);
}
