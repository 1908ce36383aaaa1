#include "cli/gmonreport/foreign.h"

#include <inttypes.h>

#include "base/memory.h"

#define ADVICE "; name the ELF that was profiled"

static bool overlaps_code(const struct image_facts *facts, uint64_t start, uint64_t end)
{
    bool overlaps = false;
    for (size_t i = 0; i < facts->code_count; i++) {
        overlaps |= start < facts->code[i].end && facts->code[i].start < end;
    }
    return overlaps;
}

bool foreign_check(const struct gmon_file *file, const struct image *image, struct error *error)
{
    const struct image_facts *facts = image_facts(image);
    if (file->target.address_bytes > facts->address_bytes) {
        return error_set(error, "it is of a 64-bit program, and %s is of 32 bits" ADVICE,
                         facts->path);
    }
    size_t strays = 0;
    VECTOR_FOR_EACH (const struct gmon_arc, arc, file->arcs) {
        strays += !overlaps_code(facts, arc->to, arc->to + 1);
    }
    if (2 * strays > file->arcs.count) {
        return error_set(error, "%zu of its %zu calls go to no code of %s" ADVICE, strays,
                         file->arcs.count, facts->path);
    }
    bool fits = file->arcs.count > 0 || file->histograms.count == 0;
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        fits |= overlaps_code(facts, histogram->low, MAX(histogram->high, histogram->low + 1));
    }
    return fits ||
           error_set(error,
                     "its samples, from 0x%" PRIx64 " to 0x%" PRIx64
                     ", are in no code of %s" ADVICE,
                     file->histograms.items->low, file->histograms.items->high, facts->path);
}

static void add_histogram(const struct gmon_histogram *histogram, struct inputs *inputs)
{
    double seconds = 1.0 / histogram->rate;
    for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
        uint16_t count = gmon_bin_count(histogram, bin);
        if (count > 0) {
            uint64_t start = gmon_bin_start(histogram, bin);
            uint64_t end = MAX(gmon_bin_start(histogram, bin + 1), start + 1);
            VECTOR_PUSH(inputs->bins, (struct profile_bin){start, end, count, count * seconds});
        }
    }
    struct gprof_input *facts = &inputs->facts;
    facts->has_histogram = true;
    facts->rate = MAX(facts->rate, histogram->rate);
    if (histogram->bin_count > 0) {
        facts->bin_bytes =
            MAX(facts->bin_bytes, gmon_bin_start(histogram, 1) - gmon_bin_start(histogram, 0));
    }
}

/* A capture's caller is a return address, and what lies before it is looked up. With the Thumb bit
 * set, `from` is one. Otherwise it may have been rounded down as far as the caller's first byte, as
 * glibc does, so it must itself be what is looked up. */
static uint64_t return_address(enum image_machine machine, uint64_t from)
{
    if (machine == IMAGE_ARM) {
        return from % 2 == 1 ? from - 1 : from + 2;
    }
    return from + (machine == IMAGE_RISCV ? 2 : 1);
}

void foreign_add(const struct gmon_file *file, struct inputs *inputs)
{
    enum image_machine machine = image_facts(inputs->image)->machine;
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        add_histogram(histogram, inputs);
    }
    VECTOR_FOR_EACH (const struct gmon_arc, arc, file->arcs) {
        uint64_t callee = machine == IMAGE_ARM ? arc->to & ~UINT64_C(1) : arc->to;
        capture_add_arc(&inputs->capture, (struct capture_arc){return_address(machine, arc->from),
                                                               callee, arc->count});
    }
    VECTOR_FOR_EACH (const struct gmon_block, block, file->blocks) {
        VECTOR_PUSH(inputs->facts.blocks, *block);
    }
}
