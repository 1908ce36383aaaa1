#include "../../runtime.h"

#include "../../rivals.h"
#include "../sampling.h"
#include "gic.h"

#if defined(BAREPROF_CORTEX_A) && !defined(BAREPROF_OFF)

#define GIC_TYPE (*(volatile uint32_t *)(BAREPROF_GIC_BASE + 0x4))
#define GIC_SET_ENABLE ((volatile uint32_t *)(BAREPROF_GIC_BASE + 0x100))
#define GIC_PRIORITY ((volatile uint8_t *)(BAREPROF_GIC_BASE + 0x400))

#define SOFTWARE_INTERRUPTS 0xffffu /* always read as enabled */

/* The timer's bit among the pending interrupts. While it is 0, the entry leaves the timer alone. */
extern volatile uint32_t bareprof_irq_bit;

void bareprof_irq_enable(unsigned irq)
{
    bareprof_irq_bit = 1u << irq % 32;
    GIC_PRIORITY[irq] = 0xff;
    uint32_t lowest = GIC_PRIORITY[irq];
    uint32_t priority = BAREPROF_TIMER_PRIORITY * (lowest & (0 - lowest));
    GIC_PRIORITY[irq] = (uint8_t)(priority < lowest ? priority : lowest);
    GIC_SET_ENABLE[irq / 32] = 1u << irq % 32;
}

void bareprof_forget_timer_interrupt(void)
{
    *(volatile uint32_t *)GIC_CLEAR_PENDING = 1u << BAREPROF_TIMER_IRQ % 32;
}

/* A dispatcher may or may not let the timer in, so every other interrupt that is on is a rival. */
BAREPROF_COLD void bareprof_note_rivals(void)
{
    for (uint32_t word = 0; word <= GIC_TYPE % 32; word++) {
        uint32_t enabled = GIC_SET_ENABLE[word] & (word == 0 ? ~SOFTWARE_INTERRUPTS : UINT32_MAX);
        for (uint32_t irq = 32 * word; enabled != 0; irq++, enabled >>= 1) {
            if ((enabled & 1) != 0 && irq != BAREPROF_TIMER_IRQ) {
                bareprof_add_rival(irq + 1);
            }
        }
    }
}

#endif
