/* RISC-V on QEMU's virt. The profiler has the machine timer, so the tick is the supervisor's. */
#include "dispatch.h"

#define CLINT_TIME_LOW RT_REGISTER(0x0200bff8)
#define CLINT_TIME_HIGH RT_REGISTER(0x0200bffc)
#define CAUSE_OF_TICK 5U
#define CSR_WRITE(name, value) __asm__ volatile("csrw " name ", %0" ::"r"(value))
#define STIMECMP "0x14d"
#define STIMECMPH "0x15d"
#define MENVCFGH "0x31a"

const uint32_t port_clock_khz = 10000;
uint32_t port_held_off[4];

static uint32_t cause_of(unsigned line)
{
    return line < RT_LINES ? CAUSE_OF_LINE(line) : CAUSE_OF_TICK;
}

uint32_t port_clock(void)
{
    return CLINT_TIME_LOW;
}

void port_alarm(uint32_t counts)
{
    uint32_t high;
    uint64_t deadline;
    do {
        high = CLINT_TIME_HIGH;
        deadline = ((uint64_t)high << 32 | CLINT_TIME_LOW) + counts;
    } while (high != CLINT_TIME_HIGH);
    CSR_WRITE(STIMECMP, (uint32_t)deadline);
    CSR_WRITE(STIMECMPH, (uint32_t)(deadline >> 32));
}

void port_start(void)
{
    CSR_WRITE(MENVCFGH, 1U << 31);
    port_alarm(INT32_MAX);
    for (unsigned line = 0; line <= RT_LINES; line++) {
        for (unsigned level = 0; level <= rt_plan.levels[line]; level++) {
            port_held_off[level] |= 1U << cause_of(line);
        }
    }
    port_lower(port_held_off[0]);
    port_enable();
}

bool port_is_raised(void)
{
    uint32_t enabled;
    __asm__ volatile("csrr %0, mie" : "=r"(enabled));
    return (enabled & port_held_off[0]) != port_held_off[0];
}

void port_dispatch(void)
{
    uint32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    cause &= 31;
    unsigned line = 0;
    while (cause_of(line) != cause) {
        line++;
    }
    if (line == 0) {
        CLINT_MSIP = 0;
    } else if (line < RT_LINES) {
        __asm__ volatile("csrc mip, %0" ::"r"(1U << cause));
    }
    uint32_t disabled = port_hold_off(rt_plan.levels[line]);
    rt_serve(line, cause);
    port_lower(disabled);
    rt_leave_interrupt();
}

void *port_new_fibre(uint32_t *top, void (*entry)(void))
{
    top[-16] = (uint32_t)entry;
    return top - 16;
}
