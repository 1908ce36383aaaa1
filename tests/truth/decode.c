#include "decode.h"

#include <stdbool.h>

enum {
    ARM_SP = 13,
    ARM_LR = 14,
    ARM_PC = 15,
    RISCV_RA = 1
};

/* Bits `high` to `low` of `word`, moved so that `low` lands at `to`. */
static uint32_t field(uint32_t word, unsigned high, unsigned low, unsigned to)
{
    return (word >> low & ((2u << (high - low)) - 1)) << to;
}

static uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
    return field(word, high, low, 0);
}

/* `offset` is a two's complement number of `width` bits. */
static struct transfer direct(enum transfer_kind kind, uint64_t base, uint32_t offset,
                              unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (struct transfer){kind, base + ((offset ^ sign) - sign)};
}

static struct transfer only(enum transfer_kind kind)
{
    return (struct transfer){kind, 0};
}

static struct transfer indirect(bool is_return)
{
    return only(is_return ? TRANSFER_RETURN : TRANSFER_INDIRECT_JUMP);
}

static struct transfer decode_thumb16(uint64_t pc, uint32_t op)
{
    if ((op & 0xf000) == 0xd000 && bits(op, 11, 9) != 7) { /* b<cond> */
        return direct(TRANSFER_JUMP, pc + 4, field(op, 7, 0, 1), 9);
    }
    if ((op & 0xf800) == 0xe000) { /* b */
        return direct(TRANSFER_JUMP, pc + 4, field(op, 10, 0, 1), 12);
    }
    if ((op & 0xf500) == 0xb100) { /* cbz, cbnz */
        return direct(TRANSFER_JUMP, pc + 4, field(op, 9, 9, 6) | field(op, 7, 3, 1), 8);
    }
    if ((op & 0xff80) == 0x4780) { /* blx */
        return only(TRANSFER_INDIRECT_CALL);
    }
    if ((op & 0xff80) == 0x4700 || (op & 0xfd87) == 0x4487) { /* bx; add pc or mov pc */
        return indirect(bits(op, 6, 3) == ARM_LR);
    }
    return only((op & 0xff00) == 0xbd00 ? TRANSFER_RETURN : TRANSFER_NONE); /* pop {pc} */
}

static struct transfer decode_thumb_branch(uint64_t pc, uint32_t first, uint32_t second)
{
    uint32_t sign = bits(first, 10, 10);
    uint32_t j1 = bits(second, 13, 13);
    uint32_t j2 = bits(second, 11, 11);
    uint32_t low = field(second, 10, 0, 1);
    uint32_t far =
        sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 | field(first, 9, 0, 12) | low;

    switch (second & 0x5000) {
    case 0x5000: /* bl */
        return direct(TRANSFER_CALL, pc + 4, far, 25);
    case 0x1000: /* b.w */
        return direct(TRANSFER_JUMP, pc + 4, far, 25);
    case 0x4000: /* blx; with bit 0, one of Armv8.1-M's loop instructions */
        return second & 1 ? indirect(false) : direct(TRANSFER_CALL, (pc + 4) & ~3ull, far, 25);
    default:
        break;
    }
    if (bits(first, 9, 7) != 7) { /* b<cond>.w */
        uint32_t near = sign << 20 | j2 << 19 | j1 << 18 | field(first, 5, 0, 12) | low;
        return direct(TRANSFER_JUMP, pc + 4, near, 21);
    }
    return only(first == 0xf3de ? TRANSFER_EXCEPTION_RETURN : TRANSFER_NONE); /* subs pc, lr */
}

static struct transfer decode_thumb32(uint64_t pc, uint32_t first, uint32_t second)
{
    if ((first & 0xf800) == 0xf000 && second & 0x8000) {
        return decode_thumb_branch(pc, first, second);
    }
    if ((first & 0xffd0) == 0xe810 || (first & 0xffd0) == 0xe990) { /* rfe */
        return only(TRANSFER_EXCEPTION_RETURN);
    }
    if (((first & 0xfe50) == 0xe810 && second & 0x8000) ||                /* ldm {pc} */
        ((first & 0xff70) == 0xf850 && bits(second, 15, 12) == ARM_PC)) { /* ldr pc */
        return indirect(bits(first, 3, 0) == ARM_SP);
    }
    if ((first & 0xfff0) == 0xe8d0 && (second & 0xffe0) == 0xf000) { /* tbb, tbh */
        return indirect(false);
    }
    return only(TRANSFER_NONE);
}

static struct transfer decode_arm(uint64_t pc, uint32_t op)
{
    uint32_t offset = field(op, 23, 0, 2);
    bool writes_pc = bits(op, 15, 12) == ARM_PC;

