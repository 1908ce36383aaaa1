/* What exists only for an emulator that gmonpull starts. There, semihosting is free and cannot
 * fail, so the timer interrupt itself is the ring's reader. */
#ifndef BAREPROF_SEMIHOST_LAUNCH_H
#define BAREPROF_SEMIHOST_LAUNCH_H

#include "../ring.h"

#ifdef BAREPROF_SEMIHOSTING

/* Before the first start. */
BAREPROF_UNTRACED void bareprof_launch_begin(void);

extern uint32_t bareprof_launch_flags; /* 0 until the host's file is open */

BAREPROF_INLINE bool bareprof_launch_reads_ring(void)
{
    return (bareprof_launch_flags & BAREPROF_LAUNCH_RING) != 0;
}

/* Whether the ring should be sent before the next chores are due. */
BAREPROF_INLINE bool bareprof_launch_needs_ring(void)
{
    return bareprof_launch_reads_ring() && bareprof_ring_used() >= BAREPROF_RING_WORDS / 4;
}

/* For a hook that finds the ring full, with interrupts masked. False if that cannot be done now. */
BAREPROF_UNTRACED bool bareprof_launch_empty_ring(void);

/* Sends what is new if it `may_send`, and ends the run if its time is up. Else returns the number
 * of events until it should be called again. */
BAREPROF_UNTRACED uint32_t bareprof_launch_attend(bool may_send);

/* The events that may pass after `pending` more, up to BAREPROF_REQUEST_EVENTS. */
BAREPROF_UNTRACED uint32_t bareprof_launch_events_left(uint32_t pending);

/* Gives the host a copy of a whole packet that the firmware sends elsewhere. */
BAREPROF_UNTRACED void bareprof_launch_copy(const uint32_t *words, uint32_t count);

/* These three need a stopped profile. With no emulator, the first writes through the debugger. */
BAREPROF_UNTRACED void bareprof_launch_dump(void);
BAREPROF_UNTRACED void bareprof_launch_before_reset(void);
BAREPROF_UNTRACED void bareprof_launch_fault(void);

#else

#define bareprof_launch_begin() ((void)0)
#define bareprof_launch_reads_ring() false
#define bareprof_launch_needs_ring() false
#define bareprof_launch_empty_ring() false
#define bareprof_launch_attend(may_send) ((void)(may_send), BAREPROF_REQUEST_EVENTS)
#define bareprof_launch_events_left(pending) BAREPROF_REQUEST_EVENTS
#define bareprof_launch_copy(words, count) ((void)0)
#define bareprof_launch_dump() ((void)0)
#define bareprof_launch_before_reset() ((void)0)
#define bareprof_launch_fault() ((void)0)

#endif

#endif
