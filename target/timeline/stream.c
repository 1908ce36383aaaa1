#include "../runtime.h"

#ifdef BAREPROF_TIMELINE

#include "../semihost/launch.h"
#include "stream.h"

/* A reader that joins anywhere finds the time and the task within so many words. */
#define SYNC_INTERVAL (BAREPROF_RING_WORDS < 512 ? BAREPROF_RING_WORDS / 4 * 3 : 256u)

/* What may come before an event: a GAP, a SYNC and a DELAY. */
#define MOST_PREFIX_WORDS 5u

/* After a loss, the ring must empty this far. Else every few events would stand between gaps. */
#define ROOM_AFTER_LOSS (BAREPROF_RING_WORDS / 2)

#define MOST_LOST (UINT32_MAX >> BAREPROF_KIND_BITS)

struct bareprof_timeline_table BAREPROF_PER_CORE(bareprof_timeline);
struct bareprof_stream_state BAREPROF_PER_CORE(bareprof_stream);

BAREPROF_INLINE uint32_t bareprof_room(void)
{
    struct bareprof_timeline_header *header = &bareprof_timeline.header;
    if (bareprof_control.mode != BAREPROF_TO_RING) {
        return (header->flags & BAREPROF_TIMELINE_FROZEN) != 0 ? 0 : BAREPROF_RING_WORDS;
    }
    header->flags &= ~BAREPROF_TIMELINE_FROZEN;
    uint32_t used = bareprof_ring_used();
    return used < BAREPROF_RING_WORDS ? BAREPROF_RING_WORDS - used : 0;
}

/* The room, or 0 if it is too little for so many words and their prefixes. */
BAREPROF_INLINE uint32_t bareprof_room_for(uint32_t words)
{
    uint32_t wanted =
        bareprof_timeline.header.lost != 0 ? ROOM_AFTER_LOSS : words + MOST_PREFIX_WORDS;
    uint32_t room = bareprof_room();
    if (BAREPROF_SELDOM(room < wanted) && bareprof_launch_empty_ring()) {
        room = bareprof_room();
    }
    return room >= wanted ? room : 0;
}

BAREPROF_INLINE uint32_t bareprof_write(uint32_t head, uint32_t word)
{
    bareprof_ring[head % BAREPROF_RING_WORDS] = word;
    return head + 1;
}

/* Publishes the words up to `head`, and lets events in up to the next SYNC or the end of the room.
 */
BAREPROF_INLINE void bareprof_publish(uint32_t head, uint32_t room)
{
    uint32_t left = room - (head - bareprof_control.ring.head);
    uint32_t due = bareprof_stream.sync_at - head;
    due = due <= SYNC_INTERVAL && bareprof_timeline.header.lost == 0 ? due : 0;
    bareprof_control.ring.head = head;
    bareprof_stream.limit = head + (left < due ? left : due);
}

/* Brings the header's time up to that of the last event. */
BAREPROF_INLINE void bareprof_keep_time(void)
{
    struct bareprof_timeline_header *header = &bareprof_timeline.header;
    uint32_t passed = bareprof_stream.now - bareprof_stream.timed_at;
    bareprof_stream.timed_at = bareprof_stream.now;
    header->time += passed;
    header->time_high += header->time < passed;
}

BAREPROF_UNTRACED static uint32_t bareprof_write_sync(uint32_t head)
{
    struct bareprof_timeline_header *header = &bareprof_timeline.header;
    if (header->lost != 0) {
        head = bareprof_write(head, BAREPROF_KIND_GAP | header->lost << BAREPROF_KIND_BITS);
        header->lost = 0;
    }
    head = bareprof_write(head, header->time);
    head = bareprof_write(head, BAREPROF_EVENT(BAREPROF_KIND_SYNC, bareprof_stream.task) |
                                    header->time_high << BAREPROF_DELTA_SHIFT);
    bareprof_stream.sync_at = head + SYNC_INTERVAL;
    return head;
}

bool bareprof_put_event(uint32_t event, const uint32_t *words, uint32_t count)
{
    struct bareprof_timeline_header *header = &bareprof_timeline.header;
    struct bareprof_stream_state *stream = &bareprof_stream;
    uint32_t now = bareprof_steady_read();
    uint32_t delta = now - stream->now;
    bareprof_keep_time();
    stream->now = now;

    uint32_t head = bareprof_control.ring.head;
    uint32_t room = bareprof_room_for(count + 1);
    if (room == 0) {
        header->lost_at = head;
        header->lost += header->lost < MOST_LOST;
        stream->limit = head;
        return false;
    }
    if (header->lost != 0 || stream->sync_at - head - 1 >= SYNC_INTERVAL) {
        head = bareprof_write_sync(head);
    }
    if (delta >> (32 - BAREPROF_DELTA_SHIFT) != 0) {
        head = bareprof_write(bareprof_write(head, delta), BAREPROF_KIND_DELAY);
        delta = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        head = bareprof_write(head, words[i]);
    }
    bareprof_publish(bareprof_write(head, event | delta << BAREPROF_DELTA_SHIFT), room);
    return true;
}

bool bareprof_put_words(const uint32_t *words, uint32_t count, uint32_t tag)
{
    uint32_t head = bareprof_control.ring.head;
    uint32_t room = bareprof_room_for(count + 1);
    if (room == 0) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        head = bareprof_write(head, words[i]);
    }
    bareprof_publish(bareprof_write(head, tag), room);
    bareprof_timeline.header.lost_at = bareprof_control.ring.head;
    return true;
}

/* The time of a stop is left out, since the counter may stop too. */
BAREPROF_COLD void bareprof_stream_open(void)
{
    struct bareprof_stream_state *stream = &bareprof_stream;
    stream->recording = BAREPROF_MAGIC;
    stream->timed_at = stream->now = bareprof_steady_read();
    stream->sync_at = bareprof_control.ring.head;
    bareprof_put_event(BAREPROF_EVENT(BAREPROF_KIND_NOTICE, BAREPROF_NOTICE_STARTED), NULL, 0);
}

BAREPROF_COLD void bareprof_stream_close(void)
{
    bareprof_stream.sync_at = bareprof_control.ring.head;
    bareprof_put_event(BAREPROF_EVENT(BAREPROF_KIND_NOTICE, BAREPROF_NOTICE_STOPPED), NULL, 0);
    bareprof_keep_time();
    bareprof_stream.limit = bareprof_control.ring.head;
    bareprof_stream.recording = 0;
}

BAREPROF_COLD void bareprof_stream_trigger(enum bareprof_notice why)
{
    bareprof_put_event(BAREPROF_EVENT(BAREPROF_KIND_NOTICE, why), NULL, 0);
    if (bareprof_control.mode != BAREPROF_TO_RING) {
        bareprof_timeline.header.flags |= BAREPROF_TIMELINE_FROZEN;
        bareprof_stream.limit = bareprof_control.ring.head;
    }
}

#endif
