/* Any tool's gmon.out: GNU's layout and both of BSD's, 32 or 64 bits, either byte order. */
#ifndef CAPTURE_GMON_READ_H
#define CAPTURE_GMON_READ_H

#include "base/error.h"
#include "base/vector.h"
#include "capture/gmon_format.h"

#define GMON_MAX_BYTES (1U << 30)

enum gmon_layout {
    GMON_ANY_LAYOUT,
    GMON_GNU_LAYOUT,
    GMON_OLD_BSD_LAYOUT, /* it states no rate, so GMON_OLD_BSD_RATE is taken */
    GMON_44BSD_LAYOUT,
};

#define GMON_OLD_BSD_RATE 100

struct gmon_histogram {
    uint64_t low;
    uint64_t high;
    uint32_t bin_count;
    uint32_t rate;         /* counts a unit of the file's dimension; never 0 */
    const uint8_t *counts; /* in the file's bytes */
    bool big_endian;

    /* A bin is `whole` and `remainder / bin_count` units wide. A unit is 1 << `shift` bytes. */
    unsigned shift;
    uint64_t whole;
    uint64_t remainder;
    bool rounds_up; /* a bin starts at the first halfword within it */
};

struct gmon_arc {
    uint64_t from;
    uint64_t to;
    uint64_t count;
};

struct gmon_block {
    uint64_t address;
    uint64_t count;
};

struct gmon_dimension {
    char name[GMON_DIMENSION_BYTES + 1]; /* nearly always "seconds"; empty without a histogram */
    char letter;
};

struct gmon_file {
    enum gmon_layout layout;
    struct gmon_target target;
    struct gmon_dimension dimension;

    bool ours; /* then the two ids are those that gmon_write was given */
    uint32_t firmware_id;
    uint32_t capture_id;

    VECTOR(struct gmon_histogram) histograms;
    VECTOR(struct gmon_arc) arcs;
    VECTOR(struct gmon_block) blocks;
    size_t block_records;
};

/* `expected` is tried first. A file that reads only with another word size or byte order is read
 * so: see `file->target`. `data` must outlive `file`. Errors give the offset; the caller adds the
 * file's name. */
bool gmon_read(const void *data, size_t size, enum gmon_layout layout, struct gmon_target expected,
               struct gmon_file *file, struct error *error);
void gmon_file_free(struct gmon_file *file);

static inline uint16_t gmon_bin_count(const struct gmon_histogram *histogram, uint32_t bin)
{
    const uint8_t *bytes = histogram->counts + 2 * (size_t)bin;
    return (uint16_t)(bytes[!histogram->big_endian] << 8 | bytes[histogram->big_endian]);
}

/* Where a bin starts, and so where the one before it ends. */
static inline uint64_t gmon_bin_start(const struct gmon_histogram *histogram, uint32_t bin)
{
    uint64_t units = (histogram->low >> histogram->shift) + histogram->whole * bin;
    if (histogram->remainder > 0) {
        uint32_t slack = histogram->rounds_up ? histogram->bin_count - 1 : 0;
        units += (histogram->remainder * bin + slack) / histogram->bin_count;
    }
    return histogram->rounds_up ? units + units % 2 : units << histogram->shift;
}

#endif
