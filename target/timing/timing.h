/* Exact timing of functions and regions: what the rest of the runtime calls. */
#ifndef BAREPROF_TIMING_H
#define BAREPROF_TIMING_H

#include "../runtime.h"

#ifdef BAREPROF_TIMING

struct bareprof_timing {
    struct bareprof_timing_header header;
    struct bareprof_timed slots[BAREPROF_TIMING_SLOTS];
    uint64_t no_key; /* ends a search that runs off the slots */
};
extern struct bareprof_timing bareprof_timing;

/* Starts the counter, and measures its rate and the hooks' cost. Once, before the sampler starts.
 */
BAREPROF_UNTRACED void bareprof_timing_calibrate(void);

/* While disabled, the table is left alone and may be zeroed. Interrupts must be masked. */
BAREPROF_UNTRACED void bareprof_timing_enable(bool enable);

/* Around the sampler, so that no function is charged for it. */
BAREPROF_UNTRACED uint32_t bareprof_timing_suspend(void);
BAREPROF_UNTRACED void bareprof_timing_resume(uint32_t time);

#else

#define bareprof_timing_enable(enable) ((void)(enable))
#define bareprof_timing_suspend() 0
#define bareprof_timing_resume(time) ((void)(time))

#endif

#endif
