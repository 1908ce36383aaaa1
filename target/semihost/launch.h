/* The profile's way out over semihosting, and what a host that starts an emulator may ask for. */
#ifndef BAREPROF_SEMIHOST_LAUNCH_H
#define BAREPROF_SEMIHOST_LAUNCH_H

#include "../runtime.h"

#ifdef BAREPROF_SEMIHOSTING

extern uint32_t bareprof_launch_flags;

/* Whether an emulator's host takes what does not fit in the tables. */
#define bareprof_launch_spills() ((bareprof_launch_flags & BAREPROF_LAUNCH_SPILL) != 0)

/* Only if it does. */
BAREPROF_UNTRACED void bareprof_send_sample(uint32_t key, uint32_t tally);

/* Before the first start. */
BAREPROF_UNTRACED void bareprof_launch_begin(void);

/* Ends the run if its time is up. Else returns the number of events until it should be asked again.
 */
BAREPROF_UNTRACED uint32_t bareprof_launch_attend(void);

BAREPROF_UNTRACED void bareprof_launch_reset(void);
BAREPROF_UNTRACED void bareprof_launch_dump(void);
BAREPROF_UNTRACED void bareprof_launch_fault(void);

#else

#define bareprof_launch_spills() false
#define bareprof_send_sample(key, tally) ((void)0)
#define bareprof_launch_begin() ((void)0)
#define bareprof_launch_attend() BAREPROF_REQUEST_EVENTS
#define bareprof_launch_reset() ((void)0)
#define bareprof_launch_dump() ((void)0)
#define bareprof_launch_fault() ((void)0)

#endif

#endif
