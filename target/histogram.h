/* PC samples in fixed RAM. No sample is dropped, and every address's expected count is its true
 * one.
 *
 * While there is room, each PC has an entry of its own. After that, a sample joins an entry of the
 * same line of code or, failing that, the smallest of a set, and takes over its address with
 * probability 1 / count (Ting, "Data Sketches for Disaggregated Subset Sum and Frequent Item
 * Estimation", 2018). */
#ifndef BAREPROF_HISTOGRAM_H
#define BAREPROF_HISTOGRAM_H

#include "runtime.h"

#define BAREPROF_SET_BYTES (BAREPROF_SET_ENTRIES * (uint32_t)sizeof(struct bareprof_entry))
#define BAREPROF_RANDOM_MULTIPLIER 0x93d765ddu

struct bareprof_histogram {
    struct bareprof_entry *entries;
    uint32_t sets;
    uint32_t merges;
};

BAREPROF_UNTRACED void bareprof_histogram_add(struct bareprof_histogram *histogram, uint32_t pc,
                                              uint32_t tag, uint32_t events, uint32_t random);

#endif
