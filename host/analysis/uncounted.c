#include "analysis/uncounted.h"

#include "base/memory.h"
#include "base/sort.h"

#define REACH 24U /* bytes on each side of a call, which mostly run as often as it does */

/* In samples: what a call weighs by being in a function that ran, or that only may have. */
#define RAN_WEIGHT 0.1
#define REACHED_WEIGHT 0.001

struct onward {
    uint64_t caller;
    uint32_t callee;
};

typedef VECTOR(struct onward) onward_list;
typedef VECTOR(uint32_t) function_list;

struct inference {
    struct builder *builder;
    const struct call_index *index;
    bool *ran;       /* by function, as are the next two */
    uint32_t *order; /* from 1, by distance from a function that ran; 0 if none leads to it */
    uint32_t ordered;
    bool *listed;
    function_list needy;   /* functions without a hook that have time, or lead to some */
    double *events_before; /* for each kept sample, and for their end */
};

static bool is_uncounted(const struct inference *inference, uint32_t function)
{
    return !inference->index->counted[function] &&
           !(inference->builder->code.functions[function].flags & IMAGE_FUNCTION_RUNTIME);
}

static void list_needy(struct inference *inference, uint32_t function)
{
    if (is_uncounted(inference, function) && !inference->listed[function]) {
        inference->listed[function] = true;
        VECTOR_PUSH(inference->needy, function);
    }
}

static void note_ran(struct inference *inference, uint64_t address)
{
    uint32_t function = image_function_at(inference->builder->code.image, address);
    if (function != NO_INDEX) {
        inference->ran[function] = true;
        list_needy(inference, function);
    }
}

static void find_what_ran(struct inference *inference)
{
    const struct profile_store *store = inference->builder->profile->store;
    for (size_t i = 0; i < store->samples.count; i++) {
        const struct kept_sample *sample = &store->samples.items[i];
        bool own = sample->row == sample->code_row && sample->row < store->first_pseudo_row;
        inference->events_before[i + 1] = inference->events_before[i] + (own ? sample->events : 0);
        if (own) {
            note_ran(inference, sample->pc);
        }
    }
    VECTOR_FOR_EACH (const struct capture_arc, arc, inference->builder->capture->arcs) {
        note_ran(inference, arc->callee);
        note_ran(inference, arc->caller - 1);
    }
}

/* Breadth first, from the functions that ran and are `counted` or not. */
static void order_from(struct inference *inference, const onward_list *calls, bool counted)
{
    function_list queue = {0};
    for (uint32_t i = 0; i < inference->builder->code.function_count; i++) {
        if (inference->ran[i] && inference->order[i] == 0 &&
            inference->index->counted[i] == counted) {
            inference->order[i] = ++inference->ordered;
            VECTOR_PUSH(queue, i);
        }
    }
    for (size_t next = 0; next < queue.count; next++) {
        uint32_t caller = queue.items[next];
        size_t end = VECTOR_COUNT_UP_TO(*calls, caller);
        for (size_t i = end; i-- > 0 && calls->items[i].caller == caller;) {
            uint32_t callee = calls->items[i].callee;
            if (inference->order[callee] == 0) {
                inference->order[callee] = ++inference->ordered;
                VECTOR_PUSH(queue, callee);
            }
        }
    }
    VECTOR_FREE(queue);
}

static void find_what_is_reached(struct inference *inference)
{
    onward_list calls = {0};
    VECTOR_FOR_EACH (const struct code_site, site, inference->index->sites) {
        if (is_uncounted(inference, (uint32_t)site->callee)) {
            VECTOR_PUSH(calls, (struct onward){site->caller, (uint32_t)site->callee});
        }
    }
    VECTOR_SORT_BY_KEY(calls);
    order_from(inference, &calls, true);
    order_from(inference, &calls, false);
    VECTOR_FREE(calls);
}

/* A caller that left no trace is believed only on a direct way from one that did. */
static double weight_of(const struct inference *inference, const struct code_site *site)
{
    const struct builder *builder = inference->builder;
    const struct image_function *caller = &builder->code.functions[site->caller];
    bool ran = inference->ran[site->caller];
    uint32_t order = inference->order[site->caller];
    if ((!ran && (order == 0 || order > inference->order[site->callee])) ||
        (caller->flags & IMAGE_FUNCTION_RUNTIME) ||
        !link_is_wanted(builder, builder->entry_rows[site->caller],
                        builder->entry_rows[site->callee])) {
        return 0;
    }
    uint64_t start = site->address - MIN(REACH, site->address - caller->address);
    uint64_t last = MIN(site->address + REACH, caller->address + caller->size - 1);
    const struct profile_store *store = builder->profile->store;
    size_t before = start > 0 ? VECTOR_COUNT_UP_TO(store->samples, start - 1) : 0;
    return inference->events_before[VECTOR_COUNT_UP_TO(store->samples, last)] -
           inference->events_before[before] + (ran ? RAN_WEIGHT : REACHED_WEIGHT);
}

/* The guesses for one function add up to a single call, so that they yield to any that is counted.
 */
static void link_callers(struct inference *inference, uint32_t function)
{
    struct builder *builder = inference->builder;
    struct code_sites sites = call_index_sites(inference->index, function);
    double sum = 0;
    double most = 0;
    VECTOR_FOR_EACH (const struct code_site, site, sites) {
        double weight = weight_of(inference, site);
        sum += weight;
        most = MAX(most, weight);
    }
    VECTOR_FOR_EACH (const struct code_site, site, sites) {
        double weight = weight_of(inference, site);
        if (weight > 0 && (weight >= RAN_WEIGHT || most < RAN_WEIGHT)) {
            VECTOR_PUSH(builder->links,
                        (struct link){.rows = link_rows(builder->entry_rows[site->caller],
                                                        builder->entry_rows[function]),
                                      .guess = weight / sum});
            list_needy(inference, site->caller);
        }
    }
}

void uncounted_link(struct builder *builder)
{
    struct profile *profile = builder->profile;
    size_t count = builder->code.function_count;
    struct inference inference = {
        .builder = builder,
        .index = code_index(&builder->code),
        .ran = memory_allocate(count, sizeof(bool)),
        .order = memory_allocate(count, sizeof(uint32_t)),
        .listed = memory_allocate(count, sizeof(bool)),
        .events_before = memory_allocate(profile->store->samples.count + 1, sizeof(double)),
    };
    find_what_ran(&inference);
    find_what_is_reached(&inference);
    for (size_t i = 0; i < inference.needy.count; i++) {
        link_callers(&inference, inference.needy.items[i]);
    }
    VECTOR_FOR_EACH (const struct kept_sample, sample, profile->store->samples) {
        uint32_t function = image_function_at(profile->image, sample->pc);
        if (sample->row < profile->store->first_pseudo_row && inference.listed[function]) {
            profile->summary.uncounted_seconds += sample->seconds;
        }
    }
    VECTOR_FREE(inference.needy);
    free(inference.ran);
    free(inference.order);
    free(inference.listed);
    free(inference.events_before);
}
