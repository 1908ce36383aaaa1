/* As much of a machine instruction as bears on a profile: on control, on interrupts and on the call
 * frame. */
#ifndef IMAGE_ARCH_EFFECT_H
#define IMAGE_ARCH_EFFECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Registers have their architecture's numbers, but for these. A write to the PC is a jump. */
enum {
    REGISTER_PC = 32,
    REGISTER_ZERO,
    REGISTER_COUNT,
};

enum {
    ARM_SP = 13,
    ARM_LR = 14,
    ARM_PC = 15
};

/* Below these are Arm's condition codes, in which bit 0 negates. */
enum {
    CONDITION_ALWAYS = 14,
    CONDITION_UNKNOWN = 15
};

enum operation {
    OPERATION_OTHER, /* only `clobbers` and `advance` */
    OPERATION_NOP,
    OPERATION_ADD,        /* target = first + second + constant */
    OPERATION_SUBTRACT,   /* target = first - second */
    OPERATION_SHIFT,      /* target = first << constant */
    OPERATION_SET_HIGH,   /* the upper half of target = constant */
    OPERATION_ALIGN,      /* target = first, rounded down to 8 */
    OPERATION_LOAD,       /* `list` from the words at first + constant */
    OPERATION_STORE,      /* the reverse */
    OPERATION_IF_THEN,    /* constant is Thumb's IT state */
    OPERATION_TRAP,       /* may never come back */
    OPERATION_LEAVE_TRAP, /* the return from an exception, on cores that have one */
    OPERATION_SLEEP,
    OPERATION_BARRIER, /* or a hint that does nothing here */
    OPERATION_MASK,
    OPERATION_UNMASK, /* may let interrupts in */
    OPERATION_SET_PRIORITY,
    OPERATION_READ_PROCESS_SP, /* into `target` */
    OPERATION_SET_MAIN_SP,
    OPERATION_PROTECT, /* configures the PMP's entries below `constant` */
};

struct effect {
    uint8_t size;
    uint8_t operation;
    uint8_t condition;
    uint8_t target;
    uint8_t first;
    uint8_t second;
    uint8_t link;  /* a call leaves its return address here; REGISTER_ZERO if it is no call */
    bool floating; /* it uses Arm's floating-point unit */
    uint8_t list_count;
    uint8_t list_step; /* the bytes of each register */
    uint8_t list[16];
    uint32_t constant;
    uint32_t advance;  /* added to `first` afterwards */
    uint32_t pc_value; /* what reading the PC gives */
    uint64_t clobbers; /* a bit for each register that gets some other value */
};

static inline bool effect_jumps(const struct effect *effect)
{
    bool loads_pc = false;
    for (unsigned i = 0; effect->operation == OPERATION_LOAD && i < effect->list_count; i++) {
        loads_pc |= effect->list[i] == REGISTER_PC;
    }
    return loads_pc || effect->target == REGISTER_PC || effect->clobbers >> REGISTER_PC & 1;
}

/* Whether it jumps to `constant`. */
static inline bool effect_is_direct(const struct effect *effect)
{
    return effect->operation == OPERATION_ADD && effect->target == REGISTER_PC &&
           effect->first == REGISTER_ZERO && effect->second == REGISTER_ZERO;
}

/* ---- For the decoders ---- */

/* The four bytes at `code`, or as many as are left. */
static inline uint32_t code_bits(const uint8_t *code, size_t left)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < 4 && i < left; i++) {
        bits |= (uint32_t)code[i] << 8 * i;
    }
    return bits;
}

static inline uint32_t field(uint32_t bits, unsigned high, unsigned low)
{
    return bits >> low & ((2U << (high - low)) - 1);
}

static inline uint32_t sign_extend(uint32_t value, unsigned width)
{
    return (value ^ 1U << (width - 1)) - (1U << (width - 1));
}

static inline struct effect effect_blank(unsigned size, uint32_t pc_value)
{
    return (struct effect){.size = (uint8_t)size,
                           .condition = CONDITION_ALWAYS,
                           .target = REGISTER_ZERO,
                           .first = REGISTER_ZERO,
                           .second = REGISTER_ZERO,
                           .link = REGISTER_ZERO,
                           .list_step = 4,
                           .pc_value = pc_value};
}

static inline void set_operation(struct effect *out, enum operation operation, unsigned target,
                                 unsigned first, unsigned second, uint32_t constant)
{
    out->operation = (uint8_t)operation;
    out->target = (uint8_t)target;
    out->first = (uint8_t)first;
    out->second = (uint8_t)second;
    out->constant = constant;
}

static inline void set_sum(struct effect *out, unsigned target, unsigned first, uint32_t constant)
{
    set_operation(out, OPERATION_ADD, target, first, REGISTER_ZERO, constant);
}

static inline void set_jump(struct effect *out, uint32_t address, unsigned condition)
{
    set_sum(out, REGISTER_PC, REGISTER_ZERO, address);
    out->condition = (uint8_t)condition;
}

static inline void set_transfer(struct effect *out, bool load, unsigned reg, unsigned base,
                                uint32_t offset)
{
    set_operation(out, load ? OPERATION_LOAD : OPERATION_STORE, REGISTER_ZERO, base, REGISTER_ZERO,
                  offset);
    out->list[0] = (uint8_t)reg;
    out->list_count = 1;
}

static inline void set_clobber(struct effect *out, unsigned reg)
{
    out->clobbers |= (uint64_t)1 << reg;
}

/* ---- For the two Arm decoders ---- */

static inline unsigned arm_register(unsigned number)
{
    return number == ARM_PC ? REGISTER_PC : number;
}

/* For fields in which 15 means "none". */
static inline void arm_clobber(struct effect *out, unsigned number)
{
    if (number != ARM_PC) {
        set_clobber(out, number);
    }
}

/* NOP, YIELD, WFE, WFI and the rest, by their number. */
static inline void arm_set_hint(struct effect *out, uint32_t number)
{
    out->operation = number == 0                  ? OPERATION_NOP
                     : number == 2 || number == 3 ? OPERATION_SLEEP
                                                  : OPERATION_BARRIER;
}

/* CPSIE and CPSID, by their field "imod". */
static inline void arm_set_state_change(struct effect *out, uint32_t imod)
{
    out->operation = imod == 2 ? OPERATION_UNMASK : imod == 3 ? OPERATION_MASK : OPERATION_OTHER;
}

/* LDM and STM. `up` and `before` are the U and P bits. */
void arm_set_multiple(struct effect *out, bool load, unsigned base, uint32_t registers, bool up,
                      bool before, bool write_back);

/* Floating-point and other coprocessor instructions, whose low 28 bits both sets share. */
void arm_decode_coprocessor(struct effect *out, uint32_t bits);

#endif
