/* RISC-V, with compressed instructions. */
#include "image/decoders.h"

enum {
    RA = 1,
    SP = 2,
    T0 = 5,
    A0 = 10,
    A1 = 11
};
enum {
    SSTATUS = 0x100,
    SIE = 0x104,
    MSTATUS = 0x300,
    MIE = 0x304
};

static void with_register(struct instruction *out, enum instruction_kind kind, uint32_t reg)
{
    out->kind = (uint8_t)kind;
    out->reg = (uint8_t)(reg == A0   ? REGISTER_ARGUMENT_0
                         : reg == A1 ? REGISTER_ARGUMENT_1
                         : reg == RA ? REGISTER_LINK
                                     : reg);
}

/* Routines that save registers are called with the link in t0. */
static void transfer(struct instruction *out, uint32_t link, uint64_t offset)
{
    out->kind = link == RA || link == T0 ? INSTRUCTION_CALL
                : link == 0              ? INSTRUCTION_JUMP
                                         : INSTRUCTION_OTHER;
    out->target = out->address + offset;
}

static void transfer_indirectly(struct instruction *out, uint32_t link, uint32_t base)
{
    if (link == RA) {
        with_register(out, INSTRUCTION_INDIRECT_CALL, base);
    } else if (link == 0) {
        out->kind = base == RA || base == T0 ? INSTRUCTION_RETURN : INSTRUCTION_INDIRECT_JUMP;
    }
}

static void decode_compressed(uint32_t op, bool wide, struct instruction *out)
{
    uint32_t to = bits(op, 7, 5);
    uint32_t from = bits(op, 2, 5);
    uint32_t group = op & 0xe003;
    if (op == 1) {
        out->kind = INSTRUCTION_BARRIER;
    } else if (group == 0xa001 || (group == 0x2001 && !wide)) { /* C.J, C.JAL */
        uint32_t offset = bits(op, 12, 1) << 11 | bits(op, 11, 1) << 4 | bits(op, 9, 2) << 8 |
                          bits(op, 8, 1) << 10 | bits(op, 7, 1) << 6 | bits(op, 6, 1) << 7 |
                          bits(op, 3, 3) << 1 | bits(op, 2, 1) << 5;
        transfer(out, group == 0x2001 ? RA : 0, sign_extend(offset, 12));
    } else if (group == 0xc001 || group == 0xe001) { /* C.BEQZ, C.BNEZ */
        uint32_t offset = bits(op, 12, 1) << 8 | bits(op, 10, 2) << 3 | bits(op, 5, 2) << 6 |
                          bits(op, 3, 2) << 1 | bits(op, 2, 1) << 5;
        transfer(out, 0, sign_extend(offset, 9));
    } else if (group == 0x8002 && from == 0 && to != 0) { /* C.JR, C.JALR */
        transfer_indirectly(out, bits(op, 12, 1), to);
    } else if ((op & 0xf003) == 0x8002 || group == 0x4002 || (group == 0x6002 && wide) ||
               (group == 0x6001 && to != SP)) { /* C.MV, C.LWSP, C.LDSP, C.LUI */
        with_register(out, INSTRUCTION_SET, to);
    }
}

static void decode_system(uint32_t op, struct instruction *out)
{
    uint32_t csr = op >> 20;
    uint32_t operation = bits(op, 12, 2); /* 1 writes, 2 sets bits */
    if (op == 0x10500073) {
        out->kind = INSTRUCTION_SLEEP;
    } else if (op == 0x30200073 || op == 0x10200073) {
        out->kind = INSTRUCTION_INTERRUPT_RETURN;
    } else if ((csr == MSTATUS || csr == MIE || csr == SSTATUS || csr == SIE) &&
               (operation == 1 || operation == 2) && bits(op, 15, 5) != 0) {
        out->kind = INSTRUCTION_UNMASK;
    }
}

static void decode_full(const uint8_t *code, size_t left, struct instruction *out)
{
    uint32_t op = code_word(code);
    uint32_t to = bits(op, 7, 5);
    uint32_t next = left >= 8 ? code_word(code + 4) : 0;
    switch (op & 0x7f) {
    case 0x17: /* AUIPC; with the JALR after it, it is one far call or jump */
        if ((next & 0x707f) == 0x67 && bits(next, 15, 5) == to) {
            out->size = 8;
            transfer(out, bits(next, 7, 5),
                     sign_extend(op & 0xfffff000, 32) + sign_extend(next >> 20, 12));
        } else {
            with_register(out, INSTRUCTION_SET, to);
        }
        break;
    case 0x37: /* LUI */
        with_register(out, INSTRUCTION_SET, to);
        break;
    case 0x13: /* ADDI */
        if (bits(op, 12, 3) == 0) {
            with_register(out, to == 0 ? INSTRUCTION_BARRIER : INSTRUCTION_SET, to);
        }
        break;
    case 0x03:
        if (bits(op, 15, 5) == SP) {
            with_register(out, INSTRUCTION_SET, to);
        }
        break;
    case 0x0f:
        out->kind = INSTRUCTION_BARRIER;
        break;
    case 0x63:
        transfer(out, 0,
                 sign_extend(bits(op, 31, 1) << 12 | bits(op, 25, 6) << 5 | bits(op, 8, 4) << 1 |
                                 bits(op, 7, 1) << 11,
                             13));
        break;
    case 0x67:
        transfer_indirectly(out, to, bits(op, 15, 5));
        break;
    case 0x6f:
        transfer(out, to,
                 sign_extend(bits(op, 31, 1) << 20 | bits(op, 21, 10) << 1 | bits(op, 20, 1) << 11 |
                                 bits(op, 12, 8) << 12,
                             21));
        break;
    case 0x73:
        decode_system(op, out);
        break;
    default:
        break;
    }
}

static void decode(const uint8_t *code, size_t left, bool wide, struct instruction *out)
{
    out->size = 2;
    if ((code[0] & 3) != 3) {
        decode_compressed(code_half(code), wide, out);
    } else if (left >= 4) {
        out->size = 4;
        decode_full(code, left, out);
    }
}

void decode_riscv32(const uint8_t *code, size_t left, struct instruction *out)
{
    decode(code, left, false, out);
    out->target = (uint32_t)out->target;
}

void decode_riscv64(const uint8_t *code, size_t left, struct instruction *out)
{
    decode(code, left, true, out);
}
