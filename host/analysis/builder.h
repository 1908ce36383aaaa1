/* What the steps that build a profile share. build.c runs them in order. */
#ifndef ANALYSIS_BUILDER_H
#define ANALYSIS_BUILDER_H

#include "analysis/code_reader.h"
#include "analysis/options.h"
#include "analysis/profile.h"
#include "analysis/store.h"

/* Calls or time between two rows. Those of one pair are summed into an edge. */
struct link {
    uint64_t rows; /* the caller in the high half */
    uint64_t calls;
    double self;
    double children;
};

struct builder {
    struct profile *profile;
    const struct capture *capture;
    const struct profile_options *options;
    struct code_reader code;
    uint32_t *entry_rows; /* for each of the image's functions, the row that its calls go to */
    bool *dropped;        /* for each row: the options leave its samples out */
    VECTOR(struct link) links;

    /* Evidence for the diagnoses. */
    double blocked_seconds; /* masked time that did not end where interrupts are unmasked */
    double blocked_events;
    uint64_t unknown_calls;
    uint64_t clobbered_calls; /* those of them whose callee had lost its return address */
};

static inline uint64_t link_rows(uint32_t caller, uint32_t callee)
{
    return (uint64_t)caller << 32 | callee;
}

#endif
