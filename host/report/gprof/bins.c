#include "report/gprof/bins.h"

#include "base/memory.h"
#include "base/sort.h"
#include "image/source.h"

#define LONGEST_PADDING 32U /* bytes between functions that go to the first */
#define EXACT_BIN_BYTES 2U
#define FIRST_STRETCHES (1U << 18)

/* Goes through the rows, for addresses that only rise. */
struct row_walk {
    const struct image_function *functions;
    size_t function_count;
    size_t next_function; /* the first that starts after the address */
    const struct image_line *lines;
    size_t line_count;
    size_t next_line;
};

/* The bytes from some address on that belong to one row. */
struct extent {
    uint64_t address; /* the same, or for padding the last byte of the function before it */
    uint64_t end;
};

static struct row_walk walk_from(const struct image *image, bool by_line, uint64_t address)
{
    struct row_walk walk = {0};
    walk.functions = image_functions(image, &walk.function_count);
    walk.lines = by_line ? image_lines(image, &walk.line_count) : NULL;
    walk.next_function =
        sorted_count_up_to(walk.functions, walk.function_count, sizeof *walk.functions, address);
    walk.next_line = sorted_count_up_to(walk.lines, walk.line_count, sizeof *walk.lines, address);
    return walk;
}

static struct extent extent_at(struct row_walk *walk, uint64_t address)
{
    while (walk->next_function < walk->function_count &&
           walk->functions[walk->next_function].address <= address) {
        walk->next_function++;
    }
    while (walk->next_line < walk->line_count && walk->lines[walk->next_line].address <= address) {
        walk->next_line++;
    }
    uint64_t next = walk->next_function < walk->function_count
                        ? walk->functions[walk->next_function].address
                        : UINT64_MAX;
    if (walk->next_function == 0) {
        return (struct extent){address, next};
    }
    const struct image_function *function = &walk->functions[walk->next_function - 1];
    uint64_t end = function->address + function->size;
    bool padded = next - end <= LONGEST_PADDING;
    if (address >= end) {
        return (struct extent){padded ? end - 1 : address, next};
    }
    if (walk->next_line < walk->line_count && walk->lines[walk->next_line].address < end) {
        return (struct extent){address, walk->lines[walk->next_line].address};
    }
    return (struct extent){address, padded ? next : end};
}

static void share_bin(struct row_walk *walk, struct image_range bin, double events, uint32_t rate,
                      stretch_list *stretches)
{
    uint64_t width = bin.end - bin.start;
    for (uint64_t at = bin.start; at < bin.end;) {
        struct extent extent = extent_at(walk, at);
        uint64_t size = MIN(extent.end, bin.end) - at;
        double part = (double)size / (double)width;
        VECTOR_PUSH(*stretches,
                    (struct profile_stretch){
                        .address = extent.address,
                        .size = width > EXACT_BIN_BYTES ? (uint32_t)MIN(size, UINT32_MAX) : 0,
                        .seconds = events / rate * part,
                        .events = events * part,
                    });
        at += size;
    }
}

void bins_place(const struct gmon_histogram *histogram, const struct image *image, bool by_line,
                bool rows_only, stretch_list *stretches)
{
    struct row_walk walk = walk_from(image, by_line, gmon_bin_start(histogram, 0));
    if (stretches->count == 0) {
        /* Room that is never used costs nothing, and the holes that growing leaves do. */
        VECTOR_RESERVE(*stretches, MIN(histogram->bin_count, FIRST_STRETCHES));
    }
    for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
        uint64_t events = gmon_bin_count(histogram, bin);
        if (events == 0) {
            continue;
        }
        uint64_t start = gmon_bin_start(histogram, bin);
        uint64_t limit = rows_only ? extent_at(&walk, start).end : 0;
        while (bin + 1 < histogram->bin_count && gmon_bin_start(histogram, bin + 1) < limit &&
               gmon_bin_start(histogram, bin + 2) <= limit) {
            events += gmon_bin_count(histogram, ++bin);
        }
        uint64_t end = MAX(gmon_bin_start(histogram, bin + 1), start + 1);
        share_bin(&walk, (struct image_range){start, end}, (double)events, histogram->rate,
                  stretches);
    }
}
