#include "analysis/build.h"

#include "analysis/calls.h"
#include "analysis/contexts.h"
#include "analysis/diagnoses.h"
#include "analysis/exact.h"
#include "analysis/graph.h"
#include "analysis/hook_diagnoses.h"
#include "analysis/propagate.h"
#include "analysis/ranking.h"
#include "analysis/rows.h"
#include "analysis/samples.h"
#include "analysis/stack_use/measure.h"
#include "analysis/stack_use/stack_use.h"
#include "analysis/stacks.h"
#include "analysis/suspects.h"
#include "analysis/timeline/histories.h"
#include "analysis/timeline/history.h"
#include "analysis/timings.h"
#include "analysis/uncounted.h"
#include "base/memory.h"
#include "image/firmware_check.h"

static bool build(struct builder *builder, struct error *error)
{
    bool measured = builder->profile->summary.measured;
    suspects_name(builder);
    if (!rows_build(builder, error) || !contexts_select(builder, error)) {
        return false;
    }
    samples_charge(builder);
    contexts_finish(builder);
    calls_link(builder);
    if (measured) {
        stacks_measure(builder);
    } else if (builder->code.exact_arcs && builder->capture->arcs.count > 0 &&
               !builder->options->literal && !builder->options->by_line) {
        uncounted_link(builder);
    }
    exact_count(builder);
    graph_build(builder);
    if (!measured) {
        propagate_times(builder->profile, NULL);
    }
    ranking_build(builder->profile);
    timings_name(builder);
    diagnoses_add(builder);
    hook_diagnoses_add(builder);
    return (!builder->options->timelines || histories_build(builder, error)) &&
           (!builder->options->stack_use || stack_uses_build(builder, error));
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
    free(builder.dropped);
    landings_free(&builder.landings);
    VECTOR_FREE(builder.suspects);
    free(builder.idle_functions);
    free(builder.idle_contexts);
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
    stack_uses_free(profile->stack_uses);
    store_free(profile->store);
    VECTOR_FREE(profile->rows);
    VECTOR_FREE(profile->counts);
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
    VECTOR_FREE(profile->cores);
    VECTOR_FREE(profile->timings);
    VECTOR_FREE(profile->diagnoses);
    VECTOR_FOR_EACH (struct history *, history, profile->histories) {
        history_free(*history);
    }
    VECTOR_FREE(profile->histories);
    free(profile);
}
