/* A system timer of Arm's Corstone SSE-300 and its successors. Start the system counter before
 * bareprof_start. */
#include "driver.h"

#if defined(BAREPROF_TIMER_SSE) && !defined(BAREPROF_OFF)

#define TIME_LOW TIMER_REGISTER(0x00)
#define DEADLINE_LOW TIMER_REGISTER(0x20)
#define DEADLINE_HIGH TIMER_REGISTER(0x24)
#define TIME_LEFT TIMER_REGISTER(0x28)
#define CONTROL TIMER_REGISTER(0x2c)
#define ENABLE 1u

void bareprof_timer_start(struct bareprof_timer *timer)
{
    TIME_LEFT = 0;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = BAREPROF_TIMER_HZ;
    timer->longest = INT32_MAX;
    CONTROL = ENABLE;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    uint64_t deadline = ((uint64_t)DEADLINE_HIGH << 32 | DEADLINE_LOW) + (uint64_t)(int32_t)ticks;
    DEADLINE_HIGH = (uint32_t)(deadline >> 32);
    DEADLINE_LOW = (uint32_t)deadline;
    return (int32_t)(TIME_LOW - (uint32_t)deadline);
}

void bareprof_timer_stop(void)
{
    CONTROL = 0;
}

#endif
