/* The ring of records: the one way by which a running profile reaches a host. The runtime moves the
 * head and the reader moves the tail, so neither waits for the other. */
#ifndef BAREPROF_RING_H
#define BAREPROF_RING_H

#include "runtime.h"

#define BAREPROF_RING_WORDS (BAREPROF_RING_BYTES / 4u)

extern volatile uint32_t bareprof_ring[BAREPROF_RING_WORDS];

/* The words that the reader has yet to take. */
BAREPROF_INLINE uint32_t bareprof_ring_used(void)
{
    return bareprof_control.ring.head - bareprof_control.ring.tail;
}

/* Adds a record, whose last word is its tag. False if nobody reads the ring, or it is full. Nothing
 * else that writes to the ring may preempt this. */
BAREPROF_INLINE bool bareprof_ring_put(const uint32_t *words, uint32_t count)
{
    uint32_t head = bareprof_control.ring.head;
    if (bareprof_control.mode != BAREPROF_TO_RING ||
        head + count - bareprof_control.ring.tail > BAREPROF_RING_WORDS) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        bareprof_ring[(head + i) % BAREPROF_RING_WORDS] = words[i];
    }
    bareprof_control.ring.head = head + count;
    return true;
}

#endif
