#include "capture/gmon_write.h"

#include <math.h>

#include "base/memory.h"

#define BIN_BYTES 2 /* of code: the finest bin that GNU gprof resolves */
#define RECORD_HEADER_BYTES 33
/* Each page of code that has samples is a range. GNU gprof takes only ranges that are equal or
 * apart, so it can then sum the files of several runs too. Its time grows with their number. */
#define PAGE_BYTES 1024
/* GNU gprof sums a bin's records in an int. Half of its range leaves room for rounding. */
#define LARGEST_BIN 0x1p30

struct bin {
    uint64_t address;
    uint32_t period;
    uint64_t count;
};

typedef VECTOR(struct bin) bin_list;
typedef VECTOR(struct gmon_arc) arc_list;

struct writer {
    struct buffer *bytes;
    struct gmon_target target;
    struct gmon_dimension dimension;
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
    struct index_map index = {0};
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        if (sample->flags & CAPTURE_SAMPLE_IN_ANY_HANDLER) {
            continue;
        }
        /* A range's end must fit an address too. */
        uint64_t address = MIN(sample->pc, last_address(writer) - BIN_BYTES);
        struct bin bin = {address - address % BIN_BYTES, MAX(sample->period, 1), sample->events};
        uint32_t at = index_map_intern(&index, bin.address, bin.period, (uint32_t)bins.count);
        if (at == bins.count) {
            VECTOR_PUSH(bins, bin);
        } else {
            bins.items[at].count += bin.count;
        }
    }
    index_map_free(&index);
    VECTOR_SORT(bins, compare_bins);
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

/* What one bin loses to rounding goes to the next, so that every function, and the total, is right
 * to within one sample. */
static uint64_t round_with_carry(double exact, double *carry)
{
    double count = fmax(floor(exact + *carry + 0.5), 0);
    *carry += exact - count;
    return (uint64_t)count;
}

/* Leaves one bin an address, counted at `rate`. */
static void convert_bins(bin_list *bins, double timer_hz, uint32_t rate)
{
    size_t kept = 0;
    double carry = 0;
    VECTOR_FOR_EACH (const struct bin, bin, *bins) {
        double scale = (double)bin->period * rate / timer_hz;
        uint64_t count = round_with_carry((double)bin->count * scale, &carry);
        if (kept > 0 && bins->items[kept - 1].address == bin->address) {
            bins->items[kept - 1].count += count;
        } else if (count > 0) {
            bins->items[kept++] = (struct bin){.address = bin->address, .count = count};
        }
    }
    bins->count = kept;
}

static bool has_room(const struct writer *writer, double bytes, struct error *error)
{
    return (double)writer->bytes->size + bytes <= GMON_MAX_BYTES ||
           error_set(error, "the counts are too large for a gmon.out of 1 GiB");
}

/* A count past 16 bits is the sum of several records of one range. */
static bool put_range(const struct writer *writer, const struct gmon_histogram *shape,
                      const uint64_t *counts, struct error *error)
{
    uint64_t fullest = 1;
    for (size_t bin = 0; bin < shape->bin_count; bin++) {
        fullest = MAX(fullest, counts[bin]);
    }
    double record_bytes = RECORD_HEADER_BYTES + 2.0 * shape->bin_count;
    if (!has_room(writer, ceil((double)fullest / UINT16_MAX) * record_bytes, error)) {
        return false;
    }
    for (uint64_t done = 0; done < fullest; done += UINT16_MAX) {
        put(writer, GMON_TAG_HISTOGRAM, 1);
        put(writer, shape->low, writer->target.address_bytes);
        put(writer, shape->high, writer->target.address_bytes);
        put(writer, shape->bin_count, 4);
        put(writer, shape->rate, 4);
        buffer_append(writer->bytes, writer->dimension.name, GMON_DIMENSION_BYTES);
        buffer_append(writer->bytes, &writer->dimension.letter, 1);
        uint8_t *fields = buffer_extend(writer->bytes, 2 * (size_t)shape->bin_count);
        for (size_t bin = 0; bin < shape->bin_count; bin++) {
            if (counts[bin] > done) {
                store(writer, fields + 2 * bin, MIN(counts[bin] - done, UINT16_MAX), 2);
            }
        }
    }
    return true;
}

static bool put_pages(const struct writer *writer, const bin_list *bins, uint32_t rate,
                      struct error *error)
{
    bool ok = true;
    for (size_t next = 0; ok && next < bins->count;) {
        uint64_t counts[PAGE_BYTES / BIN_BYTES] = {0};
        uint64_t low = bins->items[next].address / PAGE_BYTES * PAGE_BYTES;
        for (; next < bins->count && bins->items[next].address - low < PAGE_BYTES; next++) {
            counts[(bins->items[next].address - low) / BIN_BYTES] = bins->items[next].count;
        }
        uint32_t count = (uint32_t)(MIN(PAGE_BYTES, last_address(writer) - low) / BIN_BYTES);
        struct gmon_histogram page = {low, low + count * BIN_BYTES, count, .rate = rate};
        ok = put_range(writer, &page, counts, error);
    }
    return ok;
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
        ok = put_pages(writer, &bins, rate, error);
    }
    VECTOR_FREE(bins);
    return ok;
}

