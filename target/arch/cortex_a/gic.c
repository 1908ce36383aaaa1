#include "../../runtime.h"

#include "gic.h"

#if defined(BAREPROF_CORTEX_A) && !defined(BAREPROF_OFF)

#define GIC_SET_ENABLE ((volatile uint32_t *)(BAREPROF_GIC_BASE + 0x100))
#define GIC_PRIORITY ((volatile uint8_t *)(BAREPROF_GIC_BASE + 0x400))

/* The timer's bit among the pending interrupts. While it is 0, the entry leaves the timer alone. */
extern volatile uint32_t bareprof_irq_bit;

void bareprof_irq_enable(unsigned irq)
{
    bareprof_irq_bit = 1u << irq % 32;
    GIC_PRIORITY[irq] = 0;
    GIC_SET_ENABLE[irq / 32] = 1u << irq % 32;
}

#endif
