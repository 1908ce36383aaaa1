/* RV32 and RV64, with compressed instructions. */
#include <string.h>

#include "image/arch/arch.h"

enum {
    RISCV_RA = 1,
    RISCV_SP = 2,
    RISCV_T0 = 5,
    RISCV_S0 = 8,
    RISCV_A0 = 10,
    RISCV_A1 = 11,
};

enum variant {
    VARIANT_64 = 1,
    VARIANT_PUSH = 2, /* Zcmp and Zcmt, in the place of the compressed stores of doubles */
};

static unsigned full_register(uint32_t bits, unsigned low)
{
    unsigned number = field(bits, low + 4, low);
    return number == 0 ? REGISTER_ZERO : number;
}

static unsigned short_register(uint32_t bits, unsigned low)
{
    return 8 + field(bits, low + 2, low);
}

/* An immediate whose bits are scattered. `places` lists, for the instruction's bits from `high`
 * downwards, the bit of the value that each gives in hexadecimal, or '-' for none. */
static uint32_t gather(uint32_t bits, unsigned high, const char *places)
{
    uint32_t value = 0;
    for (; *places != '\0'; places++, high--) {
        if (*places != '-') {
            value |= (bits >> high & 1) << (*places <= '9' ? *places - '0' : *places - 'a' + 10);
        }
    }
    return value;
}

/* ---- 16 bits ---- */

static void decode_quadrant_0(struct effect *out, uint32_t bits, bool rv64)
{
    unsigned opcode = field(bits, 15, 13);
    unsigned reg = short_register(bits, 2);
    if (opcode == 0) {
        set_sum(out, reg, RISCV_SP, gather(bits, 12, "54987623"));
    } else if (opcode % 4 == (rv64 ? 3 : 2)) {
        set_transfer(out, opcode < 4, reg, short_register(bits, 7),
                     gather(bits, 12, rv64 ? "543---76" : "543---26"));
    } else if (opcode == 2 || (opcode == 4 && !field(bits, 11, 11))) {
        set_clobber(out, reg);
    }
}

static void decode_quadrant_1(struct effect *out, uint32_t bits, bool rv64)
{
    unsigned opcode = field(bits, 15, 13);
    unsigned reg = full_register(bits, 7);
    uint32_t small = sign_extend(gather(bits, 12, "5-----43210"), 6);
    if (opcode == 0 || (opcode == 1 && rv64)) {
        set_sum(out, reg, reg, small);
    } else if (opcode == 1 || opcode == 5) {
        uint32_t distance = sign_extend(gather(bits, 12, "b498a673215"), 12);
        set_jump(out, out->pc_value + distance, CONDITION_ALWAYS);
        out->link = opcode == 1 ? RISCV_RA : REGISTER_ZERO;
    } else if (opcode == 3 && reg == RISCV_SP) {
        set_sum(out, reg, reg, sign_extend(gather(bits, 12, "9-----46875"), 10));
    } else if (opcode <= 3) {
        set_sum(out, reg, REGISTER_ZERO, opcode == 3 ? small << 12 : small);
    } else if (opcode == 4) {
        set_clobber(out, short_register(bits, 7));
    } else {
        uint32_t distance = sign_extend(gather(bits, 12, "843---76215"), 9);
        set_jump(out, out->pc_value + distance, CONDITION_UNKNOWN);
    }
}

/* s0 to s11. */
static unsigned saved_register(unsigned number)
{
    return number < 2 ? RISCV_S0 + number : 16 + number;
}

static void decode_push_or_pop(struct effect *out, uint32_t bits)
{
    unsigned list = field(bits, 7, 4);
    unsigned count = list == 15 ? 13 : list - 3;
    uint32_t saved = count * out->list_step;
    uint32_t frame = (saved + 15) / 16 * 16 + 16 * field(bits, 3, 2);
    bool pops = field(bits, 10, 9) != 0;
    bool returns = field(bits, 10, 10);
    set_transfer(out, pops, returns ? REGISTER_PC : RISCV_RA, RISCV_SP, (pops ? frame : 0) - saved);
    for (; out->list_count < count; out->list_count++) {
        out->list[out->list_count] = (uint8_t)saved_register(out->list_count - 1U);
    }
    out->advance = pops ? frame : 0 - frame;
}

