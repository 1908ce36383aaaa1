/* Cortex-M: the vector table, the clock and the alarm. */
#include <bareprof_port.h>

#include "kernel.h"

#define SYSTICK(offset) RT_REGISTER(0xe000e010 + (offset))
#define NVIC_ENABLE RT_REGISTER(0xe000e100)
#define NVIC_PRIORITIES(irq) RT_REGISTER(0xe000e400 + ((irq) & ~3U))
#define SCB_ICSR RT_REGISTER(0xe000ed04)
#define SCB_VTOR RT_REGISTER(0xe000ed08)
#define SCB_SHPR3 RT_REGISTER(0xe000ed20)
#define SCB_CPACR RT_REGISTER(0xe000ed88)
#define PEND_SWITCH (1U << 28)
#define FIRST_IRQ 16
#define SYSTICK_IRQ (-1)

#if defined(RT_MICROBIT)
#define NRF_TIMER1(offset) RT_REGISTER(0x40009000 + (offset))
#define CLOCK_KHZ 16000
#define CPU_KHZ 16000
#elif defined(RT_NETDUINOPLUS2)
#define CLOCK RT_REGISTER(0x40000024) /* TIM2 */
#define CLOCK_KHZ 1000000
#define CPU_KHZ 168000
#elif defined(RT_MPS2_AN505)
#define CLOCK RT_REGISTER(0x50302018)
#define CLOCK_KHZ 20000
#define CPU_KHZ 20000
#elif defined(RT_MPS3_AN547)
#define CLOCK RT_REGISTER(0x58101000) /* the system counter */
#define CLOCK_KHZ 32000
#define CPU_KHZ 32000
#else
#define CLOCK RT_REGISTER(0x40028018)
#define CLOCK_KHZ 25000
#define CPU_KHZ 25000
#endif

/* The tick is SysTick's, unless the profiler has that. */
#ifndef RT_PROFILER_IRQ
#define RT_PROFILER_IRQ 9
#endif
#if RT_PROFILER_IRQ != SYSTICK_IRQ
#define TICK_IRQ SYSTICK_IRQ
#elif defined(RT_MICROBIT)
#define TICK_IRQ 9
#else
#define CMSDK_TIMER0(offset) RT_REGISTER(0x40000000 + (offset))
#define TICK_IRQ 8
#endif

const uint32_t port_clock_khz = CLOCK_KHZ;

void stack_top(void);
void fault_handler(void);
void PendSV_Handler(void);

__attribute__((section(".vectors"))) void (*const rt_vectors[FIRST_IRQ + 64])(void) = {
    stack_top,
    rt_reset,
    fault_handler,
    fault_handler,
    [14] = PendSV_Handler,
    [FIRST_IRQ + TICK_IRQ] = tick_handler,
    [FIRST_IRQ + RT_FIRST_LINE_IRQ] = line0_handler,
    line1_handler,
    line2_handler,
#ifndef BAREPROF_OFF
    [FIRST_IRQ + RT_PROFILER_IRQ] = bareprof_timer_handler,
#endif
};

uint32_t port_clock(void)
{
#ifdef RT_MICROBIT
    NRF_TIMER1(0x044) = 1; /* capture */
    return NRF_TIMER1(0x544);
#else
    return CLOCK;
#endif
}

void port_alarm(uint32_t counts)
{
#if TICK_IRQ == SYSTICK_IRQ
    SYSTICK(4) = counts / (CLOCK_KHZ / 8000) * (CPU_KHZ / 8000) + CPU_KHZ / 8000;
    SYSTICK(8) = 0;
    SYSTICK(0) = 7;
#elif defined(RT_MICROBIT)
    /* A compare value that the counter has passed would never match. */
    uint32_t deadline;
    do {
        deadline = port_clock() + counts;
        NRF_TIMER1(0x540) = deadline;
        NRF_TIMER1(0x140) = 0;
        counts *= 2;
    } while ((int32_t)(port_clock() - deadline) >= 0);
#else
    CMSDK_TIMER0(0xc) = 1;
    CMSDK_TIMER0(0x8) = UINT32_MAX;
    CMSDK_TIMER0(0x4) = counts;
    CMSDK_TIMER0(0x0) = 9;
#endif
}

static void start_clock(void)
{
#if defined(RT_MICROBIT)
    NRF_TIMER1(0x508) = 3; /* 32 bits wide, which only QEMU allows of this timer */
    NRF_TIMER1(0x510) = 0;
    NRF_TIMER1(0x540) = UINT32_MAX;
    NRF_TIMER1(0x304) = TICK_IRQ != SYSTICK_IRQ ? 1U << 16 : 0;
    NRF_TIMER1(0x000) = 1;
#elif defined(RT_MPS3_AN547)
    RT_REGISTER(0x58100000) = 1;
#endif
}

static void enable_irq(unsigned irq, uint32_t level)
{
    NVIC_PRIORITIES(irq) |= level << 6 << irq % 4 * 8;
    NVIC_ENABLE = 1U << irq;
}

void port_start(void)
{
#if __ARM_ARCH_ISA_THUMB == 2
    SCB_VTOR = (uint32_t)rt_vectors;
#endif
#ifdef __ARM_FP
    SCB_CPACR = 0xfU << 20;
#endif
    start_clock();
    for (unsigned line = 0; line < RT_LINES; line++) {
        enable_irq(RT_FIRST_LINE_IRQ + line, rt_plan.levels[line]);
    }
    SCB_SHPR3 = rt_plan.threading == RT_PREEMPTIVE ? 0xffU << 16 : 0;
#if TICK_IRQ == SYSTICK_IRQ
    SCB_SHPR3 |= (uint32_t)rt_plan.levels[RT_LINES] << 30;
#else
    enable_irq(TICK_IRQ, rt_plan.levels[RT_LINES]);
#endif
    if (rt_plan.threading == RT_PREEMPTIVE) {
        static uint32_t discarded[32]; /* the first switch saves main's registers here */
        __asm__ volatile("msr psp, %0" ::"r"(discarded + 32));
    }
    port_barrier();
}

void *port_new_fibre(uint32_t *top, void (*entry)(void))
{
    top[-1] = (uint32_t)entry;
    return top - 9;
}

void *port_new_task(uint32_t *top, void (*entry)(void))
{
    top[-1] = 1U << 24; /* xPSR, PC and LR of an exception frame */
    top[-2] = (uint32_t)entry & ~1U;
    top[-3] = 0;
    top[-9] = 0xfffffffd; /* EXC_RETURN, above r4 to r11 */
    return top - 17;
}

void port_reschedule(void)
{
    SCB_ICSR = PEND_SWITCH;
    port_barrier();
}
