/* The A32 instruction set. */
#include "image/arch/arch.h"

void arm_set_multiple(struct effect *out, bool load, unsigned base, uint32_t registers, bool up,
                      bool before, bool write_back)
{
    set_transfer(out, load, 0, arm_register(base), 0);
    out->list_count = 0;
    for (unsigned number = 0; number < 16; number++) {
        if (registers >> number & 1) {
            out->list[out->list_count++] = (uint8_t)arm_register(number);
        }
    }
    uint32_t step = up ? 4U * out->list_count : 0 - 4U * out->list_count;
    out->constant = (up ? 0 : step) + (up == before ? 4 : 0);
    out->advance = write_back ? step : 0;
}

void arm_decode_coprocessor(struct effect *out, uint32_t bits)
{
    bool to_core = field(bits, 20, 20);
    unsigned base = field(bits, 19, 16);
    out->floating = field(bits, 27, 24) != 0xf && field(bits, 11, 9) == 5;
    if (field(bits, 27, 21) == 0x62) { /* two core registers */
        if (to_core) {
            arm_clobber(out, field(bits, 15, 12));
            arm_clobber(out, base);
        }
    } else if (field(bits, 27, 25) == 6 && field(bits, 21, 21) && field(bits, 24, 23) != 0) {
        if (field(bits, 11, 9) == 5) { /* VPUSH, VPOP and their like */
            uint32_t bytes = 4 * field(bits, 7, 0);
            out->first = (uint8_t)base;
            out->advance = field(bits, 23, 23) ? bytes : 0 - bytes;
        } else if (base != ARM_SP) {
            arm_clobber(out, base);
        }
    } else if (field(bits, 27, 24) == 0xe && to_core && field(bits, 4, 4)) {
        arm_clobber(out, field(bits, 15, 12));
    }
}

static void decode_data(struct effect *out, uint32_t bits)
{
    enum {
        SUB = 2,
        ADD = 4,
        MOV = 13,
        BIC = 14,
        MVN = 15
    };
    unsigned opcode = field(bits, 24, 21);
    unsigned target = arm_register(field(bits, 15, 12));
    unsigned first = opcode == MOV ? REGISTER_ZERO : arm_register(field(bits, 19, 16));
    bool immediate = field(bits, 25, 25);
    unsigned turn = 2 * field(bits, 11, 8);
    uint32_t value = field(bits, 7, 0) >> turn | field(bits, 7, 0) << (32 - turn) % 32;

    if (opcode >> 2 == 2) {
        return; /* a comparison */
    }
    if (target == REGISTER_PC && field(bits, 20, 20)) {
        out->operation = OPERATION_LEAVE_TRAP;
    } else if (immediate && (opcode == ADD || opcode == SUB || opcode == MOV)) {
        set_sum(out, target, first, opcode == SUB ? 0 - value : value);
    } else if (immediate && opcode == MVN) {
        set_sum(out, target, REGISTER_ZERO, ~value);
    } else if (!immediate && field(bits, 11, 4) == 0 &&
               (opcode == ADD || opcode == SUB || opcode == MOV)) {
        unsigned second = arm_register(field(bits, 3, 0));
        set_operation(out, opcode == SUB ? OPERATION_SUBTRACT : OPERATION_ADD, target, first,
                      second, 0);
    } else {
        set_clobber(out, target);
        out->first = (uint8_t)first;
    }
}

/* `words` is 0 for bytes and halfwords. */
static void decode_transfer(struct effect *out, uint32_t bits, bool load, unsigned words,
                            bool immediate, uint32_t distance)
{
    unsigned reg = field(bits, 15, 12);
    unsigned base = arm_register(field(bits, 19, 16));
    bool before = field(bits, 24, 24);
    bool write_back = !before || field(bits, 21, 21);
    uint32_t offset = field(bits, 23, 23) ? distance : 0 - distance;

    if (immediate && words != 0) {
        set_transfer(out, load, arm_register(reg), base, before ? offset : 0);
        out->list[1] = (uint8_t)arm_register(reg | 1);
        out->list_count = (uint8_t)words;
    } else if (load) {
        set_clobber(out, arm_register(reg));
        set_clobber(out, arm_register(words == 2 ? reg | 1 : reg));
    }
    if (write_back && immediate) {
        out->first = (uint8_t)base;
        out->advance = offset;
    } else if (write_back) {
        set_clobber(out, base);
    }
}

/* Multiplies, exclusives, and transfers of halfwords and pairs. */
static void decode_extra(struct effect *out, uint32_t bits)
{
    unsigned kind = field(bits, 6, 5);
    bool load = field(bits, 20, 20);
    if (kind != 0) {
        bool pair = !load && kind != 1;
        decode_transfer(out, bits, load || kind == 2, pair ? 2 : 0, field(bits, 22, 22),
                        field(bits, 11, 8) << 4 | field(bits, 3, 0));
    } else if (field(bits, 24, 24)) {
        arm_clobber(out, field(bits, 15, 12));
        arm_clobber(out, field(bits, 15, 12) | (field(bits, 22, 20) == 3));
    } else {
        arm_clobber(out, field(bits, 19, 16));
        if (field(bits, 23, 23) || field(bits, 22, 21) == 2) {
            arm_clobber(out, field(bits, 15, 12));
        }
    }
}

