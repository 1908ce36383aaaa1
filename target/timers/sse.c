/* A system timer of Arm's Corstone SSE-300 and its successors. Start the system counter before
 * bareprof_start. */
#include "driver.h"

#if defined(BAREPROF_TIMER_SSE) && !defined(BAREPROF_OFF)

#define TIME_LOW TIMER_REGISTER(0x00)
#define TIME_HIGH TIMER_REGISTER(0x04)
#define COMPARE_LOW TIMER_REGISTER(0x20)
#define COMPARE_HIGH TIMER_REGISTER(0x24)
#define CONTROL TIMER_REGISTER(0x2c)
#define ENABLE 1u

/* QEMU hangs on a compare value that falls between two nanoseconds. At 32 MHz, every fourth is a
 * whole one. */
#define COMPARE_STEP 4u

static uint64_t bareprof_deadline;

void bareprof_timer_start(struct bareprof_timer *timer)
{
    uint32_t high;
    do {
        high = TIME_HIGH;
        bareprof_deadline = (uint64_t)high << 32 | TIME_LOW;
    } while (TIME_HIGH != high);
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = BAREPROF_TIMER_HZ;
    timer->longest = INT32_MAX;
    CONTROL = ENABLE;
}

/* The result counts from where the last compare value really was, so that no event looks late. */
int32_t bareprof_timer_advance(uint32_t ticks)
{
    uint32_t put_off = (0 - (uint32_t)bareprof_deadline) % COMPARE_STEP;
    uint64_t deadline = bareprof_deadline += (uint64_t)(int32_t)ticks;
    uint64_t compare = deadline + COMPARE_STEP - 1;
    COMPARE_HIGH = (uint32_t)(compare >> 32);
    COMPARE_LOW = (uint32_t)compare & ~(COMPARE_STEP - 1);
    return (int32_t)(TIME_LOW - (uint32_t)deadline - put_off);
}

void bareprof_timer_stop(void)
{
    CONTROL = 0;
}

#endif
