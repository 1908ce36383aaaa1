/* Timing hooks that run while the timer is held off are never sampled, so they look like masked
 * time or a handler's. The timings leave every hook out, and so tell how much of that it is. */
#ifndef ANALYSIS_HIDDEN_HOOKS_H
#define ANALYSIS_HIDDEN_HOOKS_H

#include "analysis/verdicts.h"

/* What the samples saw, in seconds. Start with a zeroed one. */
struct sightings {
    double all;
    double hooks;
    double visible;  /* work at a known PC */
    double hidden;   /* work for which the timer waited */
    double *idle_in; /* by function; likewise the next */
    double *visible_in;
};

/* False with no timings, or where a full table has left some out. */
bool hidden_hooks_possible(const struct builder *builder);

/* Whether samples of this kind may hold hooks. */
bool hidden_hooks_hide_in(enum verdict verdict, bool idle);

void sightings_add(struct sightings *sightings, const struct builder *builder, uint64_t pc,
                   enum verdict verdict, bool idle, double seconds);
void sightings_free(struct sightings *sightings);

/* The part of the hidden work that was really hooks, from 0 to 1. */
double hidden_hooks_part(const struct builder *builder, const struct sightings *sightings);

#endif
