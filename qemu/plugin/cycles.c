/* The figures are those of Arm's technical reference manuals. Where a cost depends on the operands,
 * which the plugin cannot see, it is one from the middle of the range. Alignment is left out, so
 * that code costs the same wherever the linker puts it. */
#include "cycles.h"

#include "capture/capture.h"

enum kind {
    PLAIN,
    LOAD,
    STORE,
    INDEXED_STORE, /* by a register */
    MULTIPLE,      /* and one cycle for each word */
    TABLE_BRANCH,
    MULTIPLY_ADD,
    LONG_MULTIPLY,
    LONG_MULTIPLY_ADD,
    DIVIDE,
    SYSTEM, /* mrs, msr, dmb and dsb */
    FLUSH,  /* isb */
    WAIT,
    FLOAT_PAIR,
    FLOAT_MULTIPLY_ADD,
    FLOAT_DIVIDE,
    KINDS
};

struct core {
    uint8_t extra[KINDS]; /* beyond one cycle */
    uint8_t refill_direct;
    uint8_t refill_link; /* bl */
    uint8_t refill_register;
    uint8_t refill_loaded;
    uint8_t enter;
    uint8_t leave;
    bool overlaps; /* neighbouring instructions can save or cost each other a cycle */
};

#define ARMV6M(system)                                                                             \
    {                                                                                              \
        [LOAD] = 1, [STORE] = 1, [INDEXED_STORE] = 1, [SYSTEM] = (system), [FLUSH] = (system),     \
        [WAIT] = 1                                                                                 \
    }
#define ARMV7M                                                                                     \
    [LOAD] = 1, [INDEXED_STORE] = 1, [TABLE_BRANCH] = 2, [DIVIDE] = 6, [SYSTEM] = 1, [FLUSH] = 3,  \
    [FLOAT_PAIR] = 1, [FLOAT_MULTIPLY_ADD] = 2, [FLOAT_DIVIDE] = 13

static const struct core CORES[CAPTURE_CYCLE_MODELS] = {
    [CAPTURE_CORTEX_M0] = {ARMV6M(3), 2, 3, 2, 2, 16, 16, false},
    [CAPTURE_CORTEX_M0PLUS] = {ARMV6M(2), 1, 2, 1, 1, 15, 15, false},
    [CAPTURE_CORTEX_M3] =
        {{ARMV7M, [MULTIPLY_ADD] = 1, [LONG_MULTIPLY] = 3, [LONG_MULTIPLY_ADD] = 5},
         1,
         1,
         2,
         3,
         12,
         10,
         true},
    [CAPTURE_CORTEX_M4] = {{ARMV7M}, 1, 1, 2, 3, 12, 10, true},
};

struct shape {
    enum kind kind;
    unsigned words;
    uint32_t address_registers; /* a bit for each */
};

static const struct core *core(void)
{
    return &CORES[program.plan.cycle_model];
}

static unsigned count_bits(uint32_t bits)
{
    return (unsigned)__builtin_popcount(bits);
}

static struct shape narrow_shape(uint32_t op)
{
    unsigned group = op >> 12;
    enum kind transfer = field(op, 11, 11) ? LOAD : STORE;
    uint32_t base = 1U << field(op, 5, 3);
    if (group == 4 && transfer == LOAD) {
        return (struct shape){.kind = LOAD};
    }
    if (group == 5) {
        return (struct shape){field(op, 11, 9) >= 3 ? LOAD : INDEXED_STORE, 0,
                              base | 1U << field(op, 8, 6)};
    }
    if (group >= 6 && group <= 9) {
        return (struct shape){transfer, 0, group == 9 ? 1U << ARM_SP : base};
    }
    if (group == 12) {
        return (struct shape){MULTIPLE, count_bits(op & 0xff), 1U << field(op, 10, 8)};
    }
    if ((op & 0xf600) == 0xb400) { /* push, pop */
        return (struct shape){MULTIPLE, count_bits(op & 0x1ff), 1U << ARM_SP};
    }
    return (struct shape){.kind = op == 0xbf20 || op == 0xbf30 ? WAIT : PLAIN};
}

static struct shape float_shape(uint32_t first, uint32_t second)
{
    uint32_t base = 1U << field(first, 3, 0);
    if ((first & 0xffe0) == 0xec40) {
        return (struct shape){.kind = FLOAT_PAIR};
    }
    if ((first & 0xff20) == 0xed00) { /* vldr, vstr */
        return field(second, 8, 8) ? (struct shape){MULTIPLE, 2, base}
                                   : (struct shape){field(first, 4, 4) ? LOAD : STORE, 0, base};
    }
    if (first < 0xee00) {
        return (struct shape){MULTIPLE, second & 0xff, base};
    }
    uint32_t opcode = first & 0xb0;
    if (field(second, 4, 4) || opcode == 0x20 || opcode == 0x30) {
        return (struct shape){.kind = PLAIN};
    }
    if (opcode == 0xb0) {
        bool root = (first & 0xf) == 1 && field(second, 7, 6) == 3;
        return (struct shape){.kind = root ? FLOAT_DIVIDE : PLAIN};
    }
    return (struct shape){.kind = opcode == 0x80 ? FLOAT_DIVIDE : FLOAT_MULTIPLY_ADD};
}