static int compare_arcs(const void *left, const void *right)
{
    const struct gmon_arc *a = left;
    const struct gmon_arc *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

/* Frees the list. A count past 32 bits is the sum of several records. */
static bool put_arcs(const struct writer *writer, arc_list *arcs, struct error *error)
{
    VECTOR_SORT(*arcs, compare_arcs);
    double records = 0;
    VECTOR_FOR_EACH (const struct gmon_arc, arc, *arcs) {
        records += ceil((double)arc->count / UINT32_MAX);
    }
    bool ok = has_room(writer, records * (5 + 2 * writer->target.address_bytes), error);
    for (size_t i = 0; ok && i < arcs->count; i++) {
        struct gmon_arc arc = arcs->items[i];
        while (i + 1 < arcs->count && compare_arcs(&arc, &arcs->items[i + 1]) == 0) {
            arc.count += arcs->items[++i].count;
        }
        do {
            put(writer, GMON_TAG_ARC, 1);
            put(writer, arc.from, writer->target.address_bytes);
            put(writer, arc.to, writer->target.address_bytes);
            put(writer, MIN(arc.count, UINT32_MAX), 4);
            arc.count -= MIN(arc.count, UINT32_MAX);
        } while (arc.count > 0);
    }
    VECTOR_FREE(*arcs);
    return ok;
}

static void put_header(const struct writer *writer, bool ours, uint64_t firmware_id,
                       uint32_t capture_id)
{
    buffer_append(writer->bytes, GMON_MAGIC, 4);
    put(writer, GMON_VERSION, 4);
    buffer_append(writer->bytes, ours ? GMON_SIGNATURE : "\0\0\0", 4);
    put(writer, ours ? firmware_id : 0, 4);
    put(writer, capture_id, 4);
}

bool gmon_write(const struct capture *capture, struct gmon_target target, uint32_t capture_id,
                struct buffer *bytes, struct error *error)
{
    struct writer writer = {bytes, target, {"seconds", 's'}};
    put_header(&writer, true, capture->facts.firmware_id, capture_id);
    if (!put_histogram(&writer, capture, error)) {
        return false;
    }
    arc_list arcs = {0};
    VECTOR_FOR_EACH (const struct capture_arc, arc, capture->arcs) {
        uint64_t from = (arc->caller - GMON_CALL_OFFSET) & last_address(&writer);
        VECTOR_PUSH(arcs, (struct gmon_arc){from, arc->callee, arc->calls});
    }
    return put_arcs(&writer, &arcs, error);
}

static int compare_shapes(const void *left, const void *right)
{
    const struct gmon_histogram *a = left;
    const struct gmon_histogram *b = right;
    return a->low != b->low     ? COMPARE(a->low, b->low)
           : a->high != b->high ? COMPARE(a->high, b->high)
                                : COMPARE(a->bin_count, b->bin_count);
}

/* The histograms from `first` up to `end` have one shape. */
static bool put_summed(const struct writer *writer, const struct gmon_histogram *first,
                       const struct gmon_histogram *end, uint32_t rate, struct error *error)
{
    struct gmon_histogram shape = *first;
    shape.rate = rate;
    uint64_t *sums = memory_allocate(shape.bin_count, sizeof *sums);
    double carry = 0;
    for (uint32_t bin = 0; bin < shape.bin_count; bin++) {
        double exact = 0;
        for (const struct gmon_histogram *part = first; part < end; part++) {
            exact += gmon_bin_count(part, bin) * ((double)rate / part->rate);
        }
        sums[bin] = round_with_carry(fmin(exact, 0x1p62), &carry);
    }
    bool ok = put_range(writer, &shape, sums, error);
    free(sums);
    return ok;
}

static bool put_summed_histograms(struct writer *writer, const struct gmon_file *files,
                                  size_t file_count, struct error *error)
{
    VECTOR(struct gmon_histogram) all = {0};
    uint32_t rate = 0;
    for (const struct gmon_file *file = files; file < files + file_count; file++) {
        VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
            VECTOR_PUSH(all, *histogram);
            rate = MAX(rate, histogram->rate);
            writer->dimension = file->dimension;
        }
    }
    VECTOR_SORT(all, compare_shapes);
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < all.count; first = end) {
        while (end < all.count && compare_shapes(&all.items[first], &all.items[end]) == 0) {
            end++;
        }
        ok = put_summed(writer, &all.items[first], all.items + end, rate, error);
    }
    VECTOR_FREE(all);
    return ok;
}

/* Readers add up the counts of one address. */
static void put_blocks(const struct writer *writer, const struct gmon_file *file)
{
    put(writer, GMON_TAG_BLOCKS, 1);
    put(writer, file->blocks.count, 4);
    VECTOR_FOR_EACH (const struct gmon_block, block, file->blocks) {
        put(writer, block->address, writer->target.address_bytes);
        put(writer, block->count, writer->target.address_bytes);
    }
}

bool gmon_write_sum(const struct gmon_file *files, size_t file_count, struct gmon_target target,
                    struct buffer *bytes, struct error *error)
{
    struct writer writer = {.bytes = bytes, .target = target};
    bool ours = true;
    for (size_t i = 0; i < file_count; i++) {
        ours &= files[i].ours;
    }
    put_header(&writer, ours, files[0].firmware_id, 0);
    if (!put_summed_histograms(&writer, files, file_count, error)) {
        return false;
    }
    arc_list arcs = {0};
    for (const struct gmon_file *file = files; file < files + file_count; file++) {
        VECTOR_FOR_EACH (const struct gmon_arc, arc, file->arcs) {
            VECTOR_PUSH(arcs, *arc);
        }
        if (file->blocks.count > 0) {
            put_blocks(&writer, file);
        }
    }
    return put_arcs(&writer, &arcs, error);
}
