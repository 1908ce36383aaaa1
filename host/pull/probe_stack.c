#include "pull/probe_stack.h"

#include "base/cursor.h"
#include "base/memory.h"
#include "image/unwind.h"

enum {
    BLOCK_BYTES = 128
}; /* aligned, so that a block never reaches past the end of RAM */

struct stack_reader {
    const struct target_memory *memory;
    struct unwinder *unwinder;
    bool has_block;
    uint64_t block_address;
    uint8_t block[BLOCK_BYTES];
};

struct stack_reader *stack_reader_create(const struct image *image,
                                         const struct target_memory *memory, struct error *error)
{
    struct unwinder *unwinder = unwinder_create(image, error);
    if (unwinder == NULL) {
        return NULL;
    }
    struct stack_reader *reader = memory_allocate(1, sizeof *reader);
    reader->memory = memory;
    reader->unwinder = unwinder;
    return reader;
}

void stack_reader_destroy(struct stack_reader *reader)
{
    if (reader != NULL) {
        unwinder_destroy(reader->unwinder);
        free(reader);
    }
}

static bool read_word(void *context, uint64_t address, uint32_t *word)
{
    struct stack_reader *reader = context;
    const struct target_memory *memory = reader->memory;
    uint64_t start = address - address % BLOCK_BYTES;
    if (!reader->has_block || start != reader->block_address) {
        struct error ignored;
        reader->block_address = start;
        reader->has_block =
            memory->read(memory->context, start, reader->block, BLOCK_BYTES, &ignored);
    }
    struct cursor cursor = cursor_over(reader->block, BLOCK_BYTES);
    cursor_seek(&cursor, address - start);
    *word = cursor_u32(&cursor);
    return reader->has_block && !cursor.overrun;
}

uint32_t stack_reader_walk(struct stack_reader *reader, const struct debug_registers *registers,
                           struct capture *capture)
{
    struct unwind_registers start = {.pc = registers->pc, .psp = registers->psp};
    for (size_t i = 0; i < COUNT_OF(start.r); i++) {
        start.r[i] = registers->general[i];
    }
    struct unwind_stack stack;
    reader->has_block = false;
    unwinder_walk(reader->unwinder, &start, read_word, reader, &stack);

    uint32_t caller = NO_INDEX;
    if (stack.cut) {
        caller = capture_add_frame(capture, (struct capture_frame){0, NO_INDEX, CAPTURE_FRAME_CUT});
    }
    for (uint32_t i = stack.count; i-- > 0;) {
        uint32_t kind =
            stack.frames[i].interrupted ? CAPTURE_FRAME_INTERRUPTED : CAPTURE_FRAME_CALL;
        caller = capture_add_frame(capture,
                                   (struct capture_frame){stack.frames[i].address, caller, kind});
    }
    return caller;
}
