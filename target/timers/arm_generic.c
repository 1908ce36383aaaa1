/* The virtual timer of Arm's generic timer, in a Cortex-A7, A15 or later: interrupt 27 on most
 * chips. One that the application has already enabled is left alone. */
#include "driver.h"

#if defined(BAREPROF_TIMER_ARM_GENERIC) && !defined(BAREPROF_OFF)

#include "arm_generic.h"

#define ENABLE 1u

static bool bareprof_owned;

BAREPROF_INLINE void bareprof_set_control(uint32_t control)
{
    __asm__ volatile("mcr p15, 0, %0, c14, c3, 1\n isb" : : "r"(control));
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    uint32_t control;
    __asm__ volatile("mrc p15, 0, %0, c14, c3, 1" : "=r"(control));
    if ((control & ENABLE) != 0) {
        timer->hz = 0;
        return;
    }
#ifdef BAREPROF_TIMER_HZ
    timer->hz = BAREPROF_TIMER_HZ;
#else
    __asm__ volatile("mrc p15, 0, %0, c14, c0, 0" : "=r"(timer->hz));
#endif
    timer->longest = INT32_MAX;
    bareprof_owned = true;
    bareprof_set_deadline(bareprof_now());
    bareprof_set_control(ENABLE);
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    return bareprof_timer_advance_inline(ticks);
}

void bareprof_timer_stop(void)
{
    if (bareprof_owned) {
        bareprof_set_control(0);
        bareprof_owned = false;
    }
}

#endif
