#include "cli/gmonstacks/quick_hook.h"

#include <string.h>

#include "image/instruction.h"

#define GATE_BYTES 4U
#define LONGEST_EXCLUSIVE_LOOP 32U /* bytes; a jump further than this may lead to a call */

/* A Thumb instruction, with its first halfword on top. */
static uint32_t encoding_of(const struct image *image, const struct instruction *instruction)
{
    uint64_t first = 0, second = 0;
    if (instruction->kind != INSTRUCTION_DATA) {
        image_number(image, instruction->address, 2, &first);
    }
    if (instruction->kind != INSTRUCTION_DATA && instruction->size == 4) {
        image_number(image, instruction->address + 2, 2, &second);
    }
    return (uint32_t)(first << 16 | second);
}

static bool is_exclusive_load(uint32_t encoding)
{
    return (encoding & 0xfff00000) == 0xe8500000 || (encoding & 0xfff00040) == 0xe8d00040;
}

static bool is_exclusive_store(uint32_t encoding)
{
    return (encoding & 0xfff00000) == 0xe8400000 || (encoding & 0xfff00040) == 0xe8c00040;
}

/* Kernels write CONTROL to choose a stack too, and then mostly with a constant that has no nPRIV.
 */
static bool may_drop_privileges(uint32_t encoding, uint32_t before)
{
    uint32_t source = encoding >> 16 & 15;
    bool writes_control = (encoding & 0xfff0f07f) == 0xf3808014;
    bool after_movs = source < 8 && (before & 0xff010000) == (0x20000000 | source << 24);
    bool after_mov_w = (before & 0xffefff01) == (0xf04f0000 | source << 8);
    return writes_control && !after_movs && !after_mov_w;
}

static bool leaves_the_loop(const struct instruction *at)
{
    switch (at->kind) {
    case INSTRUCTION_JUMP:
        return at->target - at->address + LONGEST_EXCLUSIVE_LOOP > 2 * LONGEST_EXCLUSIVE_LOOP;
    case INSTRUCTION_CALL:
    case INSTRUCTION_INDIRECT_CALL:
    case INSTRUCTION_INDIRECT_JUMP:
    case INSTRUCTION_RETURN:
        return true;
    default:
        return false;
    }
}

static bool needs_care(const struct image *image, const struct instructions *code)
{
    bool reserved = false; /* between an exclusive load and its store */
    uint32_t before = 0;
    VECTOR_FOR_EACH (const struct instruction, at, code->list) {
        uint32_t encoding = encoding_of(image, at);
        if (may_drop_privileges(encoding, before) || (reserved && leaves_the_loop(at))) {
            return true;
        }
        reserved = is_exclusive_load(encoding) || (reserved && !is_exclusive_store(encoding));
        before = encoding;
    }
    return reserved;
}

bool quick_hook_open(const struct image *image, struct buffer *file)
{
    struct image_symbol gate, step;
    uint64_t gate_offset, step_offset;
    if (!image_find_symbol(image, "bareprof_quick_gate", &gate) ||
        !image_find_symbol(image, "bareprof_quick_step", &step) ||
        !image_file_offset(image, gate.address, GATE_BYTES, &gate_offset) ||
        !image_file_offset(image, step.address, GATE_BYTES, &step_offset)) {
        return false;
    }

    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    struct instructions code = {0};
    bool safe = true;
    for (uint32_t i = 0; safe && i < count; i++) {
        if (!(functions[i].flags & IMAGE_FUNCTION_RUNTIME)) {
            image_decode(image, i, SIZE_MAX, &code);
            safe = !needs_care(image, &code);
        }
    }
    VECTOR_FREE(code.list);
    if (safe) {
        memmove(file->data + gate_offset, file->data + step_offset, GATE_BYTES);
    }
    return safe;
}
