/* How busy each core is. The profiler's time has to come from somewhere: firmware that waits for
 * its next tick or request loses idle time to it, and firmware that never waits just runs longer.
 */
#ifndef ANALYSIS_LOAD_H
#define ANALYSIS_LOAD_H

#include "analysis/builder.h"

struct amount {
    double seconds;
    double events;
};

/* What was sampled on one core, whatever the filter. */
struct core_tally {
    struct amount all;
    struct amount idle;
    struct amount hooks;
    double unsure_seconds;  /* idle or masked */
    double handler_seconds; /* the timer's own, which is not in `all` */
};

/* By how much each idle sample grows, as the profiler's time goes back to idle. */
struct amount load_idle_growth(const struct core_tally *tally);

/* Sets the figures of each core, and the summary's load. There is a tally for each core.
 * `ratio` is the variance of the count of idle samples, as a part of the binomial one. */
void load_measure(struct builder *builder, const struct core_tally *tallies, double ratio);

#endif
