#include <math.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/tables.h"

/* Rounded counts stray far less than this. More means that the table does not hold the whole run.
 */
#define LARGEST_CORRECTION 0.05

static struct bareprof_entry entry_at(const void *bank, size_t index)
{
    struct cursor cursor =
        cursor_over((const struct bareprof_entry *)bank + index, sizeof(struct bareprof_entry));
    struct bareprof_entry entry = {.key = cursor_u32(&cursor)};
    entry.tally = cursor_u32(&cursor);
    return entry;
}

static uint64_t events_of(struct bareprof_entry entry)
{
    uint32_t count = entry.tally >> BAREPROF_COUNT_SHIFT;
    if (count < BAREPROF_COUNT_EXACT) {
        return count;
    }
    return (uint64_t)(BAREPROF_COUNT_OCTAVE + count % BAREPROF_COUNT_OCTAVE)
           << BAREPROF_COUNT_SCALE(count);
}

/* Counts past the exact range are rounded at random, but the total is known. */
struct correction {
    uint64_t rounded; /* the sum of such counts, */
    uint64_t wanted;  /* and what it should be */
};

static struct correction find_correction(const struct snapshot *snapshot, const void *bank,
                                         size_t entries)
{
    uint64_t total = 0;
    uint64_t rounded = 0;
    for (size_t i = 0; i < entries; i++) {
        uint64_t events = events_of(entry_at(bank, i));
        total += events;
        rounded += events >= BAREPROF_COUNT_EXACT ? events : 0;
    }
    int32_t missing = (int32_t)(snapshot->control.totals.events - (uint32_t)total);
    bool whole_run = snapshot->control.bank == BAREPROF_BANK_WHOLE &&
                     fabs((double)missing) < LARGEST_CORRECTION * (double)rounded;
    return (struct correction){rounded, rounded + (uint64_t)(whole_run ? missing : 0)};
}

static uint64_t corrected(struct correction *left, uint64_t events)
{
    if (events < BAREPROF_COUNT_EXACT) {
        return events;
    }
    uint64_t share =
        (uint64_t)llround((double)left->wanted * (double)events / (double)left->rounded);
    left->rounded -= events;
    left->wanted -= share;
    return share;
}

/* Only the last entry of a set takes in other lines' samples, and it moves forward once it has more
 * than its neighbour. So none holds many more of them than the last has samples. */
static double eviction_variance(const void *bank, size_t index)
{
    double last = (double)events_of(entry_at(bank, index | (BAREPROF_WAYS - 1)));
    return last * last;
}

bool histogram_table_decode(const struct snapshot *snapshot, const void *bank, size_t size,
                            struct capture *capture, struct error *error)
{
    size_t entries = size / sizeof(struct bareprof_entry);
    if (size % (BAREPROF_WAYS * sizeof(struct bareprof_entry)) != 0) {
        return error_set(error, "the histogram is damaged: %zu bytes is not a size it can have",
                         size);
    }
    struct correction correction = find_correction(snapshot, bank, entries);
    for (size_t i = 0; i < entries; i++) {
        struct bareprof_entry entry = entry_at(bank, i);
        if (events_of(entry) == 0) {
            continue;
        }
        struct capture_sample sample;
        if (!snapshot_sample(snapshot, BAREPROF_KEY(entry.key, entry.tally),
                             entry.tally & BAREPROF_TAG_MASK, capture, &sample, error)) {
            return error_prefix(error, "the histogram is damaged at entry %zu", i);
        }
        sample.events = corrected(&correction, events_of(entry));
        if ((entry.tally & BAREPROF_ENTRY_MERGED) != 0) {
            sample.flags |= CAPTURE_SAMPLE_MERGED;
            sample.merge_variance = eviction_variance(bank, i);
        }
        capture_add_sample(capture, sample);
    }
    return true;
}
