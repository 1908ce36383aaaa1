/* The T32 instruction set, from ARMv6-M to ARMv8.1-M and ARMv7-A. */
#include "image/arch/arch.h"

static void set_literal_load(struct effect *out, unsigned reg, uint32_t offset)
{
    set_transfer(out, true, arm_register(reg), REGISTER_PC, offset - out->pc_value % 4);
}

/* ---- 16 bits ---- */

static void decode_short_arithmetic(struct effect *out, uint32_t bits)
{
    unsigned opcode = field(bits, 13, 11);
    unsigned low = field(bits, 2, 0);
    unsigned source = field(bits, 5, 3);
    unsigned high = field(bits, 10, 8);
    bool subtract = field(bits, 9, 9);
    uint32_t third = field(bits, 8, 6);
    uint32_t byte = field(bits, 7, 0);
    if (opcode == 0) {
        set_operation(out, OPERATION_SHIFT, low, source, REGISTER_ZERO, field(bits, 10, 6));
    } else if (opcode < 3) {
        set_clobber(out, low);
    } else if (opcode == 3 && field(bits, 10, 10)) {
        set_sum(out, low, source, subtract ? 0 - third : third);
    } else if (opcode == 3) {
        set_operation(out, subtract ? OPERATION_SUBTRACT : OPERATION_ADD, low, source, third, 0);
    } else if (opcode != 5) {
        set_sum(out, high, opcode == 4 ? REGISTER_ZERO : high, opcode == 7 ? 0 - byte : byte);
    }
}

static void decode_short_registers(struct effect *out, uint32_t bits)
{
    enum {
        TST = 8,
        NEG = 9,
        CMP = 10,
        CMN = 11
    };
    if (!field(bits, 10, 10)) {
        unsigned opcode = field(bits, 9, 6);
        if (opcode == NEG) {
            set_operation(out, OPERATION_SUBTRACT, field(bits, 2, 0), REGISTER_ZERO,
                          field(bits, 5, 3), 0);
        } else if (opcode != TST && opcode != CMP && opcode != CMN) {
            set_clobber(out, field(bits, 2, 0));
        }
        return;
    }
    unsigned target = arm_register(field(bits, 7, 7) << 3 | field(bits, 2, 0));
    unsigned source = arm_register(field(bits, 6, 3));
    unsigned opcode = field(bits, 9, 8);
    if (opcode == 0) {
        set_operation(out, OPERATION_ADD, target, target, source, 0);
    } else if (opcode == 2) {
        set_sum(out, target, source, 0);
    } else if (opcode == 3) {
        set_sum(out, REGISTER_PC, source, 0);
        out->link = field(bits, 7, 7) ? ARM_LR : REGISTER_ZERO;
    }
}

static void decode_short_miscellaneous(struct effect *out, uint32_t bits)
{
    unsigned opcode = field(bits, 11, 8);
    if (opcode == 0) {
        uint32_t bytes = 4 * field(bits, 6, 0);
        set_sum(out, ARM_SP, ARM_SP, field(bits, 7, 7) ? 0 - bytes : bytes);
    } else if ((opcode & 5) == 1) {
        uint32_t distance = field(bits, 9, 9) << 6 | field(bits, 7, 3) << 1;
        set_jump(out, out->pc_value + distance, CONDITION_UNKNOWN);
    } else if ((opcode & 7) == 2) {
        set_clobber(out, field(bits, 2, 0));
    } else if ((opcode & 6) == 4) {
        bool pop = field(bits, 11, 11);
        uint32_t registers = field(bits, 7, 0) | field(bits, 8, 8) << (pop ? ARM_PC : ARM_LR);
        arm_set_multiple(out, pop, ARM_SP, registers, pop, !pop, true);
    } else if ((bits & 0xffe8) == 0xb660) {
        arm_set_state_change(out, 2 + field(bits, 4, 4));
    } else if (opcode == 14) {
        out->operation = OPERATION_TRAP;
    } else if (opcode == 15 && field(bits, 3, 0) != 0) {
        out->operation = OPERATION_IF_THEN;
        out->constant = field(bits, 7, 0);
    } else if (opcode == 15) {
        arm_set_hint(out, field(bits, 7, 4));
    }
}

