#include "image/unwind/frame.h"

static const struct value unknown = {VALUE_UNKNOWN, 0};

static struct value make_value(enum value_kind kind, uint32_t number)
{
    return (struct value){kind, (int32_t)number};
}

struct frame frame_at_entry(const struct convention *convention, unsigned link)
{
    struct frame frame = {0};
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        frame.registers[convention->pointers[i]] = make_value(VALUE_KEPT, KEPT_FIRST_POINTER + i);
    }
    frame.registers[link] = make_value(VALUE_KEPT, KEPT_RETURN);
    frame.registers[convention->sp] = make_value(VALUE_STACK, 0);
    frame.registers[REGISTER_ZERO] = make_value(VALUE_CONSTANT, 0);
    return frame;
}

/* ---- Values ---- */

static struct value plus(struct value value, uint32_t amount)
{
    if (value.kind == VALUE_CONSTANT || value.kind == VALUE_STACK) {
        return make_value(value.kind, (uint32_t)value.number + amount);
    }
    return amount == 0 ? value : unknown;
}

static struct value compute(const struct frame *frame, const struct effect *instruction)
{
    struct value first = frame->registers[instruction->first];
    struct value second = frame->registers[instruction->second];
    uint32_t constant = instruction->constant;
    uint32_t number = (uint32_t)first.number;
    bool is_constant = first.kind == VALUE_CONSTANT;
    switch (instruction->operation) {
    case OPERATION_ADD:
        if (second.kind == VALUE_CONSTANT) {
            return plus(first, (uint32_t)second.number + constant);
        }
        return is_constant ? plus(second, number + constant) : unknown;
    case OPERATION_SUBTRACT:
        return second.kind == VALUE_CONSTANT ? plus(first, 0 - (uint32_t)second.number) : unknown;
    case OPERATION_SHIFT:
        if (is_constant) {
            return make_value(VALUE_CONSTANT, number << constant);
        }
        return constant == 0 ? first : unknown;
    case OPERATION_SET_HIGH:
        return is_constant ? make_value(VALUE_CONSTANT, constant << 16 | (number & 0xffff))
                           : unknown;
    default: /* OPERATION_ALIGN: the top of a frame is aligned */
        return first.kind == VALUE_STACK ? make_value(VALUE_STACK, number & ~7U) : unknown;
    }
}

static struct value read_slot(const struct frame *frame, struct value address)
{
    for (unsigned i = 0; address.kind == VALUE_STACK && i < KEPT_COUNT; i++) {
        if (frame->slots[i] != 0 && frame->slots[i] == address.number) {
            return make_value(VALUE_KEPT, i);
        }
    }
    return unknown;
}

/* The first copy of a kept value is the one that lasts. */
static void write_slot(struct frame *frame, struct value address, struct value value)
{
    for (unsigned i = 0; address.kind == VALUE_STACK && address.number < 0 && i < KEPT_COUNT; i++) {
        if (value_is_kept(value, i) && frame->slots[i] == 0) {
            frame->slots[i] = address.number;
            frame->settled[i] = false;
        } else if (!value_is_kept(value, i) && frame->slots[i] == address.number) {
            frame->slots[i] = 0;
        }
    }
}

/* An interrupt may overwrite what lies below the stack pointer. */
static void drop_freed_slots(struct frame *frame, const struct convention *convention)
{
    struct value sp = frame->registers[convention->sp];
    for (unsigned i = 0; sp.kind == VALUE_STACK && i < KEPT_COUNT; i++) {
        if (frame->slots[i] < sp.number) {
            frame->slots[i] = 0;
        }
    }
}

/* ---- Instructions ---- */

/* Returns a bit for each register written. */
static uint64_t transfer(struct frame *frame, const struct code *code,
                         const struct effect *instruction)
{
    struct value address = plus(frame->registers[instruction->first], instruction->constant);
    uint64_t written = 0;
    for (unsigned i = 0; i < instruction->list_count;
         i++, address = plus(address, instruction->list_step)) {
        struct value *reg = &frame->registers[instruction->list[i]];
        uint32_t literal;
        if (instruction->operation == OPERATION_STORE) {
            write_slot(frame, address, *reg);
            continue;
        }
        written |= (uint64_t)1 << instruction->list[i];
        if (instruction->first == REGISTER_PC &&
            code_literal(code, (uint32_t)address.number, &literal)) {
            *reg = make_value(VALUE_CONSTANT, literal);
        } else {
            *reg = read_slot(frame, address);
        }
    }
    return written;
}

