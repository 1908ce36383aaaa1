#include "decode.h"

#include "image/arch/arch.h"

#define ARM_MOV_LR_PC 0xe1a0e00fU /* how ARMv4 links before an indirect jump */
#define RISCV_AUIPC 0x17U
#define LONGEST_IT_BYTES 14 /* from an IT to the last instruction that it governs */

struct registers {
    uint8_t stack;
    uint8_t link;
    uint8_t marker;
    uint8_t frames[2];
};

static const struct registers ARM_REGISTERS = {ARM_SP, ARM_LR, 4, {7, 11}};
static const struct registers RISCV_REGISTERS = {2, 1, 9, {8, 8}}; /* sp, ra, s1, s0 */

struct effect decode_effect(enum plan_instruction_set set, uint64_t address, uint32_t bits)
{
    const uint8_t code[] = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                            (uint8_t)(bits >> 24)};
    const struct instruction_set *riscv = riscv_instruction_set(program.plan.variant);
    if (set == PLAN_RISCV) {
        return riscv->decode(riscv, (uint32_t)address, code, sizeof code);
    }
    return (set == PLAN_THUMB ? thumb_decode : a32_decode)(NULL, (uint32_t)address, code,
                                                           sizeof code);
}

uint32_t decode_bits(uint64_t address, const uint8_t *bytes)
{
    enum plan_instruction_set set = program_set_at(address);
    uint32_t bits = bytes[0] | (uint32_t)bytes[1] << 8;
    bool wide = set == PLAN_THUMB ? thumb_is_wide(bits) : set == PLAN_ARM || (bits & 3) == 3;
    return wide ? bits | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24 : bits;
}

/* QEMU may begin a block anywhere, so this is read from the code and not from the block. */
static bool in_if_then_block(const struct function *function, uint64_t address)
{
    for (uint64_t back = 2; back <= LONGEST_IT_BYTES; back += 2) {
        uint32_t bits = program_bits_at(function, address - back);
        uint64_t at = address - back + 2;
        for (uint32_t mask = bits; thumb_is_if_then(bits) && (mask & 0xf) != 0; mask <<= 1) {
            if (at == address) {
                return true;
            }
            at += thumb_is_wide(program_bits_at(function, at)) ? 4 : 2;
        }
    }
    return false;
}

static int place_in_list(const struct effect *effect, enum operation operation, unsigned reg)
{
    for (int i = 0; effect->operation == operation && i < effect->list_count; i++) {
        if (effect->list[i] == reg) {
            return i;
        }
    }
    return -1;
}

static bool computes(const struct effect *effect)
{
    return effect->operation >= OPERATION_ADD && effect->operation <= OPERATION_ALIGN;
}

static enum branch branch_of(const struct effect *effect, const struct registers *registers)
{
    bool links = effect->link != REGISTER_ZERO;
    if (effect->operation == OPERATION_LEAVE_TRAP) {
        return BRANCH_LEAVE_TRAP;
    }
    if (!effect_jumps(effect)) {
        return BRANCH_NONE;
    }
    if (effect_is_direct(effect)) {
        return links ? BRANCH_CALL : BRANCH_JUMP;
    }
    if (effect->operation == OPERATION_LOAD) {
        bool pops = effect->first == registers->stack || effect->list_count > 1;
        return pops ? BRANCH_RETURN : BRANCH_INDIRECT_JUMP;
    }
    if (links) {
        return BRANCH_INDIRECT_CALL;
    }
    bool by_link = effect->first == registers->link || effect->second == registers->link;
    return by_link && effect->first != REGISTER_PC ? BRANCH_RETURN : BRANCH_INDIRECT_JUMP;
}

static bool sets_stack(const struct effect *effect, const struct registers *registers)
{
    unsigned stack = registers->stack;
    if (computes(effect) && effect->target == stack) {
        unsigned source = effect->first != REGISTER_ZERO ? effect->first : effect->second;
        return source != stack && source != registers->frames[0] && source != registers->frames[1];
    }
    return place_in_list(effect, OPERATION_LOAD, stack) >= 0 || (effect->clobbers >> stack & 1);
}