    if (bits(op, 31, 28) == 15) {
        if (bits(op, 27, 25) == 5) { /* blx */
            return direct(TRANSFER_CALL, pc + 8, offset | field(op, 24, 24, 1), 26);
        }
        return only((op & 0x0e50ffff) == 0x08100a00 ? TRANSFER_EXCEPTION_RETURN : TRANSFER_NONE);
    }
    if (bits(op, 27, 25) == 5) { /* b, bl */
        return direct(bits(op, 24, 24) ? TRANSFER_CALL : TRANSFER_JUMP, pc + 8, offset, 26);
    }
    if ((op & 0x0ffffff0) == 0x012fff30) { /* blx */
        return only(TRANSFER_INDIRECT_CALL);
    }
    if ((op & 0x0ffffff0) == 0x012fff10 || (op & 0x0ffffff0) == 0x01a0f000) { /* bx, mov pc */
        return indirect(bits(op, 3, 0) == ARM_LR);
    }
    if ((op & 0x0e108000) == 0x08108000) { /* ldm {pc} */
        return only(bits(op, 22, 22) ? TRANSFER_EXCEPTION_RETURN : TRANSFER_RETURN);
    }
    if (writes_pc && (op & 0x0c500000) == 0x04100000 && (op & 0x02000010) != 0x02000010) { /* ldr */
        return indirect(bits(op, 19, 16) == ARM_SP);
    }
    if (writes_pc && bits(op, 27, 26) == 0 && bits(op, 24, 23) != 2) { /* arithmetic, and not msr */
        return bits(op, 20, 20) ? only(TRANSFER_EXCEPTION_RETURN) : indirect(false);
    }
    return only(TRANSFER_NONE);
}

static struct transfer riscv_register_jump(bool links, uint32_t source)
{
    return links ? only(TRANSFER_INDIRECT_CALL) : indirect(source == RISCV_RA);
}

static struct transfer decode_riscv16(uint64_t pc, uint32_t op, bool is_rv32)
{
    uint32_t opcode = op & 0xe003;

    if (opcode == 0xa001 || (opcode == 0x2001 && is_rv32)) { /* c.j, c.jal */
        uint32_t offset = field(op, 12, 12, 11) | field(op, 11, 11, 4) | field(op, 10, 9, 8) |
                          field(op, 8, 8, 10) | field(op, 7, 7, 6) | field(op, 6, 6, 7) |
                          field(op, 5, 3, 1) | field(op, 2, 2, 5);
        return direct(opcode == 0xa001 ? TRANSFER_JUMP : TRANSFER_CALL, pc, offset, 12);
    }
    if (opcode == 0xc001 || opcode == 0xe001) { /* c.beqz, c.bnez */
        uint32_t offset = field(op, 12, 12, 8) | field(op, 11, 10, 3) | field(op, 6, 5, 6) |
                          field(op, 4, 3, 1) | field(op, 2, 2, 5);
        return direct(TRANSFER_JUMP, pc, offset, 9);
    }
    if (opcode == 0x8002 && bits(op, 6, 2) == 0 && bits(op, 11, 7) != 0) { /* c.jr, c.jalr */
        return riscv_register_jump(bits(op, 12, 12), bits(op, 11, 7));
    }
    return only(TRANSFER_NONE);
}

static struct transfer decode_riscv32(uint64_t pc, uint32_t op)
{
    bool links = bits(op, 11, 7) != 0;

    switch (op & 0x7f) {
    case 0x6f: /* jal */
        return direct(links ? TRANSFER_CALL : TRANSFER_JUMP, pc,
                      field(op, 31, 31, 20) | field(op, 30, 21, 1) | field(op, 20, 20, 11) |
                          field(op, 19, 12, 12),
                      21);
    case 0x63: /* branches */
        return direct(TRANSFER_JUMP, pc,
                      field(op, 31, 31, 12) | field(op, 30, 25, 5) | field(op, 11, 8, 1) |
                          field(op, 7, 7, 11),
                      13);
    case 0x67: /* jalr */
        return riscv_register_jump(links, bits(op, 19, 15));
    default: /* mret */
        return only(op == 0x30200073 ? TRANSFER_EXCEPTION_RETURN : TRANSFER_NONE);
    }
}

size_t instruction_size(enum instruction_set set, const uint8_t *bytes)
{
    if (set == SET_THUMB) {
        return bytes[1] >= 0xe8 ? 4 : 2;
    }
    return set == SET_ARM || (bytes[0] & 3) == 3 ? 4 : 2;
}

struct transfer decode(enum instruction_set set, uint64_t pc, const uint8_t *bytes)
{
    uint32_t first = bytes[0] | (uint32_t)bytes[1] << 8;
    if (instruction_size(set, bytes) == 2) {
        return set == SET_THUMB ? decode_thumb16(pc, first)
                                : decode_riscv16(pc, first, set == SET_RV32);
    }

    uint32_t second = bytes[2] | (uint32_t)bytes[3] << 8;
    if (set == SET_THUMB) {
        return decode_thumb32(pc, first, second);
    }
    return (set == SET_ARM ? decode_arm : decode_riscv32)(pc, first | second << 16);
}