static void decode_short(struct effect *out, uint32_t bits)
{
    unsigned group = field(bits, 15, 12);
    bool load = field(bits, 11, 11);
    unsigned low = field(bits, 2, 0);
    unsigned high = field(bits, 10, 8);
    uint32_t byte = field(bits, 7, 0);
    if (bits == 0x46c0 || bits == 0) {
        out->operation = OPERATION_NOP;
    } else if (group < 4) {
        decode_short_arithmetic(out, bits);
    } else if (group == 4 && load) {
        set_literal_load(out, high, 4 * byte);
    } else if (group == 4) {
        decode_short_registers(out, bits);
    } else if (group == 6) {
        set_transfer(out, load, low, field(bits, 5, 3), 4 * field(bits, 10, 6));
    } else if (group <= 8) {
        if (group == 5 ? field(bits, 11, 9) >= 3 : load) {
            set_clobber(out, low);
        }
    } else if (group == 9) {
        set_transfer(out, load, high, ARM_SP, 4 * byte);
    } else if (group == 10 && load) {
        set_sum(out, high, ARM_SP, 4 * byte);
    } else if (group == 10) {
        set_sum(out, high, REGISTER_PC, 4 * byte - out->pc_value % 4); /* ADR */
    } else if (group == 11) {
        decode_short_miscellaneous(out, bits);
    } else if (group == 12) {
        arm_set_multiple(out, load, high, byte, true, false, !load || !(byte >> high & 1));
    } else if (group == 14) {
        set_jump(out, out->pc_value + sign_extend(field(bits, 10, 0) << 1, 12), CONDITION_ALWAYS);
    } else if (field(bits, 11, 8) < CONDITION_ALWAYS) {
        set_jump(out, out->pc_value + sign_extend(byte << 1, 9), field(bits, 11, 8));
    } else if (field(bits, 11, 8) == 14) {
        out->operation = OPERATION_TRAP;
    }
}

/* ---- 32 bits: the first halfword is the upper one ---- */

static void decode_pair_or_exclusive(struct effect *out, uint32_t bits)
{
    bool load = field(bits, 20, 20);
    unsigned base = field(bits, 19, 16);
    bool before = field(bits, 24, 24);
    bool write_back = field(bits, 21, 21);
    if (bits == 0xe97fe97f) {
        return; /* SG */
    }
    if (before || write_back) {
        uint32_t offset = field(bits, 23, 23) ? 4 * field(bits, 7, 0) : 0 - 4 * field(bits, 7, 0);
        offset -= base == ARM_PC ? out->pc_value % 4 : 0;
        set_transfer(out, load, field(bits, 15, 12), arm_register(base), before ? offset : 0);
        out->list[out->list_count++] = (uint8_t)field(bits, 11, 8);
        out->advance = write_back ? offset : 0;
    } else if ((bits & 0xfff0ffe0) == 0xe8d0f000) {
        set_clobber(out, REGISTER_PC); /* TBB and TBH */
        out->first = REGISTER_PC;
    } else if (load) {
        arm_clobber(out, field(bits, 15, 12));
        arm_clobber(out, field(bits, 11, 8));
    } else {
        arm_clobber(out, field(bits, 23, 23) ? field(bits, 3, 0) : field(bits, 11, 8));
    }
}

static uint32_t expand_immediate(uint32_t code)
{
    static const uint32_t patterns[] = {0x00000001, 0x00010001, 0x01000100, 0x01010101};
    if (code >> 10 == 0) {
        return field(code, 7, 0) * patterns[code >> 8];
    }
    return (0x80 | field(code, 6, 0)) << (32 - (code >> 7));
}

static void decode_data(struct effect *out, uint32_t bits, bool immediate)
{
    enum {
        BIC = 1,
        ORR = 2,
        ORN = 3,
        ADD = 8,
        SUB = 13
    };
    unsigned opcode = field(bits, 24, 21);
    unsigned first = field(bits, 19, 16);
    unsigned target = field(bits, 11, 8);
    uint32_t code = field(bits, 26, 26) << 11 | field(bits, 14, 12) << 8 | field(bits, 7, 0);
    uint32_t value = expand_immediate(code);
    unsigned second = field(bits, 3, 0);
    bool plain = !immediate && code >> 4 == 0; /* a register that is not shifted */

    if (target == ARM_PC) {
        return; /* a comparison */
    }
    if (immediate && (opcode == ADD || opcode == SUB)) {
        set_sum(out, target, first, opcode == ADD ? value : 0 - value);
    } else if (immediate && first == ARM_PC && (opcode == ORR || opcode == ORN)) {
        set_sum(out, target, REGISTER_ZERO, opcode == ORR ? value : ~value);
    } else if (immediate && opcode == BIC && value == 7) {
        set_operation(out, OPERATION_ALIGN, target, first, REGISTER_ZERO, 0);
    } else if (plain && (opcode == ADD || opcode == SUB)) {
        set_operation(out, opcode == ADD ? OPERATION_ADD : OPERATION_SUBTRACT, target, first,
                      second, 0);
    } else if (plain && opcode == ORR && first == ARM_PC) {
        set_sum(out, target, second, 0);
    } else {
        set_clobber(out, target);
    }
}

