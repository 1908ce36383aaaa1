/* The ring of records: the one way by which a running profile reaches a host. The runtime moves the
 * head and the reader moves the tail, so neither waits for the other. */
#ifndef BAREPROF_RING_H
#define BAREPROF_RING_H

#include "runtime.h"

#define BAREPROF_RING_WORDS (BAREPROF_RING_BYTES / 4u)

extern volatile uint32_t BAREPROF_PER_CORE(bareprof_ring)[BAREPROF_RING_WORDS];

/* The words that the reader has yet to take. */
BAREPROF_INLINE uint32_t bareprof_ring_used(void)
{
    return bareprof_control.ring.head - bareprof_control.ring.tail;
}

/* The words that may be added: none while nobody reads the ring. */
BAREPROF_INLINE uint32_t bareprof_ring_room(void)
{
    uint32_t used = bareprof_ring_used();
    return bareprof_control.mode == BAREPROF_TO_RING && used < BAREPROF_RING_WORDS
               ? BAREPROF_RING_WORDS - used
               : 0;
}

/* Adds a record of two words, for which there must be room. Nothing else that writes to the ring
 * may preempt this, or the next. */
BAREPROF_INLINE void bareprof_ring_put_pair(uint32_t payload, uint32_t tag)
{
    uint32_t head = bareprof_control.ring.head;
    bareprof_ring[head++ % BAREPROF_RING_WORDS] = payload;
    bareprof_ring[head++ % BAREPROF_RING_WORDS] = tag;
    bareprof_control.ring.head = head;
}

/* A long record is copied so many words at a time, so its buffer must have that many to spare. */
#define BAREPROF_RING_GROUP 4u
#ifdef BAREPROF_STACKS
#define BAREPROF_RECORDS_ARE_LONG true
#else
#define BAREPROF_RECORDS_ARE_LONG false
#endif

/* Adds any record, whose last word is its tag. False if there is no room. */
BAREPROF_INLINE bool bareprof_ring_put(const uint32_t *words, uint32_t count)
{
    uint32_t room = bareprof_ring_room();
    uint32_t head = bareprof_control.ring.head;
    uint32_t place = head % BAREPROF_RING_WORDS;
    const uint32_t *end = words + count;
    uint32_t reach = count + BAREPROF_RING_GROUP - 1;
    if (BAREPROF_RECORDS_ARE_LONG && reach <= room && place + reach <= BAREPROF_RING_WORDS) {
        for (volatile uint32_t *to = &bareprof_ring[place]; words < end; words += 4, to += 4) {
            uint32_t first = words[0], second = words[1], third = words[2], fourth = words[3];
            to[0] = first;
            to[1] = second;
            to[2] = third;
            to[3] = fourth;
        }
    } else if (count <= room) {
        while (words != end) {
            bareprof_ring[place++ % BAREPROF_RING_WORDS] = *words++;
        }
    } else {
        return false;
    }
    bareprof_control.ring.head = head + count;
    return true;
}

#endif
