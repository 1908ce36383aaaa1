/* The sampler takes one sample in each period, at a random point. So a function that runs for
 * several periods at a stretch is uncertain only at the ends of each stretch, and its count varies
 * far less than that of independent samples would. The order of the samples shows by how much. */
#ifndef ANALYSIS_STRATA_H
#define ANALYSIS_STRATA_H

#include "analysis/profile.h"

/* Consecutive events of one row. */
struct strata_run {
    uint32_t row;  /* NO_INDEX for time that is in no share */
    double events; /* 0 between two runs of the firmware */
};

/* For each row, the variance of its count as a part of the binomial one: above 0, and at most 1.
 * The rows have their events, of which `runs` may hold only some. Neighbours of one row are joined
 * in place. The caller frees the result. */
double *strata_variance_ratios(const struct profile *profile, struct strata_run *runs,
                               size_t count);

#endif
