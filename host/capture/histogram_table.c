#include <math.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/tables.h"

/* Rounded counts stray far less than this. More means that the table does not hold the whole run.
 */
#define LARGEST_CORRECTION 0.05

/* bareprof_format.h gives the layout, in which all follows from the width of the tag. */
struct histogram {
    const struct bareprof_entry *entries;
    size_t count;
    unsigned tag_bits;
    uint32_t exact; /* a count below this is */
};

static struct bareprof_entry entry_at(const struct histogram *histogram, size_t index)
{
    struct cursor cursor = cursor_over(histogram->entries + index, sizeof(struct bareprof_entry));
    struct bareprof_entry entry = {.key = cursor_u32(&cursor)};
    entry.tally = cursor_u32(&cursor);
    return entry;
}

static uint64_t events_at(const struct histogram *histogram, size_t index)
{
    uint32_t count = entry_at(histogram, index).tally >> (histogram->tag_bits + 1);
    uint32_t octave = histogram->exact / BAREPROF_COUNT_OCTAVES;
    return count < histogram->exact
               ? count
               : (uint64_t)(octave + count % octave) << BAREPROF_COUNT_SCALE(count / octave);
}

/* Counts past the exact range are rounded at random, but the total is known. */
struct correction {
    uint64_t rounded; /* the sum of such counts, */
    uint64_t wanted;  /* and what it should be */
};

static struct correction find_correction(const struct histogram *histogram, uint32_t expected)
{
    uint64_t total = 0;
    uint64_t rounded = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        uint64_t events = events_at(histogram, i);
        total += events;
        rounded += events >= histogram->exact ? events : 0;
    }
    int32_t missing = (int32_t)(expected - (uint32_t)total);
    bool whole_run = fabs((double)missing) < LARGEST_CORRECTION * (double)rounded;
    return (struct correction){rounded, rounded + (uint64_t)(whole_run ? missing : 0)};
}

static uint64_t corrected(struct correction *left, uint64_t events)
{
    uint64_t share =
        (uint64_t)llround((double)left->wanted * (double)events / (double)left->rounded);
    left->rounded -= events;
    left->wanted -= share;
    return share;
}

/* Only the last entry of a set takes in other lines' samples, and it moves forward once it has more
 * than its neighbour. So none holds many more of them than the last has samples. */
static double eviction_variance(const struct histogram *histogram, size_t index)
{
    double last = (double)events_at(histogram, index | (BAREPROF_WAYS - 1));
    return last * last;
}

bool histogram_table_decode(const struct snapshot *snapshot, const void *table, size_t size,
                            uint32_t expected, struct capture *capture, struct error *error)
{
    if (size % (BAREPROF_WAYS * sizeof(struct bareprof_entry)) != 0) {
        return error_set(error, "the histogram is damaged: %zu bytes is not a size it can have",
                         size);
    }
    unsigned tag_bits = snapshot_context_bits(snapshot) + BAREPROF_TAG_BITS - BAREPROF_CONTEXT_BITS;
    struct histogram histogram = {table, size / sizeof(struct bareprof_entry), tag_bits,
                                  1u << (30 - tag_bits)};
    struct correction correction = find_correction(&histogram, expected);
    for (size_t i = 0; i < histogram.count; i++) {
        struct bareprof_entry entry = entry_at(&histogram, i);
        uint64_t events = events_at(&histogram, i);
        if (events == 0) {
            continue;
        }
        struct capture_sample sample;
        if (!snapshot_sample(snapshot, entry.key ^ entry.tally << (32 - tag_bits),
                             entry.tally % (1u << tag_bits), capture, &sample, error)) {
            return error_prefix(error, "the histogram is damaged at entry %zu", i);
        }
        sample.events = events < histogram.exact ? events : corrected(&correction, events);
        if ((entry.tally >> tag_bits & 1) != 0) {
            sample.flags |= CAPTURE_SAMPLE_MERGED;
            sample.merge_variance = eviction_variance(&histogram, i);
        }
        capture_add_sample(capture, sample);
    }
    return true;
}
