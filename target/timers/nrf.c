/* Nordic's TIMER. BAREPROF_TIMER_HZ is its base clock, 16 MHz on most. It must be 32 bits wide,
 * unless a preset says that it is not. */
#include "driver.h"

#if defined(BAREPROF_TIMER_NRF) && !defined(BAREPROF_OFF)

#define TASKS_START TIMER_REGISTER(0x000)
#define TASKS_STOP TIMER_REGISTER(0x004)
#define TASKS_CLEAR TIMER_REGISTER(0x00c)
#define TASKS_CAPTURE_1 TIMER_REGISTER(0x044)
#define EVENTS_COMPARE_0 TIMER_REGISTER(0x140)
#define SHORTCUTS TIMER_REGISTER(0x200)
#define INTERRUPT_ENABLE TIMER_REGISTER(0x304)
#define MODE TIMER_REGISTER(0x504)
#define BIT_MODE TIMER_REGISTER(0x508)
#define PRESCALER TIMER_REGISTER(0x510)
#define DEADLINE TIMER_REGISTER(0x540)
#define CAPTURED TIMER_REGISTER(0x544)

#define ON_COMPARE_0 (1u << 16)

/* A 16-bit timer is slowed to 1 MHz, so that it can measure 30 ms of lateness. */
#ifdef BAREPROF_NRF_IS_NARROW
#define WIDTH 0u
#define DIVIDER_SHIFT 4u
#define TOP UINT16_MAX
typedef int16_t bareprof_span;
#else
#define WIDTH 3u
#define DIVIDER_SHIFT 0u
#define TOP UINT32_MAX
typedef int32_t bareprof_span;
#endif

/* The vector is ours, so a timer that interrupts on compare 0 is too. Whether another is running
 * cannot be read, but whoever uses one has set something in it. */
BAREPROF_INLINE bool bareprof_is_free(void)
{
    return INTERRUPT_ENABLE == ON_COMPARE_0 ||
           ((INTERRUPT_ENABLE | SHORTCUTS | MODE | BIT_MODE) == 0 && DEADLINE == CAPTURED);
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    if (!bareprof_is_free()) {
        timer->hz = 0;
        return;
    }
    BIT_MODE = WIDTH;
    PRESCALER = DIVIDER_SHIFT;
    DEADLINE = 0;
    INTERRUPT_ENABLE = ON_COMPARE_0;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = (BAREPROF_TIMER_HZ) >> DIVIDER_SHIFT;
    timer->longest = TOP / 2;
    TASKS_CLEAR = 1;
    TASKS_START = 1;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    uint32_t deadline = (DEADLINE + ticks) & TOP;
    DEADLINE = deadline;
    EVENTS_COMPARE_0 = 0; /* last, since QEMU raises it again on a write of the deadline */
    TASKS_CAPTURE_1 = 1;
    return (bareprof_span)(CAPTURED - deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_is_free()) {
        TASKS_STOP = 1;
        EVENTS_COMPARE_0 = 0;
    }
}

#endif
