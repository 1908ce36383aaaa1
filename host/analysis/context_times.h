/* The time of each task and handler, by instruction. */
#ifndef ANALYSIS_CONTEXT_TIMES_H
#define ANALYSIS_CONTEXT_TIMES_H

#include "analysis/profile.h"

struct context_time {
    uint64_t address; /* 0 where the row is not `detailed`, or its time lies at no address */
    uint32_t context; /* in the profile's `contexts` */
    uint32_t row;
    double seconds;
    double events;
};

typedef VECTOR(struct context_time) context_time_list;

/* `detailed` has a flag for each row. The caller frees the list. */
context_time_list context_times(const struct profile *profile, const bool *detailed);

/* For each context of the capture, its place in the profile's, or NO_INDEX. The caller frees it. */
uint32_t *context_positions(const struct profile *profile);

#endif