static void decode_plain_immediate(struct effect *out, uint32_t bits)
{
    enum {
        ADDW = 0,
        MOVW = 4,
        SUBW = 10,
        MOVT = 12
    };
    unsigned opcode = field(bits, 24, 20);
    unsigned first = field(bits, 19, 16);
    unsigned target = field(bits, 11, 8);
    uint32_t value = field(bits, 26, 26) << 11 | field(bits, 14, 12) << 8 | field(bits, 7, 0);
    if ((opcode == ADDW || opcode == SUBW) && first != ARM_PC) {
        set_sum(out, target, first, opcode == ADDW ? value : 0 - value);
    } else if (opcode == MOVW) {
        set_sum(out, target, REGISTER_ZERO, first << 12 | value);
    } else if (opcode == MOVT) {
        set_operation(out, OPERATION_SET_HIGH, target, target, REGISTER_ZERO, first << 12 | value);
    } else {
        arm_clobber(out, target);
    }
}

/* ARMv8.1-M's low-overhead loops, which count in lr. */
static void decode_loop(struct effect *out, uint32_t bits)
{
    uint32_t distance = field(bits, 10, 1) << 2 | field(bits, 11, 11) << 1;
    bool ends_loop = field(bits, 19, 16) == ARM_PC;
    if (!field(bits, 13, 13)) {
        set_jump(out, ends_loop ? out->pc_value - distance : out->pc_value + distance,
                 CONDITION_UNKNOWN);
    }
    if (!ends_loop) {
        set_clobber(out, ARM_LR);
    }
}

enum special_register {
    MSP = 8,
    PSP,
    PRIMASK = 16,
    BASEPRI,
    BASEPRI_MAX,
    FAULTMASK,
};

/* MSR. Bit 8 is Cortex-A's control field. */
static void decode_special_write(struct effect *out, uint32_t bits)
{
    unsigned special = field(bits, 7, 0);
    if (special == PRIMASK || special == FAULTMASK || field(bits, 8, 8)) {
        out->operation = OPERATION_UNMASK;
    } else if (special == BASEPRI || special == BASEPRI_MAX) {
        out->operation = OPERATION_SET_PRIORITY;
    } else if (special == MSP) {
        out->operation = OPERATION_SET_MAIN_SP;
    }
}

static void decode_control(struct effect *out, uint32_t bits)
{
    uint32_t sign = field(bits, 26, 26);
    uint32_t j1 = field(bits, 13, 13);
    uint32_t j2 = field(bits, 11, 11);
    uint32_t low = field(bits, 10, 0) << 1;
    bool call = field(bits, 14, 14);
    bool stays_thumb = field(bits, 12, 12);
    if (call && !stays_thumb && field(bits, 0, 0)) {
        decode_loop(out, bits);
    } else if (call || stays_thumb) {
        uint32_t top = sign << 2 | (j1 ^ sign ^ 1) << 1 | (j2 ^ sign ^ 1);
        uint32_t distance = sign_extend(top << 22 | field(bits, 25, 16) << 12 | low, 25);
        set_jump(out, (stays_thumb ? out->pc_value : out->pc_value & ~3U) + distance,
                 CONDITION_ALWAYS);
        out->link = call ? ARM_LR : REGISTER_ZERO;
    } else if (field(bits, 25, 22) < CONDITION_ALWAYS) {
        uint32_t top = sign << 2 | j2 << 1 | j1;
        uint32_t distance = sign_extend(top << 18 | field(bits, 21, 16) << 12 | low, 21);
        set_jump(out, out->pc_value + distance, field(bits, 25, 22));
    } else if (bits >> 8 == 0xf3af80) {
        arm_set_hint(out, field(bits, 7, 0));
    } else if (bits >> 16 == 0xf3af) {
        arm_set_state_change(out, field(bits, 10, 9));
    } else if (bits >> 20 == 0xf38) {
        decode_special_write(out, bits);
    } else if (bits >> 16 == 0xf3bf) {
        out->operation = OPERATION_BARRIER;
    } else if (field(bits, 26, 21) == 0x1f) {
        arm_clobber(out, field(bits, 11, 8)); /* MRS */
        if (field(bits, 7, 0) == PSP) {
            out->operation = OPERATION_READ_PROCESS_SP;
            out->target = (uint8_t)field(bits, 11, 8);
        }
    } else if (field(bits, 26, 20) == 0x3d) {
        out->operation = OPERATION_LEAVE_TRAP;
    } else if (field(bits, 26, 20) == 0x7f) {
        out->operation = OPERATION_TRAP;
    }
}

