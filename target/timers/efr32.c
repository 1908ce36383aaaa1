/* A TIMER of Silicon Labs' Series 2, used as 16 bits wide. It counts a 32nd of EM01GRPACLK, which
 * may come from another oscillator than the CPU's clock, and stands still under the debugger. */
#include "cpu_clock.h"

#if defined(BAREPROF_TIMER_EFR32) && !defined(BAREPROF_OFF)

#include "../chips/bits.h"

#define CONFIGURATION TIMER_REGISTER(0x04)
#define COMMAND TIMER_REGISTER(0x0c)
#define INTERRUPT_ENABLE TIMER_REGISTER(0x18)
#define COUNTER TIMER_REGISTER(0x24)
#define ENABLE TIMER_REGISTER(0x30)
#define CHANNEL_CONFIGURATION TIMER_REGISTER(0x60)
#define COMPARE TIMER_REGISTER(0x68)
#define CLEAR_FLAGS TIMER_REGISTER(0x2014)

#define DIVIDER 32u
#define UP_AND_DIVIDED ((DIVIDER - 1) << 18)
#define OUTPUT_COMPARE 2u
#define START 1u
#define STOP 2u
#define ON_COMPARE_0 (1u << 4)

/* To touch a timer that has no clock, or is not enabled, is a bus fault. */
static bool bareprof_owned;
static uint32_t bareprof_deadline;

/* The vector is ours, so a timer that interrupts on compare 0 was left by an earlier boot. */
BAREPROF_INLINE bool bareprof_claim_timer(void)
{
    bareprof_set_bit(bareprof_bits.clock);
    if ((ENABLE | CONFIGURATION) == 0) {
        CONFIGURATION = UP_AND_DIVIDED; /* these two only while it is disabled */
        CHANNEL_CONFIGURATION = OUTPUT_COMPARE;
        ENABLE = 1;
        INTERRUPT_ENABLE = ON_COMPARE_0;
    }
    return CONFIGURATION == UP_AND_DIVIDED && INTERRUPT_ENABLE == ON_COMPARE_0;
}

BAREPROF_INLINE uint32_t bareprof_count_hz(void)
{
#ifdef BAREPROF_FOLLOWS_CPU_CLOCK
    static uint32_t bareprof_measured_hz;
    if (bareprof_measured_hz == 0 || bareprof_cpu_clock_changed()) {
        bareprof_measured_hz = bareprof_measure_any_hz(&COUNTER);
    }
    return bareprof_measured_hz;
#else
    return (BAREPROF_TIMER_HZ) / DIVIDER;
#endif
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    bareprof_owned = bareprof_claim_timer();
    if (!bareprof_owned) {
        timer->hz = 0;
        return;
    }
    COMMAND = START;
    timer->hz = bareprof_count_hz();
    timer->longest = INT16_MAX;
    bareprof_deadline = COUNTER;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    if (!bareprof_owned) {
        return -1;
    }
    CLEAR_FLAGS = ON_COMPARE_0;
    COMPARE = bareprof_compare_value(bareprof_deadline += ticks, UINT16_MAX);
    return (int16_t)(COUNTER - bareprof_deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_owned) {
        COMMAND = STOP;
        CLEAR_FLAGS = ON_COMPARE_0;
    }
}

#endif
