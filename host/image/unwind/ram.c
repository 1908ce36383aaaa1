/* A walk starts at a stack pointer that is in use, and only goes up. So it needs only a ceiling:
 * the end of the sections that it is in, or else the next top of a stack or heap above it. */
#include "image/unwind/ram.h"

#include <string.h>

#include "base/memory.h"

#define PADDING_BYTES 1024U /* no chip has a smaller hole between two memories */

/* Up to a top this near, a stack from the heap may lie across the end of the sections. */
#define HEAP_BYTES 0x100000U

/* What the linker scripts of CMSIS, newlib, picolibc and the vendors' tools call such a top. */
static const char *const top_names[] = {
    "board_stack_top", "board_ram_end", "__StackTop",       "__HeapLimit",  "_estack",
    "__stack",         "__stack_top",   "_stack_top",       "__stack_end",  "__stack_end__",
    "_stack_end",      "_vStackTop",    "__heap_end",       "__heap_end__", "_heap_end",
    "_eheap",          "_pvHeapLimit",  "__kernel_ram_end",
};

static void add_top(struct ram_ranges *ram, uint64_t top)
{
    VECTOR_PUSH(ram->ranges, (struct bareprof_unwind_ram){(uint32_t)top, 0});
}

static void note_top(void *context, const char *name, uint64_t value, bool in_code)
{
    for (size_t i = 0; !in_code && i < COUNT_OF(top_names); i++) {
        if (strcmp(name, top_names[i]) == 0) {
            add_top(context, value);
        }
    }
}

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const struct bareprof_unwind_ram *)left)->start,
                   ((const struct bareprof_unwind_ram *)right)->start);
}

void ram_find(struct ram_ranges *ram, const struct code *code)
{
    const struct image_facts *facts = image_facts(code->image);
    *ram = (struct ram_ranges){0};
    for (size_t i = 0; i < facts->ram_count; i++) {
        const struct image_range *section = &facts->ram[i];
        VECTOR_PUSH(ram->ranges, (struct bareprof_unwind_ram){
                                     (uint32_t)section->start,
                                     (uint32_t)MIN(section->end - section->start,
                                                   UINT32_MAX - (uint32_t)section->start)});
    }
    image_each_symbol(code->image, note_top, ram);
    uint64_t vectors;
    uint64_t initial_sp;
    if (image_vector_table(code->image, &vectors) &&
        image_number(code->image, vectors, 4, &initial_sp)) {
        add_top(ram, initial_sp);
    }
    VECTOR_SORT(ram->ranges, compare_ranges);

    uint32_t block = image_architecture(code->image)->memory_block;
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct bareprof_unwind_ram, range, ram->ranges) {
        struct bareprof_unwind_ram *last = kept != 0 ? &ram->ranges.items[kept - 1] : NULL;
        uint32_t last_end = last != NULL ? last->start + last->size : 0;
        uint32_t end = range->start + range->size;
        uint32_t start = range->start;
        uint32_t bridged = range->size == 0 ? HEAP_BYTES : PADDING_BYTES;
        if (last != NULL && (start <= last_end || start - last_end < bridged)) {
            last->size = MAX(end, last_end) - last->start;
            continue;
        }
        if (range->size == 0 && start != 0) {
            start = MAX((start - 1) / block * block, last_end);
        }
        ram->ranges.items[kept++] = (struct bareprof_unwind_ram){start, end - start};
    }
    ram->ranges.count = kept;
}
