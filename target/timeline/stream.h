/* Puts the timeline's records into the ring. With a host, an event that finds the ring full is
 * counted as lost. With none, the ring overwrites itself until a trigger freezes it.
 *
 * Everything here needs interrupts masked. */
#ifndef BAREPROF_TIMELINE_STREAM_H
#define BAREPROF_TIMELINE_STREAM_H

#include "../hooks/counter.h"
#include "../include/bareprof_timeline_format.h"
#include "../ring.h"

/* A task's number is its subject. Those beyond the task table share the last. */
#define BAREPROF_OTHER_TASK (BAREPROF_TASK_SLOTS + 1u)

struct bareprof_timeline_table {
    struct bareprof_timeline_header header;
    struct bareprof_passes passes[BAREPROF_TIMELINE_SLOTS];
    struct bareprof_label labels[BAREPROF_TIMELINE_SLOTS];
    struct bareprof_passes tasks[BAREPROF_OTHER_TASK + 1];
};
extern struct bareprof_timeline_table BAREPROF_PER_CORE(bareprof_timeline);

extern struct bareprof_stream_state {
    uint32_t now;       /* the counter at the last event */
    uint32_t limit;     /* until the head is here, a word may go in with no more checks */
    uint32_t task;      /* the running one's number */
    uint32_t recording; /* BAREPROF_MAGIC. The hooks may run before RAM is initialised. */
    uint32_t timed_at;  /* the counter when the header's time was last set */
    uint32_t sync_at;   /* the position from which a SYNC is due */
} BAREPROF_PER_CORE(bareprof_stream);

BAREPROF_INLINE bool bareprof_recording(void)
{
    return bareprof_stream.recording == BAREPROF_MAGIC;
}

/* Adds `count` words and then an event, or loses both. Either way, `now` becomes the time. Returns
 * whether they are in the ring. It must be recording. */
BAREPROF_UNTRACED bool bareprof_put_event(uint32_t event, const uint32_t *words, uint32_t count);

/* Adds whole records that are no events, if there is room. */
BAREPROF_UNTRACED bool bareprof_put_words(const uint32_t *words, uint32_t count, uint32_t tag);

/* Adds an event of one word. False if it is not recording. */
BAREPROF_INLINE bool bareprof_emit(uint32_t event)
{
    struct bareprof_stream_state *stream = &bareprof_stream;
    uint32_t head = bareprof_control.ring.head;
    if (!BAREPROF_SELDOM(head == stream->limit)) {
        uint32_t now = bareprof_steady_read();
        uint32_t delta = now - stream->now;
        if (!BAREPROF_SELDOM(delta >> (32 - BAREPROF_DELTA_SHIFT) != 0)) {
            bareprof_ring[head % BAREPROF_RING_WORDS] = event | delta << BAREPROF_DELTA_SHIFT;
            bareprof_control.ring.head = head + 1;
            stream->now = now;
            return true;
        }
    }
    return bareprof_recording() && (bareprof_put_event(event, NULL, 0), true);
}

BAREPROF_UNTRACED void bareprof_stream_open(void);
BAREPROF_UNTRACED void bareprof_stream_close(void);

/* Records the notice, and keeps what led up to it if no host is reading. */
BAREPROF_UNTRACED void bareprof_stream_trigger(enum bareprof_notice why);

#endif