static enum kind multiply_kind(uint32_t first, uint32_t second)
{
    if (first < 0xfb80) {
        return second >> 12 == 15 ? PLAIN : MULTIPLY_ADD;
    }
    if (field(second, 7, 4) == 15) {
        return DIVIDE;
    }
    return field(first, 6, 6) ? LONG_MULTIPLY_ADD : LONG_MULTIPLY;
}

static struct shape wide_shape(uint32_t first, uint32_t second)
{
    uint32_t base = 1U << field(first, 3, 0);
    bool loads = field(first, 4, 4);
    if ((first & 0xfe40) == 0xe800) {
        return (struct shape){MULTIPLE, count_bits(second), base};
    }
    if ((first & 0xfff0) == 0xe8d0 && field(second, 7, 5) == 0) {
        return (struct shape){TABLE_BRANCH, 0, base | 1U << field(second, 3, 0)};
    }
    if ((first & 0xfe40) == 0xe840) { /* a pair, or else an exclusive */
        return (first & 0x120) != 0 ? (struct shape){MULTIPLE, 2, base}
                                    : (struct shape){LOAD, 0, base};
    }
    if ((first & 0xfc00) == 0xec00) {
        return float_shape(first, second);
    }
    if ((first & 0xfe00) == 0xf800) {
        bool indexed = !field(first, 7, 7) && base != 1U << ARM_PC && field(second, 11, 6) == 0;
        enum kind store = indexed ? INDEXED_STORE : STORE;
        return (struct shape){loads ? LOAD : store, 0,
                              base | (indexed ? 1U << field(second, 3, 0) : 0)};
    }
    if (first >> 8 == 0xfb) {
        return (struct shape){.kind = multiply_kind(first, second)};
    }
    if ((first & 0xff80) == 0xf380 && (second & 0xd000) == 0x8000 && first != 0xf3af) {
        return (struct shape){.kind = first == 0xf3bf && field(second, 7, 4) == 6 ? FLUSH : SYSTEM};
    }
    return (struct shape){.kind = PLAIN};
}

static struct shape shape_of(uint32_t bits)
{
    return thumb_is_wide(bits) ? wide_shape(bits & 0xffff, bits >> 16)
                               : narrow_shape(bits & 0xffff);
}

static uint64_t results_of(uint32_t bits)
{
    struct effect effect = decode_effect(PLAN_THUMB, 0, bits);
    uint64_t results = effect.clobbers | (uint64_t)1 << effect.target;
    for (unsigned i = 0; effect.operation == OPERATION_LOAD && i < effect.list_count; i++) {
        results |= (uint64_t)1 << effect.list[i];
    }
    return results;
}

/* The cycles that a Cortex-M3 or M4 gains or loses between two instructions. */
static int overlap(uint32_t bits, enum kind kind, uint32_t next_bits)
{
    uint64_t results = results_of(bits);
    if (results >> REGISTER_PC & 1) {
        return 0;
    }
    if (thumb_is_if_then(next_bits) && !thumb_is_wide(bits)) {
        return -1; /* the IT is folded into this one */
    }
    struct shape next = shape_of(next_bits);
    bool gives_address = (results & next.address_registers) != 0;
    if (kind == LOAD) {
        return !gives_address && next.kind >= LOAD && next.kind <= INDEXED_STORE ? -1 : 0;
    }
    if (kind == STORE) {
        return next.kind == LOAD;
    }
    return gives_address && kind != MULTIPLE;
}

unsigned cycles_of(const struct function *function, uint64_t address, uint32_t bits)
{
    if (program.plan.cycle_model == CAPTURE_NO_CYCLES) {
        return 0;
    }
    struct shape shape = shape_of(bits);
    int cycles = 1 + core()->extra[shape.kind] + (int)shape.words;
    if (core()->overlaps) {
        uint64_t next = address + (thumb_is_wide(bits) ? 4 : 2);
        cycles += overlap(bits, shape.kind, program_bits_at(function, next));
    }
    return (unsigned)cycles;
}

unsigned cycles_to_refill(const struct decoded *branch, uint32_t bits)
{
    if (branch->branch == BRANCH_JUMP || branch->branch == BRANCH_CALL) {
        return branch->branch == BRANCH_CALL ? core()->refill_link : core()->refill_direct;
    }
    return shape_of(bits).kind == PLAIN ? core()->refill_register : core()->refill_loaded;
}

unsigned cycles_to_enter_handler(void)
{
    return core()->enter;
}

unsigned cycles_to_leave_handler(void)
{
    return core()->leave;
}
