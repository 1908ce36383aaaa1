#include "core.h"

#include <stddef.h>
#include <unistd.h>

#include "qemu.h"

#define DWT_BASE 0xe0001000U
#define DWT_PCSR 0xe000101cU
#define FP_CTRL 0xe0002000U
#define FP_COMP0 0xe0002008U
#define FPB_END 0xe0003000U
#define AIRCR 0xe000ed0cU
#define DFSR 0xe000ed30U
#define DHCSR 0xe000edf0U
#define DCRSR 0xe000edf4U
#define DCRDR 0xe000edf8U
#define DEMCR 0xe000edfcU

enum {
    C_DEBUGEN = 1,
    C_HALT = 2,
    C_STEP = 4,
    S_REGRDY = 1 << 16,
    S_HALT = 1 << 17,
    S_RETIRE_ST = 1 << 24,
    S_RESET_ST = 1 << 25,
    DHCSR_KEY = 0xa05f,
};
enum {
    DFSR_HALTED = 1,
    DFSR_BKPT = 2,
    DFSR_VCATCH = 8
};
enum {
    VC_CORERESET = 1,
    TRCENA = 1 << 24
};
enum {
    SYSRESETREQ = 4,
    AIRCR_KEY = 0x05fa
};
enum {
    SELECT_XPSR = 16,
    SELECT_MSP = 17,
    SELECT_WRITE = 1 << 16
};
enum {
    COMPARATORS = 4,
    MOST_WAITS = 100,
    WAIT_MICROSECONDS = 1000,
    FP_REVISION_2 = 1 << 28,
    FP_ENABLE = 1
};

static struct {
    bool running;
    bool was_reset;
    bool no_pcsr;
    bool stands_still;
    unsigned halts;
    uint32_t control; /* the low half of DHCSR */
    uint32_t dfsr;
    uint32_t dcrdr;
    uint32_t demcr;
    uint32_t fp_enabled;
    uint32_t comparators[COMPARATORS];
} core = {.control = C_DEBUGEN | C_HALT};

void core_run(void)
{
    qemu_continue();
    core.running = true;
    core.control &= ~(uint32_t)C_HALT;
}

static void enter_debug(uint32_t reason)
{
    core.running = false;
    core.control |= C_HALT;
    core.dfsr |= reason;
}

static void note_breakpoint(void)
{
    enter_debug(DFSR_BKPT);
    uint32_t pc = qemu_register(QEMU_PC);
    for (unsigned i = 0; i < COMPARATORS; i++) {
        core.halts += core.comparators[i] == (pc | FP_ENABLE);
    }
}

/* Stops QEMU behind the debugger's back, for what a chip does as it runs. */
static void freeze(void)
{
    if (core.running && qemu_stop()) {
        note_breakpoint();
    }
}

static void thaw(void)
{
    if (core.running) {
        qemu_continue();
    }
}

void core_reset(void)
{
    freeze();
    qemu_reset();
    core.was_reset = true;
    if (core.demcr & VC_CORERESET) {
        enter_debug(DFSR_VCATCH);
    } else {
        core_run();
    }
}

void core_plant_bkpt(uint32_t address)
{
    freeze();
    qemu_breakpoint(address, true);
    thaw();
}

void core_remove_pcsr(void)
{
    core.no_pcsr = true;
}

unsigned core_halts(void)
{
    return core.halts;
}

static uint32_t read_pcsr(void)
{
    if (core.no_pcsr || !(core.demcr & TRCENA)) {
        return 0;
    }
    /* A chip moves on between two reads. On a busy host QEMU may not have, so give it time, unless
     * that was in vain the last time too. */
    for (unsigned waits = 0;; waits++) {
        bool moved = true;
        freeze();
        uint32_t pc = core.running ? qemu_pc(&moved) : UINT32_MAX;
        thaw();
        if (moved || core.stands_still || waits == MOST_WAITS) {
            core.stands_still = !moved;
            return pc;
        }
        usleep(WAIT_MICROSECONDS);
    }
}

static uint32_t read_dhcsr(void)
{
    if (core.running && qemu_hit_breakpoint()) {
        note_breakpoint();
    }
    uint32_t status = S_REGRDY | (core.running ? S_RETIRE_ST : S_HALT);
    status |= core.was_reset ? S_RESET_ST : 0;
    core.was_reset = false;
    return status | core.control;
}

static void write_dhcsr(uint32_t value)
{
    core.control = value & 0xffff;
    bool halt = (value & C_DEBUGEN) && (value & C_HALT);
    if (halt && core.running) {
        freeze();
        enter_debug(DFSR_HALTED);
        core.halts++;
    } else if (!halt && !core.running && (value & C_STEP)) {
        qemu_step();
        enter_debug(DFSR_HALTED);
    } else if (!halt && !core.running) {
        core_run();
    }
}

/* QEMU 7.2 shows only the stack pointer in use, and no special register: the rest read as 0. */
static void transfer_register(uint32_t selector)
{
    unsigned number = selector & 0x7f;
    if (core.running || number > SELECT_MSP) {
        core.dcrdr = 0;
        return;
    }
    number = number == SELECT_XPSR ? QEMU_XPSR : number == SELECT_MSP ? QEMU_SP : number;
    if (selector & SELECT_WRITE) {
        qemu_set_register(number, core.dcrdr);
    } else {
        core.dcrdr = qemu_register(number);
    }
}

static void write_comparator(uint32_t *comparator, uint32_t value)
{
    if (*comparator == value) {
        return;
    }
    freeze();
    if (*comparator & FP_ENABLE) {
        qemu_breakpoint(*comparator - FP_ENABLE, false);
    }
    if (value & FP_ENABLE) {
        qemu_breakpoint(value - FP_ENABLE, true);
    }
    *comparator = value;
    thaw();
}

static uint32_t *comparator_at(uint32_t address)
{
    uint32_t index = (address - FP_COMP0) / 4;
    return index < COMPARATORS ? &core.comparators[index] : NULL;
}

bool core_read(uint32_t address, uint32_t *value)
{
    switch (address) {
    case DWT_PCSR:
        *value = read_pcsr();
        return true;
    case FP_CTRL:
        *value = FP_REVISION_2 | COMPARATORS << 4 | core.fp_enabled;
        return true;
    case DFSR:
        *value = core.dfsr;
        return true;
    case DHCSR:
        *value = read_dhcsr();
        return true;
    case DCRDR:
        *value = core.dcrdr;
        return true;
    case DEMCR:
        *value = core.demcr;
        return true;
    default:
        *value = comparator_at(address) ? *comparator_at(address) : 0;
        return address >= DWT_BASE && address < FPB_END;
    }
}

bool core_write(uint32_t address, uint32_t value)
{
    switch (address) {
    case FP_CTRL:
        core.fp_enabled = value & FP_ENABLE;
        return true;
    case AIRCR:
        if (value >> 16 == AIRCR_KEY && (value & SYSRESETREQ)) {
            core_reset();
        }
        return true;
    case DFSR:
        core.dfsr &= ~value;
        return true;
    case DHCSR:
        if (value >> 16 == DHCSR_KEY) {
            write_dhcsr(value);
        }
        return true;
    case DCRSR:
        transfer_register(value);
        return true;
    case DCRDR:
        core.dcrdr = value;
        return true;
    case DEMCR:
        core.demcr = value;
        return true;
    default:
        if (comparator_at(address)) {
            write_comparator(comparator_at(address), value);
        }
        return address >= DWT_BASE && address < FPB_END;
    }
}
