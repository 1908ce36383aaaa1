/* Nordic's TIMER, 32 bits wide: TIMER0 on an nRF51, any on later chips. BAREPROF_TIMER_HZ is its
 * base clock, 16 MHz on most. */
#include "driver.h"

#if defined(BAREPROF_TIMER_NRF) && !defined(BAREPROF_OFF)

#define TASKS_START TIMER_REGISTER(0x000)
#define TASKS_STOP TIMER_REGISTER(0x004)
#define TASKS_CLEAR TIMER_REGISTER(0x00c)
#define TASKS_CAPTURE_1 TIMER_REGISTER(0x044)
#define EVENTS_COMPARE_0 TIMER_REGISTER(0x140)
#define INTERRUPT_ENABLE TIMER_REGISTER(0x304)
#define MODE TIMER_REGISTER(0x504)
#define BIT_MODE TIMER_REGISTER(0x508)
#define PRESCALER TIMER_REGISTER(0x510)
#define DEADLINE TIMER_REGISTER(0x540)
#define CAPTURED TIMER_REGISTER(0x544)

#define WIDTH_32 3u
#define ON_COMPARE_0 (1u << 16)

void bareprof_timer_start(struct bareprof_timer *timer)
{
    MODE = 0;
    BIT_MODE = WIDTH_32;
    PRESCALER = 0;
    DEADLINE = 0;
    INTERRUPT_ENABLE = ON_COMPARE_0;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = BAREPROF_TIMER_HZ;
    timer->longest = INT32_MAX;
    TASKS_CLEAR = 1;
    TASKS_START = 1;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    uint32_t deadline = DEADLINE + ticks;
    DEADLINE = deadline;
    EVENTS_COMPARE_0 = 0; /* last, since QEMU raises it again on a write of the deadline */
    TASKS_CAPTURE_1 = 1;
    return (int32_t)(CAPTURED - deadline);
}

void bareprof_timer_stop(void)
{
    TASKS_STOP = 1;
    EVENTS_COMPARE_0 = 0;
}

#endif
