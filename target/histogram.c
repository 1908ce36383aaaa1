#include "histogram.h"

#if !defined(BAREPROF_OFF) && !defined(BAREPROF_STACKS)

#define ONE_EVENT (1u << BAREPROF_COUNT_SHIFT)
#define SETS (BAREPROF_HISTOGRAM_BYTES / (BAREPROF_WAYS * (uint32_t)sizeof(struct bareprof_entry)))

/* Searches that may fail before the table counts as crowded. */
#define PATIENCE (BAREPROF_HISTOGRAM_BYTES / 256)

static struct bareprof_crowding_state {
    uint32_t misses;
    uint32_t heavy; /* a line takes in other PCs while its tally is below this; 0 until crowded */
} BAREPROF_PER_CORE(bareprof_crowding);

BAREPROF_INLINE struct bareprof_entry *bareprof_set_of(uint32_t word)
{
    size_t set = bareprof_scale(word * BAREPROF_HASH_MULTIPLIER, SETS);
    return &bareprof_samples[set * BAREPROF_WAYS];
}

/* For an entry that is about to grow, and is not first in its set. One step forward for each sample
 * keeps the set in order. Returns where the entry is now. */
BAREPROF_INLINE struct bareprof_entry *bareprof_promote(struct bareprof_entry *entry)
{
    if (BAREPROF_SELDOM(entry[-1].tally <= entry->tally)) {
        uint32_t key = entry->key;
        uint32_t tally = entry->tally;
        entry->key = entry[-1].key;
        entry->tally = entry[-1].tally;
        entry--;
        entry->key = key;
        entry->tally = tally;
    }
    return entry;
}

/* The tags must agree too, since two PCs far apart can have one key. */
BAREPROF_INLINE bool bareprof_holds(const struct bareprof_entry *entry, uint32_t key, uint32_t tag)
{
    return entry->key == key && (entry->tally & BAREPROF_TAG_MASK) == tag;
}

/* Stores an entry's new tally after it took in a stranger, which may have won its PC and tag. */
BAREPROF_INLINE void bareprof_merge(struct bareprof_entry *entry, uint32_t tally, uint32_t key,
                                    uint32_t tag, bool won)
{
    if (BAREPROF_SELDOM(won)) {
        entry->key = key;
        tally = (tally & ~BAREPROF_TAG_MASK) | tag;
    }
    entry->tally = tally | BAREPROF_ENTRY_MERGED;
}

/* Adds events to the last entry of their set, or to their own if that is large. Past the exact
 * range, a unit of the count is several events, and it is added at random. */
BAREPROF_COLD static void bareprof_join(struct bareprof_entry *entry, uint32_t key, uint32_t tag,
                                        uint32_t added, uint32_t random)
{
    uint32_t units = entry->tally >> BAREPROF_COUNT_SHIFT;
    uint32_t limit = BAREPROF_COUNT_EXACT;
    if (units >= BAREPROF_COUNT_EXACT) {
        uint32_t scale = BAREPROF_COUNT_SCALE(units / BAREPROF_COUNT_OCTAVE);
        uint32_t draw = random * BAREPROF_HASH_MULTIPLIER; /* apart from the lottery's */
        added = (added + (draw >> (32 - scale))) >> scale;
        limit = 2 * BAREPROF_COUNT_OCTAVE - (units + 1) / (2 * BAREPROF_COUNT_EXACT);
        units = BAREPROF_COUNT_OCTAVE + units % BAREPROF_COUNT_OCTAVE;
    }
    /* The unit changes at the end of an octave. The host makes up what is cut off here. */
    added = added < limit - units ? added : limit - units;
    uint32_t tally = entry->tally + added * ONE_EVENT;
    if (bareprof_holds(entry, key, tag)) {
        entry->tally = tally;
        return;
    }
    bareprof_crowding.misses++;
    bool won = bareprof_scale(random, units + added) < added;
    bareprof_merge(bareprof_promote(entry), tally, key, tag, won);
}

/* To the entry of their PC, to a free one, or to the last of the set. */
__attribute__((noinline)) void bareprof_histogram_add(uint32_t pc, uint32_t tag, uint32_t events,
                                                      uint32_t random)
{
    uint32_t key = BAREPROF_KEY(pc, tag);
    struct bareprof_entry *first = bareprof_set_of(key);
    struct bareprof_entry *entry = first;
    while (!bareprof_holds(entry, key, tag)) {
        if (entry->tally == 0) {
            entry->key = key;
            entry->tally = tag + events * ONE_EVENT;
            return;
        }
        if (entry == first + BAREPROF_WAYS - 1) {
            bareprof_join(entry, key, tag, events, random);
            return;
        }
        entry++;
    }
    if (entry != first) {
        entry = bareprof_promote(entry);
    }
    uint32_t tally = entry->tally + events * ONE_EVENT;
    if (BAREPROF_SELDOM((entry->tally | tally) >= BAREPROF_COUNT_EXACT * ONE_EVENT)) {
        bareprof_join(entry, key, tag, events, random);
    } else {
        entry->tally = tally;
    }
}

/* To the entry of its line, or to the last of the set. False if that entry is heavy. */
BAREPROF_INLINE bool bareprof_add_to_line(uint32_t pc, uint32_t tag, uint32_t random)
{
    uint32_t key = BAREPROF_KEY(pc, tag);
    uint32_t line = key >> BAREPROF_LINE_SHIFT;
    struct bareprof_entry *entry = bareprof_set_of(line);
    if (entry->key >> BAREPROF_LINE_SHIFT != line) {
        const struct bareprof_entry *last = entry + BAREPROF_WAYS - 1;
        do {
            entry++;
        } while (entry->key >> BAREPROF_LINE_SHIFT != line && entry != last);
        entry = bareprof_promote(entry);
    }
    if (entry->tally >= bareprof_crowding.heavy) {
        return false;
    }
    uint32_t tally = entry->tally + ONE_EVENT;
    bool won = bareprof_scale(random, tally >> BAREPROF_COUNT_SHIFT) == 0;
    bareprof_merge(entry, tally, key, tag, won);
    return true;
}

void bareprof_histogram_add_one(uint32_t pc, uint32_t tag, uint32_t random)
{
    if (bareprof_crowding.heavy == 0 || !bareprof_add_to_line(pc, tag, random)) {
        bareprof_histogram_add(pc, tag, 1, random);
    }
}

void bareprof_histogram_weigh(uint32_t events)
{
    if (bareprof_crowding.misses < PATIENCE) {
        return;
    }
    uint32_t heavy =
        bareprof_scale(events, UINT32_MAX / BAREPROF_HISTOGRAM_BYTES * BAREPROF_HEAVY_BYTES);
    bareprof_crowding.heavy =
        (heavy < BAREPROF_MOST_EVENTS ? heavy : BAREPROF_MOST_EVENTS) * ONE_EVENT;
}

void bareprof_histogram_forget(void)
{
    bareprof_crowding.misses = 0;
    bareprof_crowding.heavy = 0;
}

#endif
