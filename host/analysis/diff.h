/* Two profiles side by side, with sampling noise told apart from change. Functions are matched by
 * name, so code may move. Idle time is no cost, and is left out. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "analysis/profile.h"

/* The chance that noise is taken for a change: in the total, and in any of the functions. */
#define DIFF_FALSE_ALARM 0.01

/* What is the same in both runs. Times and calls are given for one of these. */
enum diff_basis {
    DIFF_PER_RUN,    /* both did the same work */
    DIFF_PER_SECOND, /* both did the same work each second, and idled for the rest */
    DIFF_PER_CALL,   /* each call of `unit` is the same work */
};

/* What costs are given in. Two exact profiles are compared in counts, and have no noise. */
enum diff_measure {
    DIFF_SECONDS,
    DIFF_INSTRUCTIONS,
    DIFF_CYCLES, /* if both have them for the same core */
};

enum diff_side {
    DIFF_OLD,
    DIFF_NEW,
    DIFF_SIDES,
};

struct diff_row {
    char *name;
    double seconds[DIFF_SIDES];
    double cost[DIFF_SIDES]; /* in the diff's measure, as are `change` and `noise` */
    double variance[DIFF_SIDES];
    double calls[DIFF_SIDES];
    double change; /* above 0 is slower */
    double noise;  /* a change up to this size may be chance */
    bool time_changed;
    bool calls_changed;
    bool is_new; /* the old ELF has no such function */
};

struct diff {
    const struct profile *profiles[DIFF_SIDES];
    enum diff_basis basis;
    const char *unit;
    enum diff_measure measure;
    double scales[DIFF_SIDES]; /* from a whole run to one unit of the basis */
    bool has_calls;            /* both runs counted them */

    /* The fraction by which the total can rise at most. Per second, only idle time can be used up.
     */
    double headroom;

    struct diff_row total;
    VECTOR(struct diff_row)
    rows; /* changed times, changed calls, the rest; each by size of change */
};

/* `per` is "run", "second", the name of a function or region, or NULL to go by how the runs ended.
 * It and the profiles must outlive the result, which needs diff_free even after a failure. */
bool diff_build(const struct profile *older, const struct profile *newer, const char *per,
                struct diff *diff, struct error *error);
void diff_free(struct diff *diff);

double diff_cost_with_callees(const struct diff *diff, enum diff_side side, uint32_t row);

/* Works out the change of any figure from its costs, and its noise if it comes from samples. */
void diff_judge(const struct diff *diff, bool sampled, struct diff_row *row);

/* The function that gained most time, of those beyond noise if there are any; or NULL. */
const struct diff_row *diff_culprit(const struct diff *diff);

#endif
