/* Where the time of one pass went. */
#ifndef ANALYSIS_TIMELINE_EXPLAIN_H
#define ANALYSIS_TIMELINE_EXPLAIN_H

#include "analysis/timeline/history.h"

/* What the pass's owner was doing. */
enum part_kind {
    PART_RUNNING,
    PART_ASLEEP,
    PART_WAITING,      /* blocked, while `track` ran */
    PART_READY,        /* able to run, while `track` ran */
    PART_SWITCHED_OUT, /* one of those two; the timeline does not say which */
    PART_INTERRUPTED,  /* by the handler `track` */
    PART_KINDS
};

struct part {
    uint64_t ticks;
    uint32_t kind;
    uint32_t track;  /* who had the core */
    uint32_t object; /* these two as in history_wait, for PART_WAITING */
    uint32_t reason;
    uint64_t asleep; /* part of `ticks` */

    /* The deepest function that half of the samples or more were in, or NO_INDEX. */
    uint32_t node;
    size_t samples;
    size_t samples_in_node;
};

typedef VECTOR(struct part) part_list;

/* The parts add up to the pass, and the longest is first. The caller frees the list. */
part_list history_explain(const struct history *history, const struct history_pass *pass);

#endif
