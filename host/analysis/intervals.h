/* How sure each share is. Until the end, a row's `variance`, `share_low` and `share_high` gather
 * squares of seconds: of the error, and of how far the truth may lie below and above. */
#ifndef ANALYSIS_INTERVALS_H
#define ANALYSIS_INTERVALS_H

#include "analysis/builder.h"

/* What a full table adds to the sampling noise: a variance in seconds squared, and the doubt about
 * time that a histogram gave to one PC on behalf of its whole line of code. */
void intervals_add_variance(struct profile_row *row, double variance);
void intervals_add_line(struct builder *builder, uint64_t pc, double seconds);

enum interval_end {
    INTERVAL_LOW,
    INTERVAL_HIGH,
};

/* An end of the 95% interval for a share of `count` samples. */
double intervals_end(double share, double count, enum interval_end end);

/* `count` is the number of equal samples that would be as precise as those that were taken,
 * and `ratios` are from strata_variance_ratios. */
void intervals_finish(struct profile *profile, double count, const double *ratios);

/* Afterwards: functions that run in handlers may also have had some of <in any handler>. */
void intervals_allow_for_any_handler(const struct builder *builder);

#endif
