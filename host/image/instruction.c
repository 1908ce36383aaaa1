#include "image/instruction.h"

#include "base/memory.h"
#include "base/sort.h"
#include "image/decoders.h"
#include "image/internal.h"

struct instruction_set {
    void (*decode)(const uint8_t *code, size_t left, struct instruction *out);
    uint8_t shortest;
    uint8_t call_sizes[4]; /* in the order to try them; 0 ends the list */
};

/* Lengths are not worked out, so every byte is tried as a call. Users check the target. */
static void decode_x86(const uint8_t *code, size_t left, struct instruction *out)
{
    out->size = 1;
    if (code[0] == 0xe8 && left >= 5) {
        out->kind = INSTRUCTION_CALL;
        out->target = out->address + 5 + sign_extend(code_word(code + 1), 32);
    }
}

static void decode_aarch64(const uint8_t *code, size_t left, struct instruction *out)
{
    (void)left;
    out->size = 4;
    if (code_word(code) >> 26 == 0x25) {
        out->kind = INSTRUCTION_CALL;
        out->target = out->address + sign_extend(bits(code_word(code), 0, 26) << 2, 28);
    }
}

/* NULL for data, and for a machine that is not known. */
static const struct instruction_set *instruction_set(const struct image *image, enum code_mode mode)
{
    static const struct instruction_set thumb = {decode_thumb, 2, {4, 2}};
    static const struct instruction_set arm = {decode_arm, 4, {4}};
    static const struct instruction_set riscv32 = {decode_riscv32, 2, {8, 4, 2}};
    static const struct instruction_set riscv64 = {decode_riscv64, 2, {8, 4, 2}};
    static const struct instruction_set x86 = {decode_x86, 1, {5}};
    static const struct instruction_set aarch64 = {decode_aarch64, 4, {4}};
    if (mode == CODE_DATA) {
        return NULL;
    }
    switch (image->facts.machine) {
    case IMAGE_ARM:
        return mode == CODE_THUMB ? &thumb : &arm;
    case IMAGE_RISCV:
        return image->facts.address_bytes == 4 ? &riscv32 : &riscv64;
    case IMAGE_X86:
        return &x86;
    case IMAGE_AARCH64:
        return &aarch64;
    default:
        return NULL;
    }
}

/* A function starts with code of its own kind, even if local symbols were stripped. */
struct code_run code_run_at(const struct image *image, const struct image_function *function,
                            uint64_t address)
{
    const struct mode_change *changes = image->mode_changes.items;
    size_t before = VECTOR_COUNT_UP_TO(image->mode_changes, address);
    struct code_run run = {
        .end = function->address + function->size,
        .mode = function->flags & IMAGE_FUNCTION_THUMB ? CODE_THUMB : CODE_PLAIN,
    };
    if (before > 0 && changes[before - 1].address > function->address) {
        run.mode = changes[before - 1].mode;
    }
    if (before < image->mode_changes.count) {
        run.end = MIN(run.end, changes[before].address);
    }
    return run;
}

void image_decode(const struct image *image, uint32_t function, size_t limit,
                  struct instructions *out)
{
    const struct image_function *whole = &image->functions.items[function];
    const uint8_t *code = image_bytes(image, whole->address, whole->size);
    out->list.count = 0;
    for (uint64_t at = 0; code != NULL && at < whole->size && out->list.count < limit;) {
        struct code_run run = code_run_at(image, whole, whole->address + at);
        const struct instruction_set *set = instruction_set(image, run.mode);
        while (whole->address + at < run.end && out->list.count < limit) {
            size_t left = (size_t)(run.end - whole->address - at);
            VECTOR_PUSH(out->list, (struct instruction){.address = whole->address + at});
            struct instruction *instruction = &out->list.items[out->list.count - 1];
            if (set != NULL && left >= set->shortest) {
                set->decode(code + at, left, instruction);
            } else {
                instruction->kind = INSTRUCTION_DATA;
                instruction->size = (uint8_t)MIN(left, 4);
            }
            at += instruction->size;
        }
    }
}

/* Before BLX, ARM code called through a register with MOV LR, PC and a jump. */
static bool links_by_hand(const struct image *image, const struct instruction *jump)
{
    const uint8_t *before = image_bytes(image, jump->address - 4, 4);
    return jump->kind == INSTRUCTION_INDIRECT_JUMP && image->facts.machine == IMAGE_ARM &&
           !jump->thumb && before != NULL && bits(code_word(before), 0, 28) == 0x01a0e00f;
}

bool image_call_before(const struct image *image, uint64_t address, struct instruction *call)
{
    uint32_t index = image_function_at(image, address - 1);
    if (index == NO_INDEX) {
        return false;
    }
    const struct image_function *function = &image->functions.items[index];
    const struct instruction_set *set =
        instruction_set(image, code_run_at(image, function, address - 1).mode);
    if (set == NULL || address % set->shortest != 0) {
        return false;
    }
    for (const uint8_t *size = set->call_sizes; *size != 0; size++) {
        const uint8_t *code = image_bytes(image, address - *size, *size);
        if (code == NULL || *size > address - function->address) {
            continue;
        }
        *call = (struct instruction){.address = address - *size};
        set->decode(code, *size, call);
        if (links_by_hand(image, call)) {
            call->kind = INSTRUCTION_INDIRECT_CALL;
        }

        /* The end of one instruction and a short call may together look like a long call, but its
         * target is then no function. */
        if (call->kind == INSTRUCTION_CALL && size[1] != 0 &&
            image_function_at(image, call->target) == NO_INDEX) {
            continue;
        }
        if ((call->kind == INSTRUCTION_CALL || call->kind == INSTRUCTION_INDIRECT_CALL) &&
            (call->size == *size || image->facts.machine == IMAGE_X86)) {
            return true;
        }
    }
    return false;
}
