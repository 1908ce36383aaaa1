/* The gmon.out reader, and the writer of sums on whatever it accepts. */
#include <stdlib.h>

#include "capture/gmon_write.h"

#define LARGEST_RATE_RATIO 32 /* beyond it a sum is merely large, and slow to fuzz */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint64_t count_calls(const struct gmon_file *file)
{
    uint64_t calls = 0;
    VECTOR_FOR_EACH (const struct gmon_arc, arc, file->arcs) {
        calls += arc->count;
    }
    return calls;
}

static bool sum_is_small(const struct gmon_file *file)
{
    bool small = true;
    VECTOR_FOR_EACH (const struct gmon_arc, arc, file->arcs) {
        small &= arc->count >> 40 == 0;
    }
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        uint32_t first = file->histograms.items->rate;
        small &= histogram->rate / first < LARGEST_RATE_RATIO &&
                 first / histogram->rate < LARGEST_RATE_RATIO;
    }
    return small;
}

static void check_bins(const struct gmon_histogram *histogram)
{
    for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
        uint64_t end = gmon_bin_start(histogram, bin + 1);
        if (gmon_bin_start(histogram, bin) > end || end > histogram->high + histogram->rounds_up) {
            abort();
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct gmon_target target = {size % 2 == 0 ? 4 : 8, size % 3 == 0};
    struct gmon_file file;
    struct error error;
    if (!gmon_read(data, size, GMON_ANY_LAYOUT, target, &file, &error)) {
        return 0;
    }
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file.histograms) {
        check_bins(histogram);
    }
    struct buffer sum = {0};
    if (sum_is_small(&file) && gmon_write_sum(&file, 1, file.target, &sum, &error)) {
        struct gmon_file again;
        if (!gmon_read(sum.data, sum.size, GMON_GNU_LAYOUT, file.target, &again, &error) ||
            count_calls(&again) != count_calls(&file)) {
            abort();
        }
        gmon_file_free(&again);
    }
    buffer_free(&sum);
    gmon_file_free(&file);
    return 0;
}
