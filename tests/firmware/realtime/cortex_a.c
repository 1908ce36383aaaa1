/* Cortex-A: the GIC, the clock and the alarm. The MMU stays off, which QEMU does not mind. */
#include "dispatch.h"

#define GICC_IAR GICC(0x00c)
#define GICC_EOIR GICC(0x010)
#define GICD_ENABLE GICD(0x100)
#define GICD_PRIORITIES(irq) GICD(0x400 + ((irq) & ~3U))
#define SPURIOUS 1023

#ifdef RT_XILINX_ZYNQ_A9

#define GLOBAL_TIMER(offset) RT_REGISTER(0xf8f00200 + (offset))
#define TICK_IRQ 27

const uint32_t port_clock_khz = 100000;

uint32_t port_clock(void)
{
    GLOBAL_TIMER(0x8) |= 1;
    return GLOBAL_TIMER(0x0);
}

void port_alarm(uint32_t counts)
{
    uint32_t high;
    uint64_t deadline;
    do {
        high = GLOBAL_TIMER(0x4);
        deadline = ((uint64_t)high << 32 | GLOBAL_TIMER(0x0)) + counts;
    } while (high != GLOBAL_TIMER(0x4));
    GLOBAL_TIMER(0x8) = 1;
    GLOBAL_TIMER(0xc) = 1;
    GLOBAL_TIMER(0x10) = (uint32_t)deadline;
    GLOBAL_TIMER(0x14) = (uint32_t)(deadline >> 32);
    GLOBAL_TIMER(0x8) = 7;
}

#else

#define TICK_IRQ 30 /* the physical timer */

const uint32_t port_clock_khz = 62500;

uint32_t port_clock(void)
{
    uint64_t now;
    __asm__ volatile("mrrc p15, 0, %Q0, %R0, c14" : "=r"(now));
    return (uint32_t)now;
}

void port_alarm(uint32_t counts)
{
    __asm__ volatile("mcr p15, 0, %0, c14, c2, 0" ::"r"(counts));
    __asm__ volatile("mcr p15, 0, %0, c14, c2, 1" ::"r"(1));
}

#endif

void port_start(void)
{
    for (unsigned line = 0; line <= RT_LINES; line++) {
        unsigned irq = line < RT_LINES ? line : TICK_IRQ;
        GICD_PRIORITIES(irq) |= (uint32_t)rt_plan.levels[line] << 6 << irq % 4 * 8;
        GICD_ENABLE = 1U << irq;
    }
    GICC_PMR = 0xff;
    GICC(0) = 1;
    GICD(0) = 1;
    port_enable();
}

bool port_is_raised(void)
{
    return GICC_PMR == RT_CEILING_LEVEL << 6;
}

void port_dispatch(void)
{
    uint32_t acknowledged = GICC_IAR;
    uint32_t irq = acknowledged & SPURIOUS;
    if (irq == SPURIOUS) {
        return;
    }
    if (irq < RT_LINES || irq == TICK_IRQ) {
        rt_serve(irq < RT_LINES ? irq : RT_LINES, irq);
    } else {
#ifndef BAREPROF_OFF
        bareprof_timer_handler();
#endif
    }
    GICC_EOIR = acknowledged;
    rt_leave_interrupt();
}

void *port_new_fibre(uint32_t *top, void (*entry)(void))
{
    top[-1] = (uint32_t)entry;
    return top - 9;
}
