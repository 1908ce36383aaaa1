/* The table of timed functions and regions. */
#ifndef BAREPROF_TIMING_SLOTS_H
#define BAREPROF_TIMING_SLOTS_H

#include "timing.h"

/* Where calls go that the table does not take: one slot for functions and one for regions. */
BAREPROF_UNTRACED struct bareprof_timed *bareprof_untimed(bool region);

/* The slot for an address on the track with this salt. If the table is full, the untimed one. */
BAREPROF_UNTRACED struct bareprof_timed *bareprof_claim_slot(uintptr_t address, uint32_t salt,
                                                             bool region);

BAREPROF_INLINE bool bareprof_is_region(const struct bareprof_timed *slot)
{
    return slot == bareprof_untimed(true) || (slot->unfinished & BAREPROF_TIMED_REGION) != 0;
}

/* Writes the calibration into the table's header, which a reset or a host may have zeroed. */
BAREPROF_UNTRACED void bareprof_publish_calibration(void);

#endif
