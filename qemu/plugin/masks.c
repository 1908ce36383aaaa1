#include "masks.h"

#include "base/memory.h"
#include "qemu_api.h"
#include "trace.h"

enum mask {
    MASK_ALL = 1, /* PRIMASK, the I bit, or MIE and SIE when clear */
    MASK_FAULTS = 2,
    MASK_PRIORITY = 4,
    MASK_TRAP = 8, /* set by taking a trap. That time is the handler's, and no masked stretch. */
};

#define FROM_CONSTANT 0xffU
#define ARM_I_BIT 0x80U
#define RISCV_MSTATUS 0x300U
#define RISCV_SSTATUS 0x100U

/* An instruction that looks at some bits of a value, and sets or clears masks by whether any is 1.
 */
struct change {
    uint8_t masks; /* 0 if it is no such instruction */
    uint8_t source;
    uint32_t value; /* the constant, or what to assume where the register cannot be read */
    uint32_t bits;
    enum effect_on_mask {
        LEAVES,
        SETS,
        CLEARS
    } if_any, if_none;
};

struct state {
    unsigned masks;
    unsigned traps_while_masked;
};

static struct state states[CAPTURE_MOST_CORES];

static struct change change_always(uint8_t masks, bool sets)
{
    return (struct change){masks, FROM_CONSTANT, 0, 0, LEAVES, sets ? SETS : CLEARS};
}

static struct change change_by(uint8_t masks, uint32_t source, uint32_t bits)
{
    return (struct change){masks, (uint8_t)source, 0, bits, SETS, CLEARS};
}

static struct change cortex_m_move(uint32_t source, uint32_t special)
{
    switch (special) {
    case 16:
        return change_by(MASK_ALL, source, 1);
    case 17:
        return change_by(MASK_PRIORITY, source, 0xff);
    case 18: /* BASEPRI_MAX never lowers it */
        return (struct change){MASK_PRIORITY, (uint8_t)source, 1, 0xff, SETS, LEAVES};
    case 19:
        return change_by(MASK_FAULTS, source, 1);
    default:
        return (struct change){0};
    }
}

static struct change thumb_change(uint32_t first, uint32_t second)
{
    bool cortex_m = program.plan.cortex_m;
    if ((first & 0xffe8) == 0xb660) { /* cps */
        unsigned masks = (first & 2 ? MASK_ALL : 0) | (cortex_m && (first & 1) ? MASK_FAULTS : 0);
        return change_always((uint8_t)masks, field(first, 4, 4));
    }
    if (first == 0xf3af && (second & 0xfc40) == 0x8440) { /* cps, with a mode */
        return change_always(MASK_ALL, field(second, 9, 9));
    }
    if ((first & 0xfff0) != 0xf380 || (second & 0xd000) != 0x8000) { /* msr */
        return (struct change){0};
    }
    if (cortex_m) {
        return cortex_m_move(field(first, 3, 0), field(second, 7, 0));
    }
    return change_by(field(second, 8, 8) ? MASK_ALL : 0, field(first, 3, 0), ARM_I_BIT);
}

static struct change arm_change(uint32_t bits)
{
    if ((bits & 0xfff90080) == 0xf1080080) { /* cps */
        return change_always(MASK_ALL, field(bits, 18, 18));
    }
    if ((bits & 0x0ff1ff00) == 0x0321f000) { /* msr of a constant */
        return change_always(MASK_ALL, bits & ARM_I_BIT);
    }
    return change_by((bits & 0x0ff1fff0) == 0x0121f000 ? MASK_ALL : 0, field(bits, 3, 0),
                     ARM_I_BIT);
}

static struct change riscv_change(uint32_t bits)
{
    static const enum effect_on_mask if_set[] = {LEAVES, CLEARS, CLEARS, SETS};
    uint32_t csr = field(bits, 31, 20);
    uint32_t operation = field(bits, 13, 12); /* write, set or clear */
    uint32_t source = field(bits, 19, 15);
    if (field(bits, 6, 0) != 0x73 || operation == 0 ||
        (csr != RISCV_MSTATUS && csr != RISCV_SSTATUS)) {
        return (struct change){0};
    }
    uint32_t enable = csr == RISCV_MSTATUS ? 8 : 2;
    bool constant = field(bits, 14, 14) || source == 0;
    bool overwritten = source == field(bits, 11, 7);
    return (struct change){MASK_ALL,
                           (uint8_t)(constant || overwritten ? FROM_CONSTANT : source),
                           constant ? source : enable,
                           enable,
                           if_set[operation],
                           operation == 1 ? SETS : LEAVES};
}

static struct change change_of(uint64_t address, uint32_t bits)
{
    enum plan_instruction_set set = program_set_at(address);
    return set == PLAN_THUMB ? thumb_change(bits & 0xffff, bits >> 16)
           : set == PLAN_ARM ? arm_change(bits)
                             : riscv_change(bits);
}

bool masks_can_change(uint64_t address, uint32_t bits)
{
    return change_of(address, bits).masks != 0;
}

/* Between blocks QEMU's registers are up to date, and the entry to a handler leaves these alone. */
static uint32_t read_register(unsigned number, uint32_t otherwise)
{
    static struct qemu_bytes *value;
    qemu_register_fn *read =
        arm_cpu_gdb_read_register != NULL ? arm_cpu_gdb_read_register : riscv_cpu_gdb_read_register;
    if (read == NULL || qemu_get_cpu == NULL || g_byte_array_new == NULL) {
        return otherwise;
    }
    value = value != NULL ? value : g_byte_array_new();
    value->size = 0;
    read(qemu_get_cpu((int)machine.cpu), value, (int)number);
    return value->size > 0 ? value->data[0] : otherwise;
}

static bool is_reported(unsigned masks)
{
    return masks != 0 && !(masks & MASK_TRAP);
}

static struct state *running(void)
{
    return &states[machine.cpu % COUNT_OF(states)];
}

static void set_masks(unsigned masks)
{
    if (is_reported(masks) != is_reported(running()->masks)) {
        trace_mask(is_reported(masks));
    }
    running()->masks = masks;
}

void masks_follow(const struct block *block)
{
    struct change change =
        change_of(block_last_address(block), block->instructions[block->length - 1].bits);
    uint32_t value =
        change.source == FROM_CONSTANT ? change.value : read_register(change.source, change.value);
    enum effect_on_mask effect = value & change.bits ? change.if_any : change.if_none;
    if (effect == SETS) {
        set_masks(running()->masks | change.masks);
    } else if (effect == CLEARS) {
        set_masks(running()->masks & ~(change.masks | (unsigned)MASK_TRAP));
    }
}

void masks_enter_handler(void)
{
    struct state *state = running();
    if (program.plan.cortex_m) {
        return;
    }
    if (state->masks != 0) {
        state->traps_while_masked++; /* a system call or a fault */
    } else {
        state->masks = MASK_TRAP;
    }
}

void masks_leave_handler(void)
{
    struct state *state = running();
    if (program.plan.cortex_m) {
        set_masks(state->masks & ~(unsigned)MASK_FAULTS);
    } else if (state->traps_while_masked > 0) {
        state->traps_while_masked--;
    } else {
        set_masks(0);
    }
}

/* Other cores come out of reset masked, and stay so through their start-up code. */
void masks_reset(void)
{
    set_masks(program.plan.cortex_m ? 0 : MASK_TRAP);
    running()->traps_while_masked = 0;
}
