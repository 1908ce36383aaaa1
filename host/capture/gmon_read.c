#include "capture/gmon_read.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"

#define BSD44_VERSION 0x51879
#define SPARE_BYTES 12

struct reader {
    struct cursor cursor;
    struct gmon_file *file;
    struct error *error;
    size_t record; /* the offset of the record being read */
};

static uint64_t read_address(struct reader *reader)
{
    return cursor_number(&reader->cursor, reader->file->target.address_bytes);
}

static bool is_whole(const struct reader *reader, const char *what)
{
    return !reader->cursor.overrun ||
           error_set(reader->error,
                     "cut short: the file ends after %zu bytes, inside the %s at offset %zu; "
                     "copy or record it again",
                     reader->cursor.size, what, reader->record);
}

static bool damaged(const struct reader *reader, const char *what)
{
    return error_set(reader->error, "damaged at offset %zu: %s", reader->record, what);
}

/* Profilers count in halfwords, so edges fall on them, unless the bins are finer still. OpenOCD
 * alone ends its range one byte after its last sample, and divides that odd span in bytes: rounding
 * its edges down would put every sample one halfword early. */
static void measure_bins(struct gmon_histogram *histogram)
{
    uint64_t span = histogram->high - histogram->low;
    bool halfwords = span / 2 >= histogram->bin_count;
    histogram->rounds_up = halfwords && histogram->low % 2 == 0 && histogram->high % 2 == 1 &&
                           histogram->high < UINT64_MAX;
    histogram->shift = halfwords && !histogram->rounds_up;
    histogram->whole = (span >> histogram->shift) / histogram->bin_count;
    histogram->remainder = (span >> histogram->shift) % histogram->bin_count;
}

static bool read_bins(struct reader *reader, struct gmon_histogram histogram,
                      struct gmon_dimension dimension)
{
    struct gmon_file *file = reader->file;
    histogram.counts = cursor_take(&reader->cursor, 2 * (uint64_t)histogram.bin_count);
    histogram.big_endian = file->target.big_endian;
    if (!is_whole(reader, "histogram")) {
        return false;
    }
    if (histogram.high < histogram.low) {
        return damaged(reader, "a histogram ends before it starts");
    }
    if (histogram.rate == 0 || histogram.rate > INT32_MAX) {
        return damaged(reader, "a histogram's sampling rate is zero or negative");
    }
    if (file->histograms.count > 0 && strcmp(file->dimension.name, dimension.name) != 0) {
        return damaged(reader, "a histogram's unit differs from that of the one before");
    }
    if (histogram.bin_count > 0) {
        measure_bins(&histogram);
    }
    file->dimension = dimension;
    VECTOR_PUSH(file->histograms, histogram);
    return true;
}

static bool read_histogram(struct reader *reader)
{
    struct gmon_histogram histogram = {0};
    struct gmon_dimension dimension = {0};
    histogram.low = read_address(reader);
    histogram.high = read_address(reader);
    histogram.bin_count = cursor_u32(&reader->cursor);
    histogram.rate = cursor_u32(&reader->cursor);
    for (size_t i = 0; i < GMON_DIMENSION_BYTES; i++) {
        dimension.name[i] = (char)cursor_u8(&reader->cursor);
    }
    dimension.letter = (char)cursor_u8(&reader->cursor);
    return read_bins(reader, histogram, dimension);
}

static bool read_arc(struct reader *reader, size_t count_bytes)
{
    struct gmon_arc arc;
    arc.from = read_address(reader);
    arc.to = read_address(reader);
    arc.count = cursor_number(&reader->cursor, count_bytes);
    VECTOR_PUSH(reader->file->arcs, arc);
    return is_whole(reader, "call record");
}

static bool read_blocks(struct reader *reader)
{
    for (uint32_t left = cursor_u32(&reader->cursor); left > 0 && !reader->cursor.overrun; left--) {
        struct gmon_block block;
        block.address = read_address(reader);
        block.count = read_address(reader);
        VECTOR_PUSH(reader->file->blocks, block);
    }
    reader->file->block_records++;
    return is_whole(reader, "basic-block record");
}

static bool read_gnu_record(struct reader *reader)
{
    reader->record = reader->cursor.offset;
    uint8_t tag = cursor_u8(&reader->cursor);
    switch (tag) {
    case GMON_TAG_HISTOGRAM:
        return read_histogram(reader);
    case GMON_TAG_ARC:
        return read_arc(reader, 4);
    case GMON_TAG_BLOCKS:
        return read_blocks(reader);
    default:
        return error_set(reader->error, "damaged at offset %zu: no record has the tag 0x%02x",
                         reader->record, tag);
    }
}

