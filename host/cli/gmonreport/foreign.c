#include "cli/gmonreport/foreign.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/sort.h"
#include "report/gprof/bins.h"

#define ADVICE "; name the ELF that was profiled"

/* `last` is the range's last byte. */
static bool overlaps_code(const struct image_facts *facts, uint64_t start, uint64_t last)
{
    size_t before = sorted_count_up_to(facts->code, facts->code_count, sizeof *facts->code, last);
    return before > 0 && start < facts->code[before - 1].end;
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
        strays += !overlaps_code(facts, arc->to, arc->to);
    }
    if (2 * strays > file->arcs.count) {
        return error_set(error, "%zu of its %zu calls go to no code of %s" ADVICE, strays,
                         file->arcs.count, facts->path);
    }
    bool fits = file->arcs.count > 0 || file->histograms.count == 0;
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        fits |= overlaps_code(facts, histogram->low,
                              histogram->high - (histogram->high > histogram->low));
    }
    return fits ||
           error_set(error,
                     "its samples, from 0x%" PRIx64 " to 0x%" PRIx64
                     ", are in no code of %s" ADVICE,
                     file->histograms.items->low, file->histograms.items->high, facts->path);
}

static void note_histogram(const struct gmon_histogram *histogram, struct inputs *inputs)
{
    struct gprof_input *facts = &inputs->facts;
    facts->has_histogram = true;
    facts->rate = MAX(facts->rate, histogram->rate);
    if (histogram->bin_count > 0) {
        uint64_t width = (histogram->high - histogram->low) / histogram->bin_count;
        facts->bin_bytes = MAX(facts->bin_bytes, width >= 2 ? width - width % 2 : 1);
    }
}

/* A capture's caller is a return address, and what lies before it is looked up. With the Thumb bit
 * set, `from` is one. Otherwise it may have been rounded down as far as the caller's first byte, as
 * glibc does, so it must itself be what is looked up. */
static uint64_t return_address(const struct image *image, uint64_t from)
{
    if (image_code_address(image, from) != from) {
        return from - 1;
    }
    return from + (image_facts(image)->is_firmware
                       ? 2
                       : 1); /* the shortest call of firmware has two bytes */
}

void foreign_add(const struct gmon_file *file, const struct command *command, struct inputs *inputs)
{
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        bins_place(histogram, inputs->image, command->gprof.by_line, command->analysis.rows_only,
                   &inputs->stretches);
        note_histogram(histogram, inputs);
    }
    /* The analysis sums equal arcs itself, so they need no place in the capture's index. */
    VECTOR_RESERVE(inputs->capture.arcs, file->arcs.count);
    VECTOR_FOR_EACH (const struct gmon_arc, arc, file->arcs) {
        uint64_t callee = image_code_address(inputs->image, arc->to);
        VECTOR_PUSH(
            inputs->capture.arcs,
            (struct capture_arc){return_address(inputs->image, arc->from), callee, arc->count});
    }
    VECTOR_FOR_EACH (const struct gmon_block, block, file->blocks) {
        VECTOR_PUSH(inputs->facts.blocks, *block);
    }
}
