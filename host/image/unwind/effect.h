/* As much of a machine instruction as bears on the call frame. */
#ifndef IMAGE_UNWIND_EFFECT_H
#define IMAGE_UNWIND_EFFECT_H

#include <stdbool.h>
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
enum {
    RISCV_RA = 1,
    RISCV_SP = 2,
    RISCV_T0 = 5,
    RISCV_S0 = 8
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
};

struct effect {
    uint8_t size;
    uint8_t operation;
    uint8_t condition;
    uint8_t target;
    uint8_t first;
    uint8_t second;
    uint8_t link; /* a call leaves its return address here; REGISTER_ZERO if it is no call */
    uint8_t list_count;
    uint8_t list[16];
    uint32_t constant;
    uint32_t advance;  /* added to `first` afterwards */
    uint32_t pc_value; /* what reading the PC gives */
    uint64_t clobbers; /* a bit for each register that gets some other value */
};

/* `bits` are the four bytes at `address`, or as many as there are. */
struct effect thumb_decode(uint32_t address, uint32_t bits);
struct effect arm_decode(uint32_t address, uint32_t bits);
struct effect riscv_decode(uint32_t address, uint32_t bits, bool rv64);

/* ---- For the decoders ---- */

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

/* LDM and STM. `up` and `before` are the U and P bits. */
void arm_set_multiple(struct effect *out, bool load, unsigned base, uint32_t registers, bool up,
                      bool before, bool write_back);

/* Floating-point and other coprocessor instructions, whose low 28 bits both sets share. */
void arm_decode_coprocessor(struct effect *out, uint32_t bits);

#endif
