/* The virtual timer of Arm's generic timer, in a Cortex-A7, A15 or later: interrupt 27 on most
 * chips. One that the application has already enabled is left alone. */
#include "driver.h"

#if defined(BAREPROF_TIMER_ARM_GENERIC) && !defined(BAREPROF_OFF)

#define ENABLE 1u

static bool bareprof_owned;

BAREPROF_INLINE uint64_t bareprof_now(void)
{
    uint64_t now;
    __asm__ volatile("isb\n mrrc p15, 1, %Q0, %R0, c14" : "=r"(now));
    return now;
}

BAREPROF_INLINE void bareprof_set_deadline(uint64_t deadline)
{
    __asm__ volatile("mcrr p15, 3, %Q0, %R0, c14" : : "r"(deadline));
}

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
    uint64_t deadline;
    __asm__ volatile("mrrc p15, 3, %Q0, %R0, c14" : "=r"(deadline));
    deadline += (uint64_t)(int32_t)ticks;
    bareprof_set_deadline(deadline);
    return (int32_t)(bareprof_now() - deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_owned) {
        bareprof_set_control(0);
        bareprof_owned = false;
    }
}

#endif
