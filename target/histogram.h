/* PC samples in fixed RAM. No sample is dropped, and every address's expected count is its true
 * one.
 *
 * While there is room, each PC has an entry of its own. Once the table is crowded, a sample joins
 * the entry of its line of code, since a line seldom spans two functions. A line that is heavy
 * already is split by PC again. Failing a match, the sample joins the last entry of its set.
 * Whichever entry it joins, it takes over the address with probability 1 / count (Ting, "Data
 * Sketches for Disaggregated Subset Sum and Frequent Item Estimation", 2018).
 *
 * A set is kept in order of count. So most searches end at once, and the last entry is the one
 * with least to lose. */
#ifndef BAREPROF_HISTOGRAM_H
#define BAREPROF_HISTOGRAM_H

#include "runtime.h"

/* The most events that one call adds: half of what a count holds exactly. */
#define BAREPROF_MOST_EVENTS (BAREPROF_COUNT_EXACT / 2 - 1)

/* These two take a fresh random word. */
BAREPROF_UNTRACED void bareprof_histogram_add_one(uint32_t pc, uint32_t tag, uint32_t random);
BAREPROF_UNTRACED void bareprof_histogram_add(uint32_t pc, uint32_t tag, uint32_t events,
                                              uint32_t random);

/* Call it now and then, with the events that the table holds. */
BAREPROF_UNTRACED void bareprof_histogram_weigh(uint32_t events);

/* Call it once the table has been zeroed. */
BAREPROF_UNTRACED void bareprof_histogram_forget(void);

#endif
