/* PC samples in fixed RAM. No sample is dropped, and every address's expected count is its true
 * one.
 *
 * While there is room, each PC has an entry of its own. Once the table is crowded, a sample joins
 * the entry of its line of code, since a line seldom spans two functions. A line that is heavy
 * already is split by PC again. Failing a match, the sample joins the last entry of its set.
 * Whichever entry it joins, it takes over the address with probability 1 / count (Ting, "Data
 * Sketches for Disaggregated Subset Sum and Frequent Item Estimation", 2018).
 *
 * A set is kept in order of count. So most searches end at once, and the last entry is the one
 * with least to lose. */
#ifndef BAREPROF_HISTOGRAM_H
#define BAREPROF_HISTOGRAM_H

#include "runtime.h"

#define BAREPROF_ONE_EVENT (1u << BAREPROF_COUNT_SHIFT)
#define BAREPROF_SET_BYTES (BAREPROF_WAYS * (uint32_t)sizeof(struct bareprof_entry))

/* Searches that may fail before the table counts as crowded. */
#define BAREPROF_PATIENCE (BAREPROF_HISTOGRAM_BYTES / 256)

struct bareprof_histogram {
    struct bareprof_entry *entries;
    uint32_t sets;  /* 0 once samples go to the host */
    uint32_t heavy; /* the tally at which a line stops taking in other PCs; 0 until crowded */
    uint32_t misses;
    uint32_t random; /* fresh for each sample */
};

BAREPROF_INLINE void bareprof_histogram_open(struct bareprof_histogram *histogram, void *bank,
                                             uint32_t bytes)
{
    histogram->entries = bank;
    histogram->sets = bytes / BAREPROF_SET_BYTES;
    histogram->heavy = 0;
    histogram->misses = 0;
}

/* Call it now and then, with the events so far. */
BAREPROF_INLINE void bareprof_histogram_weigh(struct bareprof_histogram *histogram, uint32_t events)
{
    if (histogram->misses >= BAREPROF_PATIENCE) {
        uint32_t heavy =
            bareprof_scale(events, UINT32_MAX / BAREPROF_HISTOGRAM_BYTES * BAREPROF_HEAVY_BYTES);
        histogram->heavy =
            (heavy < BAREPROF_MOST_EVENTS ? heavy : BAREPROF_MOST_EVENTS) * BAREPROF_ONE_EVENT;
    }
}

BAREPROF_INLINE struct bareprof_entry *bareprof_set_of(const struct bareprof_histogram *histogram,
                                                       uint32_t word)
{
    struct bareprof_entry *entries = histogram->entries;
    uint32_t sets = histogram->sets;
    BAREPROF_TOGETHER(entries, sets);
    entries += (size_t)bareprof_scale(word * BAREPROF_HASH_MULTIPLIER, sets) * BAREPROF_WAYS;
    BAREPROF_OPAQUE(entries);
    return entries;
}

/* For an entry that is about to grow, and is not first in its set. One step forward for each sample
 * keeps the set in order. Returns where the entry is now. */
BAREPROF_INLINE struct bareprof_entry *bareprof_promote(struct bareprof_entry *entry, uint32_t key,
                                                        uint32_t tally)
{
    uint32_t passed = entry[-1].tally;
    if (BAREPROF_SELDOM(passed <= tally)) {
        entry->key = entry[-1].key;
        entry->tally = passed;
        entry--;
        entry->key = key;
        entry->tally = tally;
    }
    return entry;
}

/* The tags must agree too, since two PCs far apart can have one key. */
BAREPROF_INLINE bool bareprof_holds(uint32_t other_key, uint32_t held, uint32_t key, uint32_t tally)
{
    return other_key == key && (held ^ tally) << (32 - BAREPROF_TAG_BITS) == 0;
}

/* A sample that wins the entry gives it its PC and tag. Returns the tally to store. */
BAREPROF_INLINE uint32_t bareprof_merge(struct bareprof_entry *entry, uint32_t key, uint32_t tally,
                                        uint32_t sum, bool wins)
{
    if (BAREPROF_SELDOM(wins)) {
        entry->key = key;
        sum ^= (sum ^ tally) & BAREPROF_TAG_MASK;
    }
    return sum | BAREPROF_ENTRY_MERGED;
}

/* Adds one event to the entry of its line, or to the last of the set. False if that entry is heavy,
 * or the table is not crowded. */
BAREPROF_INLINE bool bareprof_add_to_line(uint32_t key, uint32_t tally, uint32_t random,
                                          struct bareprof_histogram *histogram)
{
    uint32_t heavy = histogram->heavy;
    if (heavy == 0) {
        return false;
    }
    uint32_t line = key >> BAREPROF_LINE_SHIFT;
    struct bareprof_entry *entry = bareprof_set_of(histogram, line);
    uint32_t other = entry->key;
    uint32_t sum = entry->tally;
    if (other >> BAREPROF_LINE_SHIFT != line) {
        const struct bareprof_entry *last = entry + BAREPROF_WAYS - 1;
        do {
            other = (++entry)->key;
        } while (other >> BAREPROF_LINE_SHIFT != line && entry != last);
        BAREPROF_OPAQUE(entry);
        sum = entry->tally;
        entry = bareprof_promote(entry, other, sum);
    }
    if (sum >= heavy) {
        return false;
    }
    sum += BAREPROF_ONE_EVENT;
    bool wins = bareprof_scale(random, sum >> BAREPROF_COUNT_SHIFT) == 0;
    entry->tally = bareprof_merge(entry, key, tally, sum, wins);
    return true;
}

/* Adds any number of events to the entry of their PC, to a free one, or to the last of the set. */
BAREPROF_UNTRACED void bareprof_add_to_pc(uint32_t key, uint32_t tally,
                                          struct bareprof_histogram *histogram);

#endif
