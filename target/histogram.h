/* PC samples in fixed RAM. No sample is dropped, and every address's expected count is its true
 * one.
 *
 * While there is room, each PC has an entry of its own. Once the table is crowded, a sample joins
 * the entry of its line of code, since a line seldom spans two functions. A line that is heavy
 * already is split by PC again. Failing a match, the sample joins the smallest entry in reach.
 * Whichever entry it joins, it takes over the address with probability 1 / count (Ting, "Data
 * Sketches for Disaggregated Subset Sum and Frequent Item Estimation", 2018). */
#ifndef BAREPROF_HISTOGRAM_H
#define BAREPROF_HISTOGRAM_H

#include "runtime.h"

#define BAREPROF_ONE_EVENT (1u << BAREPROF_COUNT_SHIFT)

struct bareprof_histogram {
    struct bareprof_entry *entries;
    uint32_t windows; /* the places where a search may start; 0 once samples go to the host */
    uint32_t shift;   /* 0 until the table is crowded, then BAREPROF_LINE_SHIFT */
    uint32_t misses;
    uint32_t heavy;  /* the tally at which a line stops taking in other PCs */
    uint32_t random; /* fresh for each sample */
};

BAREPROF_INLINE void bareprof_histogram_open(struct bareprof_histogram *histogram, void *bank,
                                             uint32_t bytes)
{
    histogram->entries = bank;
    histogram->windows = bytes / (uint32_t)sizeof(struct bareprof_entry) - BAREPROF_WINDOW + 1;
    histogram->shift = 0;
    histogram->misses = 0;
}

/* Call it now and then. Heavy is ten times the mean entry: lower starves cold code of entries, and
 * higher lets small hot functions that share a line take each other's time. */
BAREPROF_INLINE void bareprof_histogram_weigh(struct bareprof_histogram *histogram, uint32_t events)
{
    if (histogram->shift != 0) {
        uint32_t heavy = bareprof_scale(events, UINT32_MAX / BAREPROF_HISTOGRAM_BYTES * 80);
        histogram->heavy =
            (heavy < BAREPROF_MOST_EVENTS ? heavy : BAREPROF_MOST_EVENTS) * BAREPROF_ONE_EVENT;
    }
}

/* `tally` holds the tag, and the events. `shift` is the histogram's, or 0 to keep the sample
 * out of its line's entry. */
BAREPROF_UNTRACED void bareprof_histogram_add(uint32_t pc, uint32_t tally, uint32_t shift,
                                              struct bareprof_histogram *histogram);

#endif
