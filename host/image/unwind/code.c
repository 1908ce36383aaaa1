#include "image/unwind/code.h"

#include <inttypes.h>

#include "base/memory.h"
#include "image/internal.h"
#include "image/unwind.h"

bool code_open(struct code *code, const struct image *image, struct error *error)
{
    const struct image_facts *facts = image_facts(image);
    *code = (struct code){.image = image};
    if (!image->architecture->unwinds || facts->big_endian) {
        return error_set(error, "%s: stacks need firmware for little-endian 32-bit Arm or RISC-V",
                         facts->path);
    }
    uint64_t code_bytes = 0;
    for (size_t i = 0; i < facts->code_count; i++) {
        code_bytes += facts->code[i].end - facts->code[i].start;
    }
    if (code_bytes > UNWIND_MAX_CODE_BYTES) {
        return error_set(error, "%s: it has %" PRIu64 " bytes of code, and stacks take %u at most",
                         facts->path, code_bytes, UNWIND_MAX_CODE_BYTES);
    }
    if (!image_require_functions(image, error)) {
        return false;
    }
    code->convention = image->architecture->convention;
    code->high = facts->code_count != 0 ? facts->code[0].start & ~(uint64_t)UINT32_MAX : 0;
    return true;
}

const struct image_function *code_function_at(const struct code *code, uint32_t address)
{
    size_t count;
    uint32_t index = image_function_at(code->image, code->high | address);
    return index == NO_INDEX ? NULL : &image_functions(code->image, &count)[index];
}

bool code_decode_joined(const struct code *code, uint32_t address, bool joined,
                        struct effect *instruction)
{
    const struct image_function *function = code_function_at(code, address);
    if (function == NULL) {
        return false;
    }
    struct code_run run = code_run_at(code->image, function, code->high | address);
    size_t left = (size_t)MIN(run.end - (code->high | address), 8);
    const uint8_t *bytes = image_bytes(code->image, code->high | address, left);
    if (run.set == NULL || bytes == NULL || left < run.set->shortest) {
        return false;
    }
    *instruction = run.set->decode(run.set, address, bytes, left);
    if (joined) {
        instruction_set_join_far_jump(run.set, instruction, address, bytes, left);
    }
    return true;
}

bool code_literal(const struct code *code, uint32_t address, uint32_t *value)
{
    uint64_t number = 0;
    bool found = image_number(code->image, code->high | address, 4, &number);
    *value = (uint32_t)number;
    return found;
}
