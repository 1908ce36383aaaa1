/* RV32 and RV64, with compressed instructions. */
#include "image/unwind/effect.h"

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
};
#define EBREAK 0x00100073U
#define UNIMP 0xc0001073U
#define MRET 0x30200073U
#define SRET 0x10200073U

static bool writes_integer_register(uint32_t bits)
{
    unsigned opcode = field(bits, 6, 0);
    unsigned kind = field(bits, 31, 27);
    if (opcode == FLOAT) {
        return kind == 0x14 || kind == 0x18 || kind == 0x1c; /* compare, convert, move */
    }
    return opcode != LOAD_FLOAT && opcode != STORE_FLOAT && opcode != STORE && opcode != FENCE &&
           (opcode < FIRST_FUSED || opcode > LAST_FUSED);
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
    } else if (bits == MRET || bits == SRET) {
        out->operation = OPERATION_LEAVE_TRAP;
    } else if (bits == EBREAK || bits == UNIMP) {
        out->operation = OPERATION_TRAP;
    } else if (writes_integer_register(bits)) {
        set_clobber(out, target);
    }
}

struct effect riscv_decode(uint32_t address, uint32_t bits, bool rv64)
{
    unsigned quadrant = field(bits, 1, 0);
    struct effect out = effect_blank(quadrant == 3 ? 4 : 2, address);
    if (bits == IMMEDIATE || field(bits, 15, 0) <= 1) {
        out.operation = OPERATION_NOP; /* linkers pad with zeros too */
    } else if (quadrant == 3) {
        decode_long(&out, bits, rv64);
    } else if (quadrant == 2) {
        decode_quadrant_2(&out, bits, rv64);
    } else if (quadrant == 1) {
        decode_quadrant_1(&out, bits, rv64);
    } else {
        decode_quadrant_0(&out, bits, rv64);
    }
    return out;
}