static bool read_gnu(struct reader *reader)
{
    struct gmon_file *file = reader->file;
    cursor_take(&reader->cursor, strlen(GMON_MAGIC));
    uint32_t version = cursor_u32(&reader->cursor);
    const uint8_t *signature = cursor_take(&reader->cursor, strlen(GMON_SIGNATURE));
    file->firmware_id = cursor_u32(&reader->cursor);
    file->capture_id = cursor_u32(&reader->cursor);
    if (!is_whole(reader, "header")) {
        return false;
    }
    if (version > GMON_VERSION) {
        return error_set(reader->error,
                         "the version at offset 4 is %" PRIu32 ", and only version %d is known",
                         version, GMON_VERSION);
    }
    file->layout = GMON_GNU_LAYOUT;
    file->ours = memcmp(signature, GMON_SIGNATURE, strlen(GMON_SIGNATURE)) == 0;
    bool ok = true;
    while (ok && cursor_left(&reader->cursor) > 0) {
        ok = read_gnu_record(reader);
    }
    return ok;
}

/* One header, one histogram, and then arcs to the end of the file. */
static bool read_bsd(struct reader *reader, enum gmon_layout layout)
{
    struct cursor *cursor = &reader->cursor;
    unsigned address_bytes = reader->file->target.address_bytes;
    struct gmon_histogram histogram = {.rate = GMON_OLD_BSD_RATE};
    histogram.low = read_address(reader);
    histogram.high = read_address(reader);
    uint32_t bins_end = cursor_u32(cursor);
    struct cursor ahead = *cursor;
    if (cursor_u32(&ahead) == BSD44_VERSION) {
        reader->file->layout = GMON_44BSD_LAYOUT;
        histogram.rate = cursor_u32(&ahead);
        cursor_take(&ahead, SPARE_BYTES);
        *cursor = ahead;
    } else if (layout == GMON_44BSD_LAYOUT) {
        return error_set(reader->error, "not in 4.4BSD's format: offset %zu holds no version",
                         cursor->offset);
    } else {
        /* With no mark to go by, only a header that makes sense tells it from any other file. */
        cursor_take(cursor, address_bytes - 4);
        if (cursor->overrun || histogram.low >= histogram.high || bins_end <= cursor->offset ||
            bins_end > cursor->size || bins_end % 2 != 0) {
            return error_set(reader->error,
                             "not a profile, or one cut short: offset 0 holds no gmon.out header "
                             "that fits the file (gmonpull --file converts dumps and logs)");
        }
        reader->file->layout = GMON_OLD_BSD_LAYOUT;
    }
    if (!cursor->overrun && bins_end < cursor->offset) {
        return damaged(reader, "the histogram ends inside the header");
    }
    histogram.bin_count = (uint32_t)(bins_end - cursor->offset) / 2;
    bool ok = read_bins(reader, histogram, (struct gmon_dimension){"seconds", 's'});
    while (ok && cursor_left(cursor) > 0) {
        reader->record = cursor->offset;
        ok = read_arc(reader, address_bytes);
    }
    return ok;
}

/* A file that went through such a transfer has no LF without its CR. */
static bool has_only_crlf(const uint8_t *data, size_t size)
{
    bool any = false;
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n' && (i == 0 || data[i - 1] != '\r')) {
            return false;
        }
        any |= data[i] == '\n';
    }
    return any;
}

bool gmon_read(const void *data, size_t size, enum gmon_layout layout, struct gmon_target expected,
               struct gmon_file *file, struct error *error)
{
    *file = (struct gmon_file){0};
    if (size == 0) {
        return error_set(error, "the file is empty; the run may have ended before it was written");
    }
    bool has_magic = memcmp(data, GMON_MAGIC, MIN(size, strlen(GMON_MAGIC))) == 0;
    if (layout == GMON_GNU_LAYOUT && !has_magic) {
        return error_set(error, "not in GNU's format: offset 0 does not hold \"" GMON_MAGIC "\"");
    }
    bool gnu = has_magic && (layout == GMON_ANY_LAYOUT || layout == GMON_GNU_LAYOUT);
    bool recognized = gnu;

    /* If no reading works, the one that got furthest has the likeliest error. */
    size_t furthest = 0;
    for (unsigned attempt = 0; attempt < 4; attempt++) {
        struct error failure;
        file->target.address_bytes =
            attempt & 1 ? 12 - expected.address_bytes : expected.address_bytes;
        file->target.big_endian = expected.big_endian != (attempt >= 2);
        struct reader reader = {cursor_over(data, size), file, &failure, 0};
        reader.cursor.big_endian = file->target.big_endian;
        if (gnu ? read_gnu(&reader) : read_bsd(&reader, layout)) {
            return true;
        }
        size_t progress = reader.record + (file->layout != GMON_ANY_LAYOUT);
        if (attempt == 0 || progress > furthest) {
            furthest = progress;
            *error = failure;
        }
        recognized |= file->layout != GMON_ANY_LAYOUT;
        gmon_file_free(file);
    }
    if (recognized && has_only_crlf(data, size)) {
        error_prefix(error, "every LF has become CR LF, so copy the file again in binary mode");
    }
    return false;
}

void gmon_file_free(struct gmon_file *file)
{
    VECTOR_FREE(file->histograms);
    VECTOR_FREE(file->arcs);
    VECTOR_FREE(file->blocks);
    *file = (struct gmon_file){0};
}