static void decode_zcmp_or_zcmt(struct effect *out, uint32_t bits)
{
    unsigned group = field(bits, 12, 10);
    if (group >= 6 && !field(bits, 8, 8) && field(bits, 7, 4) >= 4) {
        decode_push_or_pop(out, bits);
    } else if (group == 3) { /* a0 and a1 from or to two saved registers */
        bool to_arguments = field(bits, 6, 6);
        set_clobber(out, to_arguments ? RISCV_A0 : saved_register(field(bits, 9, 7)));
        set_clobber(out, to_arguments ? RISCV_A1 : saved_register(field(bits, 4, 2)));
    } else if (group == 0) { /* a jump or call through the table in jvt */
        set_clobber(out, REGISTER_PC);
        out->link = field(bits, 9, 2) >= 32 ? RISCV_RA : REGISTER_ZERO;
    }
}

static void decode_quadrant_2(struct effect *out, uint32_t bits, bool rv64)
{
    unsigned opcode = field(bits, 15, 13);
    unsigned reg = full_register(bits, 7);
    unsigned source = full_register(bits, 2);
    bool variant = field(bits, 12, 12);
    if (opcode == (rv64 ? 3 : 2)) {
        set_transfer(out, true, reg, RISCV_SP,
                     gather(bits, 12, rv64 ? "5-----43876" : "5-----43276"));
    } else if (opcode == (rv64 ? 7 : 6)) {
        set_transfer(out, false, source, RISCV_SP, gather(bits, 12, rv64 ? "543876" : "543276"));
    } else if (opcode == 0 && !variant) {
        set_operation(out, OPERATION_SHIFT, reg, reg, REGISTER_ZERO, field(bits, 6, 2));
    } else if (opcode == 0 || opcode == 2) {
        set_clobber(out, reg);
    } else if (opcode == 4 && source != REGISTER_ZERO) {
        set_operation(out, OPERATION_ADD, reg, variant ? reg : REGISTER_ZERO, source, 0);
    } else if (opcode == 4 && reg != REGISTER_ZERO) {
        set_sum(out, REGISTER_PC, reg, 0);
        out->link = variant ? RISCV_RA : REGISTER_ZERO;
    } else if (opcode == 4) {
        out->operation = OPERATION_TRAP;
    }
}

/* ---- 32 bits ---- */

enum {
    LOAD = 0x03,
    LOAD_FLOAT = 0x07,
    FENCE = 0x0f,
    IMMEDIATE = 0x13,
    AUIPC = 0x17,
    IMMEDIATE_32 = 0x1b,
    STORE = 0x23,
    STORE_FLOAT = 0x27,
    REGISTERS = 0x33,
    LUI = 0x37,
    FIRST_FUSED = 0x43,
    LAST_FUSED = 0x4f,
    FLOAT = 0x53,
    BRANCH = 0x63,
    JALR = 0x67,
    JAL = 0x6f,
    SYSTEM = 0x73,
};
#define EBREAK 0x00100073U
#define UNIMP 0xc0001073U
#define WFI 0x10500073U
#define MRET 0x30200073U
#define SRET 0x10200073U

static bool writes_integer_register(uint32_t bits)
{
    unsigned opcode = field(bits, 6, 0);
    unsigned kind = field(bits, 31, 27);
    if (opcode == FLOAT) {
        return kind == 0x14 || kind == 0x18 || kind == 0x1c; /* compare, convert, move */
    }
    return opcode != LOAD_FLOAT && opcode != STORE_FLOAT && opcode != STORE &&
           (opcode < FIRST_FUSED || opcode > LAST_FUSED);
}

