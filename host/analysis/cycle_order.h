/* A tree cannot hold a cycle, so some calls must be taken as going back up. Sharing a cycle's time
 * by the calls that enter it would not do: an interpreter is entered once, and a helper of its is
 * entered from elsewhere many times. The member that most time passes through goes first. */
#ifndef ANALYSIS_CYCLE_ORDER_H
#define ANALYSIS_CYCLE_ORDER_H

#include "analysis/profile.h"

/* Like `callers_first`, but within a cycle too. The caller frees it. */
uint32_t *order_through_cycles(const struct profile *profile);

#endif