static void find_marker(const struct effect *effect, unsigned marker, struct decoded *out)
{
    int saved = place_in_list(effect, OPERATION_STORE, marker);
    int restored = place_in_list(effect, OPERATION_LOAD, marker);
    if (saved >= 0 || (restored >= 0 && effect->first != REGISTER_PC)) {
        out->marker = saved >= 0 ? MARKER_SAVED : MARKER_RESTORED;
        out->marker_offset = (uint8_t)((saved >= 0 ? saved : restored) * effect->list_step);
    }
}

/* The decoders keep the low 32 bits of an address, and no branch reaches farther than 2 GiB. */
static uint64_t near(uint64_t address, uint32_t low)
{
    uint64_t target = address + (uint64_t)(int64_t)(int32_t)(low - (uint32_t)address);
    return address >> 32 == 0 ? low : target;
}

static void refine_thumb(const struct function *function, uint64_t address, uint32_t bits,
                         struct decoded *out)
{
    uint32_t first = bits & 0xffff;
    uint32_t second = bits >> 16;
    if ((first & 0xfff0) == 0xe8d0 && (second & 0xffe0) == 0xf000) {
        out->branch = BRANCH_TABLE;
    }
    out->conditional |= out->branch != BRANCH_NONE && in_if_then_block(function, address);

    /* msr or mrs of the process stack pointer. */
    bool process_stack = (second & 0xd07f) == 0x8009;
    out->sets_process_stack = process_stack && (first & 0xfff0) == 0xf380;
    out->sets_stack |= out->sets_process_stack;
    out->saves_stack |= process_stack && first == 0xf3ef;

    /* Of the rest, only a division can fault. */
    out->harmless |= first < 0x4700 || (first & 0xf700) == 0xb200 || (first & 0xfe00) == 0xea00 ||
                     (first >= 0xfa00 && first < 0xfb90) || (first & 0xff90) == 0xfb80 ||
                     ((first & 0xf800) == 0xf000 && second < 0x8000);
}

/* A call or tail call that is too far for jal is a pair of instructions. */
static void refine_riscv(const struct function *function, uint64_t address,
                         const struct effect *effect, struct decoded *out)
{
    uint32_t before = program_bits_at(function, address - 4);
    if (out->branch > BRANCH_TABLE && out->branch != BRANCH_LEAVE_TRAP &&
        field(before, 6, 0) == RISCV_AUIPC && field(before, 11, 7) == effect->first) {
        out->branch = effect->link != REGISTER_ZERO ? BRANCH_CALL : BRANCH_JUMP;
        out->target =
            near(address, (uint32_t)address - 4 + (before & 0xfffff000) + effect->constant);
    }
}

struct decoded decode(const struct function *function, uint64_t address, uint32_t bits)
{
    enum plan_instruction_set set = program_set_at(address);
    const struct registers *registers = set == PLAN_RISCV ? &RISCV_REGISTERS : &ARM_REGISTERS;
    struct effect effect = decode_effect(set, address, bits);
    struct decoded out = {
        .target = near(address, effect.constant),
        .branch = branch_of(&effect, registers),
        .size = effect.size,
        .conditional = effect.condition != CONDITION_ALWAYS,
        .harmless = computes(&effect) || effect.operation == OPERATION_NOP ||
                    effect.operation == OPERATION_IF_THEN || effect.operation == OPERATION_MASK,
        .sets_stack = sets_stack(&effect, registers),
        .saves_stack = place_in_list(&effect, OPERATION_STORE, registers->stack) >= 0,
    };
    find_marker(&effect, registers->marker, &out);

    if (set == PLAN_THUMB) {
        refine_thumb(function, address, bits, &out);
    } else if (set == PLAN_RISCV) {
        refine_riscv(function, address, &effect, &out);
    } else if (out.branch == BRANCH_INDIRECT_JUMP &&
               program_bits_at(function, address - 4) == ARM_MOV_LR_PC) {
        out.branch = BRANCH_INDIRECT_CALL;
    }
    return out;
}