bool frame_execute(struct frame *frame, const struct code *code, const struct effect *instruction)
{
    struct value *registers = frame->registers;
    unsigned sp = code->convention->sp;
    registers[REGISTER_PC] = make_value(VALUE_CONSTANT, instruction->pc_value);
    struct value advanced = plus(registers[instruction->first], instruction->advance);

    uint64_t written = instruction->clobbers;
    if (instruction->operation == OPERATION_LOAD || instruction->operation == OPERATION_STORE) {
        written |= transfer(frame, code, instruction);
    } else if (instruction->operation >= OPERATION_ADD &&
               instruction->operation <= OPERATION_ALIGN) {
        registers[instruction->target] = compute(frame, instruction);
        written |= (uint64_t)1 << instruction->target;
    }
    if (instruction->advance != 0) {
        registers[instruction->first] = advanced;
    }
    for (unsigned reg = 0; instruction->clobbers >> reg != 0; reg++) {
        if (instruction->clobbers >> reg & 1) {
            registers[reg] = unknown;
        }
    }
    registers[REGISTER_ZERO] = make_value(VALUE_CONSTANT, 0);

    if (written >> sp & 1 && instruction->first != sp) {
        frame->new_stack = registers[sp].kind != VALUE_STACK;
    }
    drop_freed_slots(frame, code->convention);
    bool jumps = written >> REGISTER_PC & 1;
    for (unsigned i = 0; jumps && i < KEPT_COUNT; i++) {
        frame->settled[i] = true;
    }
    return jumps;
}

void frame_after_call(struct frame *frame, const struct convention *convention, bool is_hook)
{
    struct value *sp = &frame->registers[convention->sp];
    if (is_hook) {
        frame->registers[convention->link] = read_slot(frame, *sp);
        *sp = plus(*sp, 4);
        drop_freed_slots(frame, convention);
        return;
    }
    /* Assembly may park its return address in a register that it knows the callee to spare. */
    for (unsigned reg = 0; reg < REGISTER_PC; reg++) {
        bool parked = reg != convention->link && frame->slots[KEPT_RETURN] == 0 &&
                      value_is_kept(frame->registers[reg], KEPT_RETURN);
        if (convention->call_clobbers >> reg & 1 && !parked) {
            frame->registers[reg] = unknown;
        }
    }
}

bool frame_join(struct frame *frame, const struct frame *other)
{
    bool changed = frame->new_stack && !other->new_stack;
    frame->new_stack &= other->new_stack;
    for (unsigned reg = 0; reg < REGISTER_PC; reg++) {
        struct value *value = &frame->registers[reg];
        if (value->kind != VALUE_UNKNOWN && !value_equals(*value, other->registers[reg])) {
            *value = unknown;
            changed = true;
        }
    }
    for (unsigned i = 0; i < KEPT_COUNT; i++) {
        if (frame->slots[i] != 0 && frame->slots[i] != other->slots[i]) {
            frame->slots[i] = 0;
            changed = true;
        }
        changed |= frame->slots[i] != 0 && !frame->settled[i] && other->settled[i];
        frame->settled[i] |= other->settled[i];
    }
    return changed;
}

/* ---- Ways to unwind ---- */

bool frame_is_measured_by(struct value value)
{
    return value.kind == VALUE_STACK && value.number <= 0 && value.number % 4 == 0 &&
           value.number >= -4 * UINT16_MAX;
}

struct ways frame_ways(const struct frame *frame, const struct convention *convention)
{
    static const struct ways none = {.flags = BAREPROF_RULE_UNKNOWN};
    struct ways ways = {0};
    struct value base = frame->registers[convention->sp];
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS && !frame_is_measured_by(base); i++) {
        base = frame->registers[convention->pointers[i]];
        ways.flags = frame_pointer_flags(i);
    }
    if (!frame_is_measured_by(base)) {
        return none;
    }
    ways.words = (uint16_t)(-base.number / 4);

    for (unsigned i = 0; i < BAREPROF_LINK_REGISTERS && ways.flags == 0; i++) {
        struct value value = frame->registers[convention->links[i]];
        if (value.kind == VALUE_KEPT && value.number < KEPT_FIRST_POINTER) {
            ways.registers[value.number] |= (uint8_t)(1U << i);
        }
    }
    for (unsigned i = 0; i < KEPT_COUNT; i++) {
        if (i >= KEPT_FIRST_POINTER) {
            unsigned pointer = convention->pointers[i - KEPT_FIRST_POINTER];
            ways.registers[i] = value_is_kept(frame->registers[pointer], i);
        }
        int32_t slot = frame->slots[i];
        if (slot != 0 && slot % 4 == 0 && slot > -4 * (int32_t)BAREPROF_SLOT_LOST) {
            ways.slots[i] = (uint8_t)(-slot / 4);
            /* A jump through a table, which is not followed, may come with the register reused. */
            ways.registers[i] = frame->settled[i] ? 0 : ways.registers[i];
        }
    }
    return (ways.registers[KEPT_RETURN] | ways.slots[KEPT_RETURN]) != 0 ? ways : none;
}

bool ways_narrow(struct ways *ways, const struct ways *other)
{
    if (ways->flags != other->flags || ways->words != other->words ||
        ways->caller != other->caller) {
        return false;
    }
    struct ways common = *ways;
    for (unsigned i = 0; i < KEPT_COUNT; i++) {
        common.registers[i] &= other->registers[i];
        common.slots[i] = ways->slots[i] == other->slots[i] ? ways->slots[i] : 0;
        if ((common.registers[i] | common.slots[i]) == 0 &&
            (ways->registers[i] | ways->slots[i] | other->registers[i] | other->slots[i]) != 0) {
            return false;
        }
    }
    *ways = common;
    return true;
}
