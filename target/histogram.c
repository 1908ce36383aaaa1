#include "histogram.h"

#if !defined(BAREPROF_OFF) && !defined(BAREPROF_STACKS)

#define TAG_MASK ((1u << BAREPROF_TAG_BITS) - 1)

void bareprof_histogram_add(struct bareprof_histogram *histogram, uint32_t pc, uint32_t tag,
                            uint32_t events, uint32_t random)
{
    struct bareprof_entry *set =
        histogram->entries + bareprof_scale(pc * BAREPROF_GOLDEN_RATIO, histogram->sets) * 8;
    struct bareprof_entry *smallest = set;
    for (struct bareprof_entry *entry = set; entry < set + 8; entry++) {
        if (entry->tally == 0 || (entry->pc == pc && (entry->tally & TAG_MASK) == tag)) {
            entry->pc = pc;
            entry->tally = (entry->tally | tag) + (events << BAREPROF_COUNT_SHIFT);
            return;
        }
        smallest = entry->tally < smallest->tally ? entry : smallest;
    }
    const uint32_t record[] = {pc, tag, events};
    if (bareprof_spill(BAREPROF_RECORD_SAMPLE, record, 3)) {
        return;
    }
    smallest->tally = (smallest->tally | BAREPROF_ENTRY_MERGED) + (events << BAREPROF_COUNT_SHIFT);
    if (bareprof_scale(random, smallest->tally >> BAREPROF_COUNT_SHIFT) < events) {
        smallest->pc = pc;
        smallest->tally = (smallest->tally & ~TAG_MASK) | tag;
    }
}

#endif
