/* gprof's -n and -N, which say whose time counts in the call graph. */
#ifndef REPORT_GPROF_MARKS_H
#define REPORT_GPROF_MARKS_H

#include "report/gprof/symspec.h"

struct marked_graph {
    struct profile
        profile;    /* with the graph's times as marked; it shares all else with its source */
    double *parts;  /* by row, how much of its time counts; NULL if all of it does */
    double seconds; /* the time that counts */
};

/* Times that were measured from stacks stay as they are. The profile must outlive the result. */
struct marked_graph marks_apply(const struct profile *profile, const struct symspec_filter *timed);
void marks_free(struct marked_graph *marked);

static inline double marks_part(const struct marked_graph *marked, uint32_t row)
{
    return marked->parts != NULL ? marked->parts[row] : 1;
}

#endif
