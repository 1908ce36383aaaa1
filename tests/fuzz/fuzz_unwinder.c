/* Makes the unwind table of an ELF, then walks stacks of noise and code addresses with it. The
 * unwinder must end, and read only aligned words between its stack pointers and their limits. */
#include "bareprof_stacks_format.h"
#include "base/memory.h"
#include "image/unwind.h"
#include "unit/unit.h"

#define WALKS 48
#define STACK_BASE 0x6f000000U /* no seed has RAM here, so a walk must stay in this 4 KiB */
#define STACK_BYTES 4096U

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct noise {
    uint64_t seed;
    const struct image_function *functions;
    size_t function_count;
    uint64_t sp;
    bool limit_is_known;
};

static uint32_t draw_word(struct noise *noise)
{
    uint32_t number = random_next(&noise->seed);
    uint32_t kind = random_next(&noise->seed) % 16;
    const struct image_function *function = &noise->functions[number % noise->function_count];
    if (kind < 2) {
        return kind == 0 ? number : 0xffffff80 | number;
    }
    if (kind < 5) {
        return STACK_BASE + number % (2 * STACK_BYTES);
    }
    return (uint32_t)(function->address + random_next(&noise->seed) % function->size);
}

static bool read_word(void *context, uint64_t address, uint32_t *word)
{
    struct noise *noise = context;
    if (address % 4 != 0 ||
        (noise->limit_is_known && (address < noise->sp || address >= STACK_BASE + STACK_BYTES))) {
        abort();
    }
    *word = draw_word(noise);
    return random_next(&noise->seed) % 256 != 0;
}

/* Whether the table gives the unwinder no RAM that it could take the stack to be in. */
static bool stack_is_unlisted(const struct image *image)
{
    struct buffer table = {0};
    struct error error;
    unwind_table_build(image, &table, &error);
    const struct bareprof_unwind_header *header = (const void *)table.data;
    const struct bareprof_unwind_segment *segments = (const void *)(header + 1);
    const struct bareprof_unwind_ram *ram = (const void *)(segments + header->segment_count);
    bool unlisted = true;
    for (size_t i = 0; i < header->ram_count; i++) {
        unlisted &=
            ram[i].start > STACK_BASE + STACK_BYTES || ram[i].start + ram[i].size < STACK_BASE;
    }
    buffer_free(&table);
    return unlisted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct image *image = image_open_memory("fuzz", data, size, &error);
    if (image == NULL) {
        return 0;
    }
    struct unwinder *unwinder = unwinder_create(image, &error);
    struct noise noise = {.seed = image_firmware_id(image)};
    noise.functions = image_functions(image, &noise.function_count);
    noise.limit_is_known = unwinder != NULL && stack_is_unlisted(image);
    for (int i = 0; unwinder != NULL && noise.function_count != 0 && i < WALKS; i++) {
        struct unwind_registers registers = {.pc = draw_word(&noise), .psp = STACK_BASE};
        for (size_t number = 0; number < COUNT_OF(registers.r); number++) {
            registers.r[number] = draw_word(&noise);
        }
        noise.sp = STACK_BASE + random_next(&noise.seed) % STACK_BYTES / 4 * 4;
        registers.r[2] = registers.r[13] = noise.sp;
        struct unwind_stack stack;
        unwinder_walk(unwinder, &registers, read_word, &noise, &stack);
    }
    unwind_table_check(image, &error);
    unwinder_destroy(unwinder);
    image_close(image);
    return 0;
}
