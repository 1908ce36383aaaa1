/* Where a sample goes: into the ring if a host reads it and there is room, and else into the sample
 * table. Only the timer interrupt records, or code that masks it. */
#ifndef BAREPROF_RECORDER_H
#define BAREPROF_RECORDER_H

#include "histogram.h"
#include "ring.h"
#include "schedule.h"

extern struct bareprof_recorder_state {
    uint32_t tabled;           /* the events in the sample table */
    volatile uint32_t freezes; /* while there are any, the table is being sent or zeroed */
} BAREPROF_PER_CORE(bareprof_recorder);

/* Where a run of routine samples goes. */
struct bareprof_reservation {
    bool in_table;
    uint32_t tag; /* as it is written there, for the main thread */
};

#ifdef BAREPROF_STACKS

/* No stack's size is known beforehand, so each goes through bareprof_record. */
#define bareprof_recorder_reserve(reservation, events) (events)
#define bareprof_record_one(reservation, pc, context) ((void)0)
#define bareprof_recorder_release(reservation, events) ((void)0)
#define bareprof_recorder_attend() ((void)0)

#else

/* Chooses the place for a run of up to so many single events, and returns how many may come. It
 * must be released before anything else is recorded, and before the table is frozen. */
BAREPROF_INLINE uint32_t bareprof_recorder_reserve(struct bareprof_reservation *reservation,
                                                   uint32_t events)
{
    uint32_t pairs = bareprof_ring_room() / 2;
    uint32_t tag = bareprof_schedule.rate_tag;
    reservation->in_table = pairs == 0;
    reservation->tag = pairs == 0 ? tag : tag << BAREPROF_KIND_BITS | BAREPROF_KIND_SAMPLE;
    return pairs != 0 && pairs < events ? pairs : events;
}

/* The random word that placed the next event serves the histogram too. */
BAREPROF_INLINE void bareprof_record_one(const struct bareprof_reservation *reservation,
                                         uint32_t pc, uint32_t context)
{
    bareprof_control.totals.events++;
    if (reservation->in_table) {
        bareprof_histogram_add_one(pc, reservation->tag | context, bareprof_schedule.random);
    } else {
        bareprof_ring_put_pair(pc, reservation->tag | context << BAREPROF_KIND_BITS);
    }
}

BAREPROF_INLINE void bareprof_recorder_release(const struct bareprof_reservation *reservation,
                                               uint32_t events)
{
    bareprof_recorder.tabled += reservation->in_table ? events : 0;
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
