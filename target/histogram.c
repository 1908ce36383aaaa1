#include "histogram.h"

#if !defined(BAREPROF_OFF) && !defined(BAREPROF_STACKS)

/* Searches that may fail before the table counts as crowded. */
#define PATIENCE (BAREPROF_HISTOGRAM_BYTES / 256)

/* Every case of adding a sample to an entry in use. Past the exact range, a unit of the count is
 * several events, and it is added at random. */
BAREPROF_COLD static void bareprof_join(struct bareprof_entry *entry, uint32_t pc, uint32_t tally,
                                        uint32_t random)
{
    uint32_t added = tally >> BAREPROF_COUNT_SHIFT;
    uint32_t units = entry->tally >> BAREPROF_COUNT_SHIFT;
    uint32_t limit = BAREPROF_COUNT_EXACT;
    if (units >= BAREPROF_COUNT_EXACT) {
        uint32_t scale = BAREPROF_COUNT_SCALE(units);
        added = (added + (bareprof_random() >> (32 - scale))) >> scale;
        limit = 2 * BAREPROF_COUNT_OCTAVE - (units + 1) / (2 * BAREPROF_COUNT_EXACT);
        units = BAREPROF_COUNT_OCTAVE + units % BAREPROF_COUNT_OCTAVE;
    }
    /* The unit changes at the end of an octave. The host makes up what is cut off here. */
    added = added < limit - units ? added : limit - units;
    uint32_t sum = entry->tally + added * BAREPROF_ONE_EVENT;
    uint32_t other_tag = (sum ^ tally) & BAREPROF_TAG_MASK;
    if (entry->pc != pc || other_tag != 0) {
        sum |= BAREPROF_ENTRY_MERGED;
        if (bareprof_scale(random, units + added) < added) {
            entry->pc = pc;
            sum ^= other_tag;
        }
    }
    entry->tally = sum;
}

BAREPROF_COLD static void bareprof_join_smallest(struct bareprof_entry *end, uint32_t pc,
                                                 uint32_t tally,
                                                 struct bareprof_histogram *histogram)
{
    if (bareprof_spill_pair(BAREPROF_RECORD_SAMPLE, pc, tally)) {
        histogram->windows = 0;
        return;
    }
    if (++histogram->misses == PATIENCE) {
        histogram->shift = BAREPROF_LINE_SHIFT;
    }
    struct bareprof_entry *smallest = end - BAREPROF_WINDOW;
    uint32_t least = smallest->tally;
    for (struct bareprof_entry *entry = smallest + 1; entry != end; entry++) {
        if (BAREPROF_SELDOM(entry->tally < least)) {
            least = entry->tally;
            smallest = entry;
        }
    }
    bareprof_join(smallest, pc, tally, histogram->random);
}

BAREPROF_COLD static void bareprof_join_large(struct bareprof_entry *entry, uint32_t pc,
                                              uint32_t tally)
{
    if (!bareprof_spill_pair(BAREPROF_RECORD_SAMPLE, pc, tally)) {
        bareprof_join(entry, pc, tally, 0);
    }
}

void bareprof_histogram_add(uint32_t pc, uint32_t tally, uint32_t shift,
                            struct bareprof_histogram *histogram)
{
    uint32_t tag = tally << (32 - BAREPROF_TAG_BITS);
    uint32_t hash = ((pc >> shift) + tag) * BAREPROF_HASH_MULTIPLIER;
    struct bareprof_entry *entry = histogram->entries + bareprof_scale(hash, histogram->windows);
    struct bareprof_entry *end = entry + BAREPROF_WINDOW;
    uint32_t distance;
    uint32_t held;
    for (;;) {
        distance = entry->pc ^ pc;
        held = entry->tally;
        if (distance >> shift == 0) {
            __asm__ volatile(""); /* keeps the second test off the path of a miss */
            if (held << (32 - BAREPROF_TAG_BITS) == tag) {
                break;
            }
        }
        if (BAREPROF_SELDOM(held == 0)) {
            entry->pc = pc;
            entry->tally = tally;
            return;
        }
        if (BAREPROF_SELDOM(++entry == end)) {
            bareprof_join_smallest(end, pc, tally, histogram);
            return;
        }
    }

    uint32_t events = tally >> BAREPROF_COUNT_SHIFT;
    uint32_t sum = held + events * BAREPROF_ONE_EVENT;
    if (distance == 0) {
        if (BAREPROF_SELDOM((held | sum) >= BAREPROF_COUNT_EXACT * BAREPROF_ONE_EVENT)) {
            bareprof_join_large(entry, pc, tally);
            return;
        }
        entry->tally = sum;
        return;
    }
    if (held >= histogram->heavy) {
        bareprof_histogram_add(pc, tally, 0, histogram);
        return;
    }
    entry->tally = sum |= BAREPROF_ENTRY_MERGED;
    if (BAREPROF_SELDOM(bareprof_scale(histogram->random, sum >> BAREPROF_COUNT_SHIFT) < events)) {
        /* A busy line comes here often enough to work its way to the front of its window. */
        if (entry != end - BAREPROF_WINDOW && entry[-1].tally < sum) {
            entry->pc = entry[-1].pc;
            entry->tally = entry[-1].tally;
            (--entry)->tally = sum;
        }
        entry->pc = pc;
    }
}

#endif