static void decode_single_transfer(struct effect *out, uint32_t bits)
{
    bool load = field(bits, 20, 20);
    bool word = field(bits, 22, 21) == 2;
    unsigned base = field(bits, 19, 16);
    unsigned reg = field(bits, 15, 12);
    bool wide = field(bits, 23, 23);
    uint32_t offset = field(bits, 11, 0);

    if (field(bits, 24, 24) && !load) { /* a vector transfer, which may write back */
        arm_clobber(out, field(bits, 3, 0) == ARM_PC ? ARM_PC : base);
        return;
    }
    bool indexed = base != ARM_PC && !wide && !field(bits, 11, 11);
    if (base != ARM_PC && !wide && !indexed) {
        uint32_t step = field(bits, 9, 9) ? field(bits, 7, 0) : 0 - field(bits, 7, 0);
        offset = field(bits, 10, 10) ? step : 0;
        out->first = (uint8_t)base;
        out->advance = field(bits, 8, 8) ? step : 0;
    }
    if (word && base == ARM_PC) {
        set_literal_load(out, reg, wide ? offset : 0 - offset);
    } else if (word && !indexed) {
        set_transfer(out, load, arm_register(reg), base, offset);
    } else if (word && load) {
        set_clobber(out, arm_register(reg));
    } else if (load) {
        arm_clobber(out, reg);
    }
}

static void decode_long(struct effect *out, uint32_t bits)
{
    unsigned group = field(bits, 28, 25);
    bool load = field(bits, 20, 20);
    if (group == 4 && field(bits, 22, 22)) {
        decode_pair_or_exclusive(out, bits);
    } else if (group == 4 && field(bits, 24, 24) == field(bits, 23, 23)) {
        out->operation = load ? OPERATION_LEAVE_TRAP : OPERATION_OTHER; /* RFE and SRS */
    } else if (group == 4 && field(bits, 19, 16) == ARM_PC) {
        out->clobbers = field(bits, 14, 0); /* CLRM */
    } else if (group == 4) {
        arm_set_multiple(out, load, field(bits, 19, 16), field(bits, 15, 0), field(bits, 23, 23),
                         field(bits, 24, 24), field(bits, 21, 21));
    } else if (group == 5) {
        decode_data(out, bits, false);
    } else if (group == 6 || group == 7 || group >= 14) {
        arm_decode_coprocessor(out, bits);
    } else if (group == 12) {
        decode_single_transfer(out, bits);
    } else if (group == 13) {
        arm_clobber(out, field(bits, 11, 8));
        arm_clobber(out, field(bits, 24, 23) == 3 ? field(bits, 15, 12) : ARM_PC);
    } else if (field(bits, 15, 15)) {
        decode_control(out, bits);
    } else if (field(bits, 25, 25)) {
        decode_plain_immediate(out, bits);
    } else {
        decode_data(out, bits, true);
    }
}

struct effect thumb_decode(const struct instruction_set *set, uint32_t address, const uint8_t *code,
                           size_t left)
{
    (void)set;
    uint32_t bits = code_bits(code, left);
    bool is_long = field(bits, 15, 11) >= 0x1d;
    if (is_long && left < 4) {
        return effect_blank(2, address + 4);
    }
    struct effect out = effect_blank(is_long ? 4 : 2, address + 4);
    if (is_long) {
        decode_long(&out, bits << 16 | bits >> 16);
    } else {
        decode_short(&out, bits & 0xffff);
    }
    return out;
}
