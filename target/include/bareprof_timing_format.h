/* What follows the slots of the timing table. Format 1 has none of it. */
#ifndef BAREPROF_TIMING_FORMAT_H
#define BAREPROF_TIMING_FORMAT_H

#include <stdint.h>

struct bareprof_timing_notes {
    uint64_t reserved;
    uint64_t lost_counter; /* calls not timed because the counter stood still */
    uint32_t stalls;       /* times that it was found standing */
    uint32_t unannounced;  /* switches of task or fibre that were noticed only later */
    uint32_t flags;
    uint32_t taken; /* no slot below this one is free */
};
#define BAREPROF_TIMING_HANDLERS_APART 1u /* interrupts run between hooks, so outside all times */
#define BAREPROF_TIMING_UNPRIVILEGED 2u   /* some thread code had no privileges, so no hooks */

#endif
