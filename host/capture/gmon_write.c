#include "capture/gmon_write.h"

#include <math.h>

#include "base/memory.h"

#define BIN_BYTES 2 /* of code: the finest bin that GNU gprof resolves */
#define RECORD_HEADER_BYTES 33
/* GNU gprof's time grows with the square of the number of ranges, so a range is worth this much. */
#define RANGE_WORTH_BYTES 512
/* GNU gprof sums a bin's records in an int. Half of its range leaves room for rounding. */
#define LARGEST_BIN 0x1p30
#define LARGEST_FILE_BYTES (1U << 30)

struct bin {
    uint64_t address;
    uint32_t period;
    uint64_t count;
};

typedef VECTOR(struct bin) bin_list;

struct writer {
    struct buffer *bytes;
    struct gmon_target target;
};

static void store(const struct writer *writer, uint8_t *place, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        place[writer->target.big_endian ? width - 1 - i : i] = (uint8_t)(value >> 8 * i);
    }
}

static void put(const struct writer *writer, uint64_t value, size_t width)
{
    store(writer, buffer_extend(writer->bytes, width), value, width);
}

static uint64_t last_address(const struct writer *writer)
{
    return UINT64_MAX >> (64 - 8 * writer->target.address_bytes);
}

static int compare_bins(const void *left, const void *right)
{
    const struct bin *a = left;
    const struct bin *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address)
                                    : COMPARE(a->period, b->period);
}

/* One bin for each address and period, in order. */
static bin_list collect_bins(const struct writer *writer, const struct capture *capture)
{
    bin_list bins = {0};
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        /* A range's end must fit an address too. */
        uint64_t address = MIN(sample->pc, last_address(writer) - BIN_BYTES);
        address -= address % BIN_BYTES;
        VECTOR_PUSH(bins, (struct bin){address, MAX(sample->period, 1), sample->events});
    }
    VECTOR_SORT(bins, compare_bins);
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct bin, bin, bins) {
        if (kept > 0 && compare_bins(&bins.items[kept - 1], bin) == 0) {
            bins.items[kept - 1].count += bin->count;
        } else {
            bins.items[kept++] = *bin;
        }
    }
    bins.count = kept;
    return bins;
}

/* The format has one whole rate. Rounding the highest up lets no sample round away to nothing.
 * Returns 0 if the fullest bin fits at no rate. */
static uint32_t choose_rate(const bin_list *bins, double timer_hz, uint64_t last_period)
{
    double shortest = bins->count > 0 ? INFINITY : (double)MAX(last_period, 1);
    double fullest = 0;
    double ticks = 0;
    for (size_t i = 0; i < bins->count; i++) {
        const struct bin *bin = &bins->items[i];
        ticks = i > 0 && bin[-1].address == bin->address ? ticks : 0;
        ticks += (double)bin->count * bin->period;
        fullest = fmax(fullest, ticks);
        shortest = fmin(shortest, bin->period);
    }
    double rate = fmin(ceil(timer_hz / shortest), INT32_MAX);
    return (uint32_t)(fullest > 0 ? fmin(rate, floor(LARGEST_BIN * timer_hz / fullest)) : rate);
}

/* Leaves one bin an address, counted at `rate`. What one bin loses to rounding goes to the next,
 * so that every function, and the total, is right to within one sample. */
static void convert_bins(bin_list *bins, double timer_hz, uint32_t rate)
{
    size_t kept = 0;
    double carry = 0;
    VECTOR_FOR_EACH (const struct bin, bin, *bins) {
        double exact = (double)bin->count * ((double)bin->period * rate / timer_hz) + carry;
        uint64_t count = (uint64_t)fmax(floor(exact + 0.5), 0);
        carry = exact - (double)count;
        if (kept > 0 && bins->items[kept - 1].address == bin->address) {
            bins->items[kept - 1].count += count;
        } else if (count > 0) {
            bins->items[kept++] = (struct bin){.address = bin->address, .count = count};
        }
    }
    bins->count = kept;
}

/* A count past 16 bits is the sum of several records of one range. */
static uint64_t records_for(uint64_t count)
{
    return count == 0 ? 1 : (count - 1) / UINT16_MAX + 1;
}

static double range_bytes(const struct bin *first, const struct bin *last, uint64_t fullest)
{
    return (double)records_for(fullest) *
           (RECORD_HEADER_BYTES + BIN_BYTES + (double)(last->address - first->address));
}