/* What lies among the comparisons, where they would set no flags. */
static void decode_miscellaneous(struct effect *out, uint32_t bits)
{
    unsigned target = field(bits, 15, 12);
    uint32_t half = field(bits, 19, 16) << 12 | field(bits, 11, 0);
    if (field(bits, 27, 20) == 0x30) {
        set_sum(out, target, REGISTER_ZERO, half);
    } else if (field(bits, 27, 20) == 0x34) {
        set_operation(out, OPERATION_SET_HIGH, target, target, REGISTER_ZERO, half);
    } else if (field(bits, 27, 8) == 0x320f0) {
        arm_set_hint(out, field(bits, 7, 0));
    } else if ((bits & 0x0ff1f000) == 0x0321f000 || (bits & 0x0ff1fff0) == 0x0121f000) {
        out->operation = OPERATION_UNMASK; /* MSR to the control field */
    } else if (field(bits, 25, 25)) {
        out->operation = OPERATION_OTHER;
    } else if ((bits & 0x0fffffd0) == 0x012fff10) {
        set_sum(out, REGISTER_PC, arm_register(field(bits, 3, 0)), 0);
        out->link = field(bits, 5, 5) ? ARM_LR : REGISTER_ZERO;
    } else if (field(bits, 27, 0) == 0x160006e) {
        out->operation = OPERATION_LEAVE_TRAP;
    } else if (field(bits, 7, 4) == 7) {
        out->operation = OPERATION_TRAP;
    } else {
        if (field(bits, 7, 7)) {
            arm_clobber(out, field(bits, 19, 16));
        }
        if (!field(bits, 7, 7) || field(bits, 22, 21) == 2) {
            arm_clobber(out, target);
        }
    }
}

static void decode_media(struct effect *out, uint32_t bits)
{
    unsigned opcode = field(bits, 24, 20);
    if (opcode == 0x1f && field(bits, 7, 4) == 0xf) {
        out->operation = OPERATION_TRAP;
        return;
    }
    bool multiply = opcode >> 3 == 2 || opcode == 0x18;
    arm_clobber(out, multiply ? field(bits, 19, 16) : field(bits, 15, 12));
    if (opcode == 0x14) {
        arm_clobber(out, field(bits, 15, 12));
    }
}

static uint32_t branch_target(const struct effect *out, uint32_t bits)
{
    return out->pc_value + sign_extend(field(bits, 23, 0) << 2, 26);
}

static void decode_unconditional(struct effect *out, uint32_t bits)
{
    if (field(bits, 27, 25) == 5) {
        set_jump(out, branch_target(out, bits) + 2 * field(bits, 24, 24), CONDITION_ALWAYS);
        out->link = ARM_LR;
    } else if (field(bits, 27, 25) == 4 && field(bits, 20, 20)) {
        out->operation = OPERATION_LEAVE_TRAP;
    } else if (bits >> 8 == 0xf57ff0) {
        out->operation = OPERATION_BARRIER;
    } else if ((bits & 0xfff10000) == 0xf1000000) {
        arm_set_state_change(out, field(bits, 19, 18));
    } else if ((bits & 0x0f100000) == 0x04000000 && field(bits, 3, 0) != ARM_PC) {
        arm_clobber(out, field(bits, 19, 16)); /* a vector transfer that writes back */
    }
}

struct effect a32_decode(const struct instruction_set *set, uint32_t address, const uint8_t *code,
                         size_t left)
{
    (void)set;
    uint32_t bits = code_bits(code, left);
    struct effect out = effect_blank(4, address + 8);
    if (field(bits, 31, 28) == 15) {
        decode_unconditional(&out, bits);
        return out;
    }
    out.condition = (uint8_t)field(bits, 31, 28);
    unsigned group = field(bits, 27, 25);
    bool load = field(bits, 20, 20);
    if (bits == 0xe1a00000 || bits == 0) {
        out.operation = OPERATION_NOP;
    } else if (group == 0 && (bits & 0x90) == 0x90) {
        decode_extra(&out, bits);
    } else if (group <= 1 && (bits & 0x01900000) == 0x01000000) {
        decode_miscellaneous(&out, bits);
    } else if (group <= 1) {
        decode_data(&out, bits);
    } else if (group == 3 && field(bits, 4, 4)) {
        decode_media(&out, bits);
    } else if (group <= 3) {
        decode_transfer(&out, bits, load, !field(bits, 22, 22), group == 2, field(bits, 11, 0));
    } else if (group == 4 && load && field(bits, 22, 22) && field(bits, 15, 15)) {
        out.operation = OPERATION_LEAVE_TRAP;
    } else if (group == 4) {
        arm_set_multiple(&out, load, field(bits, 19, 16), field(bits, 15, 0), field(bits, 23, 23),
                         field(bits, 24, 24), field(bits, 21, 21));
    } else if (group == 5) {
        set_jump(&out, branch_target(&out, bits), out.condition);
        out.link = field(bits, 24, 24) ? ARM_LR : REGISTER_ZERO;
    } else {
        arm_decode_coprocessor(&out, bits);
    }
    return out;
}
