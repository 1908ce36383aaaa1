#include "../../runtime.h"

#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_OFF)

#define NVIC_SET_ENABLE ((volatile uint32_t *)0xe000e100)
#define NVIC_PRIORITY ((volatile uint32_t *)0xe000e400)

void bareprof_irq_enable(unsigned irq)
{
    /* ARMv6-M has no byte access here. */
    NVIC_PRIORITY[irq / 4] &= ~(0xffu << irq % 4 * 8);
    NVIC_SET_ENABLE[irq / 32] = 1u << irq % 32;
}

#endif
