#include "histogram.h"

#include "semihost/launch.h"

#if !defined(BAREPROF_OFF) && !defined(BAREPROF_STACKS)

/* Adds a sample to the last entry of its set, or to its own if that is large. Past the exact range,
 * a unit of the count is several events, and it is added at random. */
BAREPROF_COLD static void bareprof_join(uint32_t key, uint32_t tally,
                                        struct bareprof_histogram *histogram,
                                        struct bareprof_entry *entry)
{
    if (bareprof_launch_spills()) {
        histogram->sets = 0;
        bareprof_send_sample(key, tally);
        return;
    }
    uint32_t held = entry->tally;
    uint32_t added = tally >> BAREPROF_COUNT_SHIFT;
    uint32_t units = held >> BAREPROF_COUNT_SHIFT;
    uint32_t limit = BAREPROF_COUNT_EXACT;
    if (units >= BAREPROF_COUNT_EXACT) {
        uint32_t scale = BAREPROF_COUNT_SCALE(units);
        uint32_t draw = histogram->random * BAREPROF_HASH_MULTIPLIER; /* apart from the lottery's */
        added = (added + (draw >> (32 - scale))) >> scale;
        limit = 2 * BAREPROF_COUNT_OCTAVE - (units + 1) / (2 * BAREPROF_COUNT_EXACT);
        units = BAREPROF_COUNT_OCTAVE + units % BAREPROF_COUNT_OCTAVE;
    }
    /* The unit changes at the end of an octave. The host makes up what is cut off here. */
    added = added < limit - units ? added : limit - units;
    uint32_t sum = held + added * BAREPROF_ONE_EVENT;
    if (!bareprof_holds(entry->key, held, key, tally)) {
        histogram->misses++;
        entry = bareprof_promote(entry, entry->key, held);
        bool wins = bareprof_scale(histogram->random, units + added) < added;
        sum = bareprof_merge(entry, key, tally, sum, wins);
    }
    entry->tally = sum;
}

void bareprof_add_to_pc(uint32_t key, uint32_t tally, struct bareprof_histogram *histogram)
{
    struct bareprof_entry *entry = bareprof_set_of(histogram, key);
    uint32_t other = entry->key;
    uint32_t held = entry->tally;
    if (BAREPROF_SELDOM(!bareprof_holds(other, held, key, tally))) {
        const struct bareprof_entry *last = entry + BAREPROF_WAYS - 1;
        do {
            if (BAREPROF_SELDOM(other == 0) && entry->tally == 0) {
                entry->key = key;
                entry->tally = tally;
                return;
            }
            if (BAREPROF_SELDOM(entry == last)) {
                bareprof_join(key, tally, histogram, entry);
                return;
            }
            other = (++entry)->key;
        } while (other != key || !bareprof_holds(other, held = entry->tally, key, tally));
        BAREPROF_OPAQUE(entry);
        entry = bareprof_promote(entry, key, held);
    }
    uint32_t events = tally >> BAREPROF_COUNT_SHIFT;
    BAREPROF_OPAQUE(events);
    uint32_t sum = held + events * BAREPROF_ONE_EVENT;
    if (BAREPROF_SELDOM((held | sum) >= BAREPROF_COUNT_EXACT * BAREPROF_ONE_EVENT)) {
        bareprof_join(key, tally, histogram, entry);
        return;
    }
    entry->tally = sum;
}

#endif
