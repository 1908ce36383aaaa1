/* ARM and Thumb. Instructions are little-endian even where data is not. */
#include "image/decoders.h"

enum {
    SP = 13,
    LR = 14,
    PC = 15
};

static uint8_t register_code(uint32_t reg)
{
    return (uint8_t)(reg < 2 ? REGISTER_ARGUMENT_0 + reg : reg == LR ? REGISTER_LINK : reg);
}

static void with_register(struct instruction *out, enum instruction_kind kind, uint32_t reg)
{
    out->kind = (uint8_t)kind;
    out->reg = register_code(reg);
}

static void with_target(struct instruction *out, enum instruction_kind kind, uint64_t target)
{
    out->kind = (uint8_t)kind;
    out->target = (uint32_t)target;
}

static void copy_or_load(struct instruction *out, uint32_t to, bool return_address)
{
    if (to == PC) {
        out->kind = return_address ? INSTRUCTION_RETURN : INSTRUCTION_INDIRECT_JUMP;
    } else {
        with_register(out, INSTRUCTION_SET, to);
    }
}

/* 2 and 3 are WFE and WFI. */
static uint8_t hint(uint32_t number)
{
    return number == 2 || number == 3 ? INSTRUCTION_SLEEP : INSTRUCTION_BARRIER;
}

static void decode_narrow_miscellaneous(uint32_t op, struct instruction *out)
{
    if (op == 0xb500) {
        out->kind = INSTRUCTION_PUSH_LINK;
    } else if ((op & 0xff00) == 0xbd00) { /* POP with PC */
        out->kind = INSTRUCTION_RETURN;
    } else if ((op & 0xfff8) == 0xb660) { /* CPSIE */
        out->kind = INSTRUCTION_UNMASK;
    } else if ((op & 0xff0f) == 0xbf00) {
        out->kind = hint(bits(op, 4, 4));
    } else if ((op & 0xf500) == 0xb100) { /* CBZ, CBNZ */
        with_target(out, INSTRUCTION_JUMP,
                    out->address + 4 + (bits(op, 9, 1) << 6 | bits(op, 3, 5) << 1));
    }
}

static void decode_narrow(uint32_t op, struct instruction *out)
{
    uint32_t source = bits(op, 3, 4);
    switch (op >> 11) {
    case 0x00: /* MOVS between registers, which is a shift by 0 */
        if (op >> 6 == 0) {
            with_register(out, INSTRUCTION_SET, op & 7);
        }
        break;
    case 0x04: /* MOVS of a constant */
    case 0x09: /* LDR of a literal */
    case 0x13: /* LDR from the stack */
    case 0x14: /* ADR */
        with_register(out, INSTRUCTION_SET, bits(op, 8, 3));
        break;
    case 0x08:
        if (op == 0x46c0) { /* MOV r8, r8 */
            out->kind = INSTRUCTION_BARRIER;
        } else if (op >> 8 == 0x46) {
            copy_or_load(out, bits(op, 7, 1) << 3 | (op & 7), source == LR);
            out->source = register_code(source);
        } else if (op >> 7 == 0x8e) { /* BX */
            copy_or_load(out, PC, source == LR);
        } else if (op >> 7 == 0x8f) { /* BLX */
            with_register(out, INSTRUCTION_INDIRECT_CALL, source);
        }
        break;
    case 0x16:
    case 0x17:
        decode_narrow_miscellaneous(op, out);
        break;
    case 0x1a:
    case 0x1b:
        if (bits(op, 8, 4) < 14) {
            with_target(out, INSTRUCTION_JUMP,
                        out->address + 4 + sign_extend(bits(op, 0, 8) << 1, 9));
        }
        break;
    case 0x1c:
        with_target(out, INSTRUCTION_JUMP,
                    out->address + 4 + sign_extend(bits(op, 0, 11) << 1, 12));
        break;
    default:
        break;
    }
}

static void decode_wide_control(uint32_t first, uint32_t second, struct instruction *out)
{
    uint32_t sign = bits(first, 10, 1);
    uint32_t j1 = bits(second, 13, 1);
    uint32_t j2 = bits(second, 11, 1);
    uint32_t low = bits(second, 0, 11) << 1;
    uint64_t pc = out->address + 4;
    if (second & 0x5000) {
        uint64_t offset = sign_extend(sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 |
                                          bits(first, 0, 10) << 12 | low,
                                      25);
        bool to_arm = !(second & 0x1000);
        with_target(out, second & 0x4000 ? INSTRUCTION_CALL : INSTRUCTION_JUMP,
                    (to_arm ? pc & ~3U : pc) + offset);
    } else if (bits(first, 6, 4) < 14) {
        with_target(
            out, INSTRUCTION_JUMP,
            pc + sign_extend(sign << 20 | j2 << 19 | j1 << 18 | bits(first, 0, 6) << 12 | low, 21));
    } else if (first == 0xf3af) {
        out->kind = bits(second, 9, 2) == 2   ? INSTRUCTION_UNMASK
                    : bits(second, 8, 3) == 0 ? hint(second & 0xff)
                                              : INSTRUCTION_OTHER;
    } else if (first == 0xf3bf) {
        out->kind = INSTRUCTION_BARRIER;
    } else if ((first & 0xfff0) == 0xf380) { /* MSR */
        out->kind = INSTRUCTION_UNMASK;
    } else if (first == 0xf3de) { /* SUBS PC, LR */
        out->kind = INSTRUCTION_INTERRUPT_RETURN;
    }
}

