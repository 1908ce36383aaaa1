/* What the steps that build a profile share. build.c runs them in order. */
#ifndef ANALYSIS_BUILDER_H
#define ANALYSIS_BUILDER_H

#include "analysis/landings.h"
#include "analysis/options.h"
#include "analysis/profile.h"
#include "analysis/store.h"

/* Calls or time between two rows. Those of one pair are summed into an edge. */
struct link {
    uint64_t rows; /* the caller in the high half */
    uint64_t calls;
    double self;
    double children;
    double guess; /* its weight, where calls were not counted */
};

/* The handlers that the timer may have waited for on one core, and where their time goes. */
struct suspects {
    uint32_t core;
    uint32_t count;
    const char *names; /* "A or B" */
    uint32_t sole;     /* the context number of the only one, or 0 */
    uint32_t row;
    uint32_t context;
    uint32_t masked_row; /* these two for time that may have been masked instead */
    uint32_t masked_context;
};

struct builder {
    struct profile *profile;
    const struct capture *capture;
    const struct profile_options *options;
    struct code_reader code;
    uint32_t *entry_rows; /* for each of the image's functions, the row that its calls go to */
    bool *dropped;        /* for each row: the options leave its samples out */
    VECTOR(struct link) links;

    struct landings landings;
    bool wakes_promptly; /* a sample that ends a sleep is on time, unless a handler ran */
    VECTOR(struct suspects) suspects; /* of the cores whose timer may wait for a handler */
    uint32_t any_handler_row;
    bool *idle_functions; /* by function: an RTOS runs it when it has nothing to do */
    bool any_idle_function;
    struct image_range idle_loop; /* where a kernel that has no idle task waits */
    bool *idle_contexts;          /* by context: it is an RTOS's idle task */

    /* Evidence for the diagnoses. */
    double blocked_seconds; /* in format 1, masked time that did not end at an unmask */
    double blocked_events;
    uint64_t unknown_calls;
    uint64_t clobbered_calls; /* those of them whose callee had lost its return address */
};

/* Firmware that was counted without the runtime has no overhead, whatever its functions' names. */
static inline bool has_profiler(const struct builder *builder)
{
    return builder->code.exact_arcs || !profile_is_exact(builder->profile);
}

static inline uint64_t link_rows(uint32_t caller, uint32_t callee)
{
    return (uint64_t)caller << 32 | callee;
}

static inline bool link_is_wanted(const struct builder *builder, uint32_t caller, uint32_t callee)
{
    const struct profile_options *options = builder->options;
    const struct profile_row *rows = builder->profile->rows.items;
    return options->keep_arc == NULL ||
           options->keep_arc(options->user, &rows[caller], &rows[callee]);
}

#endif