static void decode_system(struct effect *out, uint32_t bits, bool rv64)
{
    enum {
        SSTATUS = 0x100,
        SIE = 0x104,
        MSTATUS = 0x300,
        MIE = 0x304,
        MINTTHRESH = 0x347,
        PMPCFG0 = 0x3a0,
        PMPCFG3 = 0x3a3,
    };
    unsigned csr = field(bits, 31, 20);
    unsigned access = field(bits, 13, 12); /* 1 writes, 2 sets bits, 3 clears them */
    bool writes = access == 1 || (access != 0 && field(bits, 19, 15) != 0);
    bool sets = (access == 1 || access == 2) && field(bits, 19, 15) != 0;
    if (bits == MRET || bits == SRET) {
        out->operation = OPERATION_LEAVE_TRAP;
    } else if (bits == EBREAK || bits == UNIMP) {
        out->operation = OPERATION_TRAP;
    } else if (bits == WFI) {
        out->operation = OPERATION_SLEEP;
    } else if (writes && (csr == MSTATUS || csr == SSTATUS)) {
        /* With a constant, only the bits that enable interrupts count. */
        bool other_bits = field(bits, 14, 14) && access != 1 && (field(bits, 19, 15) & 0xa) == 0;
        out->operation = other_bits ? OPERATION_OTHER : sets ? OPERATION_UNMASK : OPERATION_MASK;
    } else if (writes && (csr == MIE || csr == SIE || csr == MINTTHRESH)) {
        out->operation = OPERATION_SET_PRIORITY;
    } else if (sets && csr >= PMPCFG0 && csr <= PMPCFG3) {
        out->operation = OPERATION_PROTECT;
        out->constant = 4 * ((csr - PMPCFG0) | rv64) + 4;
    }
    set_clobber(out, full_register(bits, 7));
}

static void decode_long(struct effect *out, uint32_t bits, bool rv64)
{
    unsigned opcode = field(bits, 6, 0);
    unsigned function = field(bits, 14, 12);
    unsigned target = full_register(bits, 7);
    unsigned first = full_register(bits, 15);
    unsigned second = full_register(bits, 20);
    uint32_t small = sign_extend(field(bits, 31, 20), 12);
    bool whole_register = function == (rv64 ? 3 : 2);

    if (opcode == LUI || opcode == AUIPC) {
        set_sum(out, target, opcode == LUI ? REGISTER_ZERO : REGISTER_PC, bits & 0xfffff000);
    } else if (opcode == JAL) {
        uint32_t distance =
            field(bits, 31, 31) << 20 | field(bits, 19, 12) << 12 | gather(bits, 30, "a987654321b");
        set_jump(out, out->pc_value + sign_extend(distance, 21), CONDITION_ALWAYS);
        out->link = (uint8_t)target;
    } else if (opcode == JALR) {
        set_sum(out, REGISTER_PC, first, small);
        out->link = (uint8_t)target;
    } else if (opcode == BRANCH) {
        uint32_t distance = gather(bits, 31, "ca98765") | gather(bits, 11, "4321b");
        set_jump(out, out->pc_value + sign_extend(distance, 13), CONDITION_UNKNOWN);
    } else if (opcode == LOAD && whole_register) {
        set_transfer(out, true, target, first, small);
    } else if (opcode == STORE && whole_register) {
        set_transfer(out, false, second, first, (small & ~31U) | field(bits, 11, 7));
    } else if ((opcode == IMMEDIATE || opcode == IMMEDIATE_32) && function == 0) {
        set_sum(out, target, first, small);
    } else if (opcode == IMMEDIATE && function == 1 && small < 32) {
        set_operation(out, OPERATION_SHIFT, target, first, REGISTER_ZERO, small);
    } else if (opcode == REGISTERS && function == 0 && (field(bits, 31, 25) & ~0x20U) == 0) {
        set_operation(out, field(bits, 30, 30) ? OPERATION_SUBTRACT : OPERATION_ADD, target, first,
                      second, 0);
    } else if (opcode == SYSTEM) {
        decode_system(out, bits, rv64);
    } else if (opcode == FENCE) {
        out->operation = OPERATION_BARRIER;
    } else if (writes_integer_register(bits)) {
        set_clobber(out, target);
    }
}

