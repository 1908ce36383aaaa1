/* The private timer of a Cortex-A9 or A5: interrupt 29. It cannot be moved without losing ticks, so
 * the time comes from the global timer, which has the same clock and is only read. A private timer
 * that the application has already enabled is left alone. */
#include "driver.h"

#if defined(BAREPROF_TIMER_A9_PRIVATE) && !defined(BAREPROF_OFF)

#include "a9_private.h"

#define CONTROL TIMER_REGISTER(0x8)
#define GLOBAL_CONTROL TIMER_REGISTER(-0x400u + 0x8)

#define ENABLE 1u
#define WITH_INTERRUPT 4u
#define PRESCALER_SHIFT 8
#define PRESCALER_MASK (0xffu << PRESCALER_SHIFT)

uint32_t bareprof_deadline;
static bool bareprof_owned;

void bareprof_timer_start(struct bareprof_timer *timer)
{
    if ((CONTROL & ENABLE) != 0) {
        timer->hz = 0;
        return;
    }
    GLOBAL_CONTROL |= ENABLE;
    uint32_t prescaler = GLOBAL_CONTROL & PRESCALER_MASK;
    timer->hz = (BAREPROF_TIMER_HZ) / ((prescaler >> PRESCALER_SHIFT) + 1);
    timer->longest = INT32_MAX;
    bareprof_owned = true;
    A9_LOAD = UINT32_MAX;
    CONTROL = prescaler | ENABLE | WITH_INTERRUPT;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    bareprof_deadline = A9_GLOBAL_TIME;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    return bareprof_timer_advance_inline(ticks);
}

void bareprof_timer_stop(void)
{
    if (bareprof_owned) {
        CONTROL = 0;
        A9_CLEAR_INTERRUPT = 1;
        bareprof_owned = false;
    }
}

#endif