static void put_range(const struct writer *writer, const struct bin *first, const struct bin *last,
                      uint64_t fullest, uint32_t rate)
{
    static const char dimension[GMON_DIMENSION_BYTES] = "seconds";
    size_t bin_count = (size_t)(last->address - first->address) / BIN_BYTES + 1;
    for (uint64_t record = 0; record < records_for(fullest); record++) {
        put(writer, GMON_TAG_HISTOGRAM, 1);
        put(writer, first->address, writer->target.address_bytes);
        put(writer, last->address + BIN_BYTES, writer->target.address_bytes);
        put(writer, bin_count, 4);
        put(writer, rate, 4);
        buffer_append(writer->bytes, dimension, sizeof dimension);
        put(writer, 's', 1);
        uint8_t *counts = buffer_extend(writer->bytes, 2 * bin_count);
        for (const struct bin *bin = first; bin <= last; bin++) {
            uint64_t left = bin->count - MIN(bin->count, record * UINT16_MAX);
            store(writer, counts + (bin->address - first->address) / BIN_BYTES * 2,
                  MIN(left, UINT16_MAX), 2);
        }
    }
}

static bool has_room(const struct writer *writer, double bytes, struct error *error)
{
    return (double)writer->bytes->size + bytes <= LARGEST_FILE_BYTES ||
           error_set(error, "the counts are too large for a gmon.out of 1 GiB");
}

/* A range ends where a gap, or a bin that needs many records, would cost more than a new range. */
static bool put_ranges(const struct writer *writer, const bin_list *bins, uint32_t rate,
                       struct error *error)
{
    for (size_t next = 0; next < bins->count;) {
        const struct bin *first = &bins->items[next];
        uint64_t fullest = first->count;
        for (next++; next < bins->count; next++) {
            const struct bin *bin = &bins->items[next];
            double apart = range_bytes(first, bin - 1, fullest) + range_bytes(bin, bin, bin->count);
            if (range_bytes(first, bin, MAX(fullest, bin->count)) > apart + RANGE_WORTH_BYTES) {
                break;
            }
            fullest = MAX(fullest, bin->count);
        }
        const struct bin *last = &bins->items[next - 1];
        if (!has_room(writer, range_bytes(first, last, fullest), error)) {
            return false;
        }
        put_range(writer, first, last, fullest, rate);
    }
    return true;
}

static bool put_histogram(const struct writer *writer, const struct capture *capture,
                          struct error *error)
{
    double timer_hz = (double)MAX(capture->facts.timer_hz, 1);
    bin_list bins = collect_bins(writer, capture);
    uint32_t rate = choose_rate(&bins, timer_hz, capture->facts.period);
    bool ok = rate > 0 || error_set(error, "the samples add up to decades, too long for gmon.out");
    if (ok) {
        convert_bins(&bins, timer_hz, rate);
        if (bins.count == 0) {
            /* Without any histogram GNU gprof refuses to print a flat profile. */
            VECTOR_PUSH(bins, (struct bin){0});
        }
        ok = put_ranges(writer, &bins, rate, error);
    }
    VECTOR_FREE(bins);
    return ok;
}

static int compare_arcs(const void *left, const void *right)
{
    const struct capture_arc *a = left;
    const struct capture_arc *b = right;
    return a->caller != b->caller ? COMPARE(a->caller, b->caller) : COMPARE(a->callee, b->callee);
}

static bool put_arcs(const struct writer *writer, const struct capture *capture,
                     struct error *error)
{
    VECTOR(struct capture_arc) arcs = {0};
    double records = 0;
    VECTOR_FOR_EACH (const struct capture_arc, arc, capture->arcs) {
        VECTOR_PUSH(arcs, *arc);
        records += ceil((double)arc->calls / UINT32_MAX);
    }
    VECTOR_SORT(arcs, compare_arcs);
    bool ok = has_room(writer, records * (5 + 2 * writer->target.address_bytes), error);
    VECTOR_FOR_EACH (const struct capture_arc, arc, arcs) {
        for (uint64_t left = arc->calls; ok && left > 0; left -= MIN(left, UINT32_MAX)) {
            put(writer, GMON_TAG_ARC, 1);
            put(writer, arc->caller - GMON_CALL_OFFSET, writer->target.address_bytes);
            put(writer, arc->callee, writer->target.address_bytes);
            put(writer, MIN(left, UINT32_MAX), 4);
        }
    }
    VECTOR_FREE(arcs);
    return ok;
}

bool gmon_write(const struct capture *capture, struct gmon_target target, uint32_t capture_id,
                struct buffer *bytes, struct error *error)
{
    struct writer writer = {bytes, target};
    buffer_append(bytes, GMON_MAGIC, 4);
    put(&writer, GMON_VERSION, 4);
    buffer_append(bytes, GMON_SIGNATURE, 4);
    put(&writer, capture->facts.firmware_id, 4);
    put(&writer, capture_id, 4);
    return put_histogram(&writer, capture, error) && put_arcs(&writer, capture, error);
}
