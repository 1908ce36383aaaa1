/* Where a sample goes: into the ring if a host reads it and there is room, and else into the sample
 * table. Only the timer interrupt records, or code that masks it. */
#ifndef BAREPROF_RECORDER_H
#define BAREPROF_RECORDER_H

#include "histogram.h"
#include "ring.h"

extern struct bareprof_recorder {
    uint32_t tabled;           /* the events in the sample table */
    volatile uint32_t freezes; /* while there are any, the table is being sent or zeroed */
} bareprof_recorder;

#ifndef BAREPROF_STACKS
/* One event at one PC, while the table is not frozen. */
BAREPROF_INLINE void bareprof_record_one(uint32_t pc, uint32_t tag, uint32_t random)
{
    const uint32_t record[] = {pc, tag << BAREPROF_KIND_BITS | BAREPROF_KIND_SAMPLE};
    bareprof_control.totals.events++;
    if (!bareprof_ring_put(record, 2)) {
        bareprof_recorder.tabled++;
        bareprof_histogram_add_one(pc, tag, random);
    }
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
