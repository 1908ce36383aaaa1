/* The call graph's times without stacks: a function's time is shared among its callers by their
 * calls, and a cycle counts as one function. */
#ifndef ANALYSIS_PROPAGATE_H
#define ANALYSIS_PROPAGATE_H

#include "analysis/profile.h"

/* Sets the times of edges and cycles, and each row's children and total. `left_out` may be NULL;
 * else it says, by row, which ones take and hand up no time. */
void propagate_times(struct profile *profile, const bool *left_out);

#endif
