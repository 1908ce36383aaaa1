#include "../../runtime.h"

#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_OFF)

#define NVIC_SET_ENABLE ((volatile uint32_t *)0xe000e100)
#define NVIC_PRIORITY ((volatile uint32_t *)0xe000e400)

void bareprof_irq_enable(unsigned irq)
{
#if __ARM_ARCH_ISA_THUMB >= 2
    ((volatile uint8_t *)NVIC_PRIORITY)[irq] = 0;
#else
    NVIC_PRIORITY[irq / 4] &= ~(0xffu << irq % 4 * 8); /* no byte access on the small cores */
#endif
    NVIC_SET_ENABLE[irq / 32] = 1u << irq % 32;
}

#endif