static void decode_wide(uint32_t first, uint32_t second, struct instruction *out)
{
    if (first >> 11 == 0x1e && second >> 15) {
        decode_wide_control(first, second, out);
    } else if ((first & 0xfb70) == 0xf240) { /* MOVW, MOVT */
        with_register(out, INSTRUCTION_SET, bits(second, 8, 4));
    } else if (first == 0xf84d && second == 0xed04) {
        out->kind = INSTRUCTION_PUSH_LINK;
    } else if (first == 0xe8bd && second >> 15) {
        out->kind = INSTRUCTION_RETURN;
    } else if ((first & 0xff70) == 0xf850) { /* LDR */
        uint32_t base = first & 15;
        if (base == SP || base == PC || second >> 12 == PC) {
            copy_or_load(out, second >> 12, base == SP);
        }
    }
}

void decode_thumb(const uint8_t *code, size_t left, struct instruction *out)
{
    uint32_t first = code_half(code);
    out->thumb = true;
    out->size = 2;
    if (first < 0xe800) {
        decode_narrow(first, out);
    } else if (left >= 4) {
        out->size = 4;
        decode_wide(first, code_half(code + 2), out);
    }
}

static void decode_unconditional(uint32_t op, struct instruction *out)
{
    if (op >> 25 == 0x7d) { /* BLX to Thumb code */
        with_target(out, INSTRUCTION_CALL,
                    out->address + 8 +
                        sign_extend(bits(op, 0, 24) << 2 | bits(op, 24, 1) << 1, 26));
    } else if ((op & 0xffffff00) == 0xf57ff000) {
        out->kind = INSTRUCTION_BARRIER;
    } else if ((op & 0xfffc0000) == 0xf1080000) { /* CPSIE */
        out->kind = INSTRUCTION_UNMASK;
    } else if ((op & 0xfe50ffff) == 0xf8100a00) { /* RFE */
        out->kind = INSTRUCTION_INTERRUPT_RETURN;
    }
}

void decode_arm(const uint8_t *code, size_t left, struct instruction *out)
{
    (void)left;
    uint32_t op = code_word(code);
    uint32_t to = bits(op, 12, 4);
    uint32_t base = bits(op, 16, 4);
    out->size = 4;
    if (op >> 28 == 15) {
        decode_unconditional(op, out);
    } else if (bits(op, 25, 3) == 5) {
        with_target(out, bits(op, 24, 1) ? INSTRUCTION_CALL : INSTRUCTION_JUMP,
                    out->address + 8 + sign_extend(bits(op, 0, 24) << 2, 26));
    } else if ((op & 0x0ffffff0) == 0x012fff30) {
        with_register(out, INSTRUCTION_INDIRECT_CALL, op & 15);
    } else if ((op & 0x0ffffff0) == 0x012fff10) { /* BX */
        copy_or_load(out, PC, (op & 15) == LR);
    } else if ((op & 0x0fffff00) == 0x0320f000) {
        out->kind = hint(op & 0xff);
    } else if ((op & 0x0df1f000) == 0x0121f000) { /* MSR to the control field */
        out->kind = INSTRUCTION_UNMASK;
    } else if (op == 0xe52de004 || op == 0xe92d4000) {
        out->kind = INSTRUCTION_PUSH_LINK;
    } else if ((op & 0x0fffff00) == 0x025ef000 || (op & 0x0fffffff) == 0x01b0f00e) {
        out->kind = INSTRUCTION_INTERRUPT_RETURN; /* SUBS or MOVS to PC */
    } else if ((op & 0x0e108000) == 0x08108000) { /* LDM with PC */
        out->kind = bits(op, 22, 1) ? INSTRUCTION_INTERRUPT_RETURN : INSTRUCTION_RETURN;
    } else if ((op & 0x0fff0ff0) == 0x01a00000) { /* MOV */
        copy_or_load(out, to, (op & 15) == LR);
    } else if ((op & 0x0fb00000) == 0x03000000) { /* MOVW, MOVT */
        with_register(out, INSTRUCTION_SET, to);
    } else if ((op & 0x0c500000) == 0x04100000 && (base == SP || base == PC || to == PC)) {
        copy_or_load(out, to, base == SP); /* LDR */
    }
}
