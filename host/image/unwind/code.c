#include "image/unwind/code.h"

#include <string.h>

#include "base/memory.h"

static const struct convention arm_convention = {
    .sp = ARM_SP,
    .link = ARM_LR,
    .pointers = {7, 11},
    .links = {0, 1, 2, 3, 12, ARM_LR},
    .call_clobbers = 0x500f,
};

/* Thumb code has one frame pointer. */
static const struct convention cortex_m_convention = {
    .sp = ARM_SP,
    .link = ARM_LR,
    .pointers = {7, REGISTER_ZERO},
    .links = {0, 1, 2, 3, 12, ARM_LR},
    .call_clobbers = 0x500f,
};

static const struct convention riscv_convention = {
    .sp = RISCV_SP,
    .link = RISCV_RA,
    .pointers = {RISCV_S0, REGISTER_ZERO},
    .links = {RISCV_RA, RISCV_T0, REGISTER_ZERO, REGISTER_ZERO, REGISTER_ZERO, REGISTER_ZERO},
    .call_clobbers = 0xf003fce2,
};

const struct convention *convention_of(const struct image *image)
{
    if (image_facts(image)->machine == IMAGE_RISCV) {
        return &riscv_convention;
    }
    return image_facts(image)->cortex_m ? &cortex_m_convention : &arm_convention;
}

static void note_mapping(void *context, const char *name, uint64_t value, bool in_code)
{
    static const char letters[] = {'d', 'a', 't', 'x'}; /* in the order of enum contents */
    struct code *code = context;
    const char *letter =
        in_code && name[0] == '$' ? memchr(letters, name[1], sizeof letters) : NULL;
    if (letter != NULL && (name[2] == '\0' || name[2] == '.' || *letter == 'x')) {
        VECTOR_PUSH(code->mappings,
                    (struct mapping){(uint32_t)value, (enum contents)(letter - letters)});
    }
}

/* Data of no length may share an address with the code after it. */
static int compare_mappings(const void *left, const void *right)
{
    const struct mapping *a = left;
    const struct mapping *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address)
                                    : COMPARE(a->contents, b->contents);
}

bool code_open(struct code *code, const struct image *image, struct error *error)
{
    const struct image_facts *facts = image_facts(image);
    *code = (struct code){.image = image};
    if ((facts->machine != IMAGE_ARM && facts->machine != IMAGE_RISCV) || facts->big_endian) {
        return error_set(error, "%s: stacks need firmware for little-endian 32-bit Arm or RISC-V",
                         facts->path);
    }
    if (!image_require_functions(image, error)) {
        return false;
    }
    code->convention = convention_of(image);
    code->high = facts->code_count != 0 ? facts->code[0].start & ~(uint64_t)UINT32_MAX : 0;
    image_each_symbol(image, note_mapping, code);
    VECTOR_SORT(code->mappings, compare_mappings);
    return true;
}

void code_close(struct code *code)
{
    VECTOR_FREE(code->mappings);
}

const struct image_function *code_function_at(const struct code *code, uint32_t address)
{
    size_t count;
    uint32_t index = image_function_at(code->image, code->high | address);
    return index == NO_INDEX ? NULL : &image_functions(code->image, &count)[index];
}

static enum contents contents_at(const struct code *code, uint32_t address)
{
    const struct image_function *function = code_function_at(code, address);
    if (function == NULL) {
        return CONTENTS_DATA;
    }
    size_t low = 0;
    size_t high = code->mappings.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (code->mappings.items[middle].address <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low != 0 && code->mappings.items[low - 1].address >= (uint32_t)function->address) {
        return code->mappings.items[low - 1].contents;
    }
    if (code->convention == &riscv_convention) {
        return CONTENTS_RISCV;
    }
    return function->flags & IMAGE_FUNCTION_THUMB ? CONTENTS_THUMB : CONTENTS_ARM;
}

bool code_decode(const struct code *code, uint32_t address, struct effect *instruction)
{
    enum contents contents = contents_at(code, address);
    uint64_t bits;
    if (contents == CONTENTS_DATA || !(image_number(code->image, code->high | address, 4, &bits) ||
                                       image_number(code->image, code->high | address, 2, &bits))) {
        return false;
    }
    if (code->convention == &riscv_convention) {
        bool rv64 = image_facts(code->image)->address_bytes == 8;
        *instruction = riscv_decode(address, (uint32_t)bits, rv64);
    } else if (contents == CONTENTS_THUMB) {
        *instruction = thumb_decode(address, (uint32_t)bits);
    } else {
        *instruction = arm_decode(address, (uint32_t)bits);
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
