/* One channel of a 16-bit Timer Counter of a SAM3, SAM4S or SAM E70. It counts a 32nd of the master
 * clock. */
#include "cpu_clock.h"

#if defined(BAREPROF_TIMER_SAM) && !defined(BAREPROF_OFF)

#include "../chips/bits.h"

#define COMMAND TIMER_REGISTER(0x00)
#define MODE TIMER_REGISTER(0x04)
#define COUNTER TIMER_REGISTER(0x10)
#define COMPARE_C TIMER_REGISTER(0x1c)
#define STATUS TIMER_REGISTER(0x20) /* a read clears it */
#define ENABLE_INTERRUPT TIMER_REGISTER(0x24)
#define ENABLED_INTERRUPTS TIMER_REGISTER(0x2c)

#define START_FROM_ZERO 5u
#define STOP 2u
#define FREE_RUNNING_BY_32 0x8002u
#define ON_COMPARE_C (1u << 4)

static bool bareprof_owned;
static uint32_t bareprof_deadline;

/* Only the Cortex-M7 parts can run their master clock slower than the CPU. */
BAREPROF_INLINE uint32_t bareprof_master_divider(void)
{
#if defined(BAREPROF_CHIP_SAME70) && defined(BAREPROF_FOLLOWS_CPU_CLOCK)
    static const uint8_t bareprof_dividers[] = {1, 2, 4, 3};
    return bareprof_dividers[*(volatile uint32_t *)0x400e0630 >> 8 & 3]; /* MDIV in PMC_MCKR */
#else
    return 1;
#endif
}

/* The vector is ours, so a channel that interrupts on compare C is too. */
BAREPROF_INLINE bool bareprof_is_ours(void)
{
    return MODE == FREE_RUNNING_BY_32 && ENABLED_INTERRUPTS == ON_COMPARE_C;
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    bareprof_set_bit(bareprof_bits.clock);
    bareprof_owned = bareprof_is_ours() || (MODE | COUNTER) == 0;
    if (!bareprof_owned) {
        timer->hz = 0;
        return;
    }
    MODE = FREE_RUNNING_BY_32;
    ENABLE_INTERRUPT = ON_COMPARE_C;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = bareprof_clock_hz() / (32 * bareprof_master_divider());
    timer->longest = INT16_MAX;
    COMMAND = START_FROM_ZERO;
    bareprof_deadline = 0;
    /* The counter restarts only at its next tick. */
    while (COUNTER > 1000) {
    }
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    if (!bareprof_owned) {
        return -1;
    }
    (void)STATUS;
    COMPARE_C = bareprof_compare_value(bareprof_deadline += ticks, UINT16_MAX);
    return (int16_t)(COUNTER - bareprof_deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_is_ours()) {
        COMMAND = STOP;
        (void)STATUS;
    }
}

#endif