static struct effect decode(const struct instruction_set *set, uint32_t address,
                            const uint8_t *code, size_t left)
{
    uint32_t bits = code_bits(code, left);
    unsigned quadrant = field(bits, 1, 0);
    bool rv64 = set->variant & VARIANT_64;
    if (quadrant == 3 && left < 4) {
        return effect_blank(2, address);
    }
    struct effect out = effect_blank(quadrant == 3 ? 4 : 2, address);
    out.list_step = rv64 ? 8 : 4;
    if (bits == IMMEDIATE || field(bits, 15, 0) <= 1) {
        out.operation = OPERATION_NOP; /* linkers pad with zeros too */
    } else if (quadrant == 3) {
        decode_long(&out, bits, rv64);
    } else if ((bits & 0xe003) == 0xa002 && set->variant & VARIANT_PUSH) {
        decode_zcmp_or_zcmt(&out, bits);
    } else if (quadrant == 2) {
        decode_quadrant_2(&out, bits, rv64);
    } else if (quadrant == 1) {
        decode_quadrant_1(&out, bits, rv64);
    } else {
        decode_quadrant_0(&out, bits, rv64);
    }
    return out;
}

/* ---- The descriptor ---- */

static const struct convention convention = {
    .sp = RISCV_SP,
    .link = RISCV_RA,
    .second_link = RISCV_T0,
    .arguments = {RISCV_A0, RISCV_A1},
    .pointers = {RISCV_S0, REGISTER_ZERO},
    .links = {RISCV_RA, RISCV_T0, REGISTER_ZERO, REGISTER_ZERO, REGISTER_ZERO, REGISTER_ZERO},
    .call_clobbers = 0xf003fce2,
};

#define ARCHITECTURE(flags)                                                                        \
    {                                                                                              \
        .machine = IMAGE_RISCV,                                                                    \
        .plain = &(const struct instruction_set){.decode = decode,                                 \
                                                 .syntax = (flags)&VARIANT_64 ? SYNTAX_RV64        \
                                                                              : SYNTAX_RV32,       \
                                                 .variant = (flags),                               \
                                                 .shortest = 2,                                    \
                                                 .call_sizes = {8, 4, 2},                          \
                                                 .no_operation = 0x13,                             \
                                                 .short_no_operation = 1,                          \
                                                 .adds_low_bits = true},                           \
        .convention = &convention, .unwinds = true, .memory_block = 0x40000000                     \
    }

static const struct architecture variants[] = {ARCHITECTURE(0), ARCHITECTURE(1), ARCHITECTURE(2),
                                               ARCHITECTURE(3)};

const struct instruction_set *riscv_instruction_set(unsigned variant)
{
    return variants[variant & (VARIANT_64 | VARIANT_PUSH)].plain;
}

/* The build attributes hold the list of extensions, as in "rv32i2p1_m2p0_zca1p0_zcmp1p0". */
static bool has_push(const struct image *image)
{
    size_t size = 0;
    const uint8_t *bytes = image_section(image, ".riscv.attributes", &size, NULL);
    for (size_t i = 0; i + 5 <= size; i++) {
        if (memcmp(bytes + i, "_zcmp", 5) == 0 || memcmp(bytes + i, "_zcmt", 5) == 0) {
            return true;
        }
    }
    return false;
}

const struct architecture *riscv_architecture(const struct image *image)
{
    return &variants[(image_facts(image)->address_bytes == 8 ? VARIANT_64 : 0) |
                     (has_push(image) ? VARIANT_PUSH : 0)];
}
