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

/* Adds any record, whose last word is its tag. False if there is no room. */
BAREPROF_INLINE bool bareprof_ring_put(const uint32_t *words, uint32_t count)
{
    if (bareprof_ring_room() < count) {
        return false;
    }
    uint32_t head = bareprof_control.ring.head;
    const uint32_t *end = words + count;
#ifdef BAREPROF_STACKS
    if (head % BAREPROF_RING_WORDS + count <= BAREPROF_RING_WORDS) {
        /* A stack that does not wrap, which is nearly every one, goes four words at a time. */
        volatile uint32_t *to = &bareprof_ring[head % BAREPROF_RING_WORDS];
        for (const uint32_t *last = end - count % 4; words != last; words += 4, to += 4) {
            to[0] = words[0];
            to[1] = words[1];
            to[2] = words[2];
            to[3] = words[3];
        }
        head += count - count % 4;
    }
#endif
    while (words != end) {
        bareprof_ring[head++ % BAREPROF_RING_WORDS] = *words++;
    }
    bareprof_control.ring.head = head;
    return true;
}

#endif
