/* Where a sample goes: into the ring if a host reads it and there is room, and else into the sample
 * table. Only the timer interrupt records, or code that masks it. */
#ifndef BAREPROF_RECORDER_H
#define BAREPROF_RECORDER_H

#include "histogram.h"
#include "ring.h"

extern struct bareprof_recorder_state {
    uint32_t tabled;           /* the events in the sample table */
    volatile uint32_t freezes; /* while there are any, the table is being sent or zeroed */
    bool run_in_ring;
} BAREPROF_PER_CORE(bareprof_recorder);

#ifdef BAREPROF_STACKS
#define bareprof_recorder_reserve(events) 0u
#define bareprof_record_one(pc, tag, random) ((void)(tag), (void)(random))
#define bareprof_recorder_attend() ((void)0)
#else

/* Chooses the place for a run of up to so many single events, and returns how many may come. The
 * run must end before anything else is recorded, and before the table is frozen. */
BAREPROF_INLINE uint32_t bareprof_recorder_reserve(uint32_t events)
{
    uint32_t pairs = bareprof_ring_room() / 2;
    bareprof_recorder.run_in_ring = pairs != 0;
    return pairs != 0 && pairs < events ? pairs : events;
}

/* One event of such a run. */
BAREPROF_INLINE void bareprof_record_one(uint32_t pc, uint32_t tag, uint32_t random)
{
    bareprof_control.totals.events++;
    if (bareprof_recorder.run_in_ring) {
        bareprof_ring_put_pair(pc, tag << BAREPROF_KIND_BITS | BAREPROF_KIND_SAMPLE);
    } else {
        bareprof_recorder.tabled++;
        bareprof_histogram_add_one(pc, tag, random);
    }
}

/* Now and then. */
BAREPROF_INLINE void bareprof_recorder_attend(void)
{
    bareprof_histogram_weigh(bareprof_recorder.tabled);
}

#endif

/* Any number of events. In a build with stacks, `registers` lead to the callers. */
BAREPROF_UNTRACED void bareprof_record(uint32_t pc, uint32_t tag, uint32_t events,
                                       const void *registers);

/* More events where the last call of bareprof_record put its own. */
BAREPROF_UNTRACED void bareprof_record_again(uint32_t events);

/* Zeroes the sample table. A handler that has preempted a recording may call it too: the table is
 * then zeroed as that recording ends. */
BAREPROF_UNTRACED void bareprof_recorder_empty(void);

/* Call it once a host has zeroed the sample table. */
BAREPROF_UNTRACED void bareprof_recorder_forget(void);

#endif
