/* An STM32 general-purpose timer, 16 or 32 bits wide, on compare channel 1. Turn its bus clock on
 * before bareprof_start. BAREPROF_TIMER_HZ is the clock before the prescaler. */
#include "driver.h"

#if defined(BAREPROF_TIMER_STM32) && !defined(BAREPROF_OFF)

#define CONTROL TIMER_REGISTER(0x00)
#define INTERRUPT_ENABLE TIMER_REGISTER(0x0c)
#define STATUS TIMER_REGISTER(0x10)
#define GENERATE_EVENT TIMER_REGISTER(0x14)
#define COUNTER TIMER_REGISTER(0x24)
#define PRESCALER TIMER_REGISTER(0x28)
#define AUTO_RELOAD TIMER_REGISTER(0x2c)
#define DEADLINE TIMER_REGISTER(0x34)

#define ON_UPDATE 1u
#define ON_COMPARE_1 2u

/* A 16-bit timer is slowed to about this, so that it can measure 30 ms of lateness. */
#define NARROW_HZ 1000000u

/* QEMU's model has no compare channels. Its counter runs freely from power-on, and a write to
 * AUTO_RELOAD raises the update interrupt that many ticks later. A board that also runs there
 * defines this as an expression that is true under QEMU. */
#ifdef BAREPROF_TIMER_STM32_QEMU
static bool bareprof_emulated;
#else
#define bareprof_emulated false
#endif

static uint32_t bareprof_unused_bits;

void bareprof_timer_start(struct bareprof_timer *timer)
{
    uint32_t hz = BAREPROF_TIMER_HZ;
    AUTO_RELOAD = UINT32_MAX;
    bareprof_unused_bits = AUTO_RELOAD > UINT16_MAX ? 0 : 16;
    uint32_t divider = bareprof_unused_bits == 0 ? 1 : (hz - 1) / NARROW_HZ + 1;
#ifdef BAREPROF_TIMER_STM32_QEMU
    bareprof_emulated = BAREPROF_TIMER_STM32_QEMU;
#endif
    if (!bareprof_emulated) {
        PRESCALER = divider - 1;
        GENERATE_EVENT = 1; /* loads the prescaler and zeroes the counter */
    }
    DEADLINE = COUNTER;
    INTERRUPT_ENABLE = bareprof_emulated ? ON_UPDATE : ON_COMPARE_1;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = hz / divider;
    timer->longest = INT32_MAX >> bareprof_unused_bits;
    CONTROL = 1;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    STATUS = 0;
    uint32_t deadline = DEADLINE + ticks;
    DEADLINE = deadline;
    int32_t past = (int32_t)((COUNTER - deadline) << bareprof_unused_bits) >> bareprof_unused_bits;
    if (bareprof_emulated && past < 0) {
        AUTO_RELOAD = 0 - (uint32_t)past;
    }
    return past;
}

void bareprof_timer_stop(void)
{
    CONTROL = 0;
    STATUS = 0;
}

#endif
