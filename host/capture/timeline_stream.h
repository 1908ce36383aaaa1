/* Decodes the timeline's records of one ring, in two steps. As they come, they become events whose
 * subjects are still the runtime's slots. The tables that name those may come much later. */
#ifndef CAPTURE_TIMELINE_STREAM_H
#define CAPTURE_TIMELINE_STREAM_H

#include "bareprof_timeline_format.h"
#include "capture/timeline.h"

/* The `id` of a subject of `raw`, unless it was spelled out: then that is its name and key. */
enum timeline_table {
    TIMELINE_TABLE_PASSES,
    TIMELINE_TABLE_LABELS,
    TIMELINE_TABLE_TASKS,
    TIMELINE_TABLE_SAMPLER, /* no table: the header names it */
};
#define TIMELINE_SLOT_ID(table, slot) ((uint64_t)UINT32_MAX << 32 | (table) << 16 | (slot))

struct timeline_stream {
    /* NULL before the first record. A place has a sample's PC word and tag, and the argument of a
     * SAMPLE is its number of events, and that of a MASK the timer's ticks before its time. */
    struct timeline *raw;

    /* Until a SYNC says what time it is, times count from the first event that came. */
    bool synced;
    VECTOR(struct timeline_event) unplaced;
    uint64_t time;
    uint32_t lost; /* events since the last one in `raw` */
    uint32_t task; /* of the last SYNC */

    /* Events from the sampler's start on. They wait for its sample, which belongs before them. */
    VECTOR(struct timeline_event) held;

    /* What records have said of events to come. */
    uint32_t delay;
    uint32_t late;
    struct bareprof_label spelled;
    struct buffer pieces; /* of a sample's record */
};

void timeline_stream_free(struct timeline_stream *stream);

/* Takes a record of one of the timeline's kinds. For a SAMPLED, `sample` is where its pieces say
 * that the code was, or NULL, and `events` how many it stands for. */
void timeline_stream_take(struct timeline_stream *stream, uint32_t tag, struct cursor payload,
                          const struct timeline_place *sample, uint32_t events);

/* Words of the ring never came. */
void timeline_stream_break(struct timeline_stream *stream);

#endif
