/* Arm's CMSDK APB timer. It counts down and wraps at 2^32, so its value is the time left. */
#include "driver.h"

#if defined(BAREPROF_TIMER_CMSDK) && !defined(BAREPROF_OFF)

#include "cmsdk.h"

#define CONTROL TIMER_REGISTER(0x0)
#define RELOAD TIMER_REGISTER(0x8)
#define ENABLE_WITH_INTERRUPT 9u

void bareprof_timer_start(struct bareprof_timer *timer)
{
    RELOAD = UINT32_MAX;
    CONTROL = ENABLE_WITH_INTERRUPT;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = BAREPROF_TIMER_HZ;
    timer->longest = INT32_MAX;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    return bareprof_timer_advance_inline(ticks);
}

void bareprof_timer_stop(void)
{
    CONTROL = 0;
    CMSDK_CLEAR_INTERRUPT = 1;
}

#endif
