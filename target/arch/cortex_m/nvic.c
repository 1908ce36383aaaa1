#include "nvic.h"

#include "../interrupts.h"

#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_OFF)

#define NVIC_SET_ENABLE ((volatile uint32_t *)0xe000e100)
#define NVIC_SET_PENDING ((volatile uint32_t *)0xe000e200)
#define NVIC_PRIORITY ((volatile uint32_t *)0xe000e400)

#define FIRST_IRQ 16u

#ifdef BAREPROF_TIMING
static uint32_t bareprof_timer_exception; /* 0 for SysTick, which has no flag to clear */

int32_t bareprof_timer_peek(void)
{
    /* The driver clears the timer's flag, perhaps before the NVIC has seen it. */
    int32_t past = bareprof_timer_advance(0);
    uint32_t exception = bareprof_timer_exception;
    if (BAREPROF_SELDOM(past >= 0) && exception != 0 && exception != bareprof_running_handler()) {
        NVIC_SET_PENDING[(exception - FIRST_IRQ) / 32] = 1u << (exception - FIRST_IRQ) % 32;
    }
    return past;
}
#endif

void bareprof_irq_enable(unsigned irq)
{
#ifdef BAREPROF_TIMING
    bareprof_timer_exception = FIRST_IRQ + irq;
#endif
#if __ARM_ARCH_ISA_THUMB >= 2
    ((volatile uint8_t *)NVIC_PRIORITY)[irq] = 0;
#else
    NVIC_PRIORITY[irq / 4] &= ~(0xffu << irq % 4 * 8); /* no byte access on the small cores */
#endif
    NVIC_SET_ENABLE[irq / 32] = 1u << irq % 32;
}

#endif
