/* A general-purpose timer of an i.MX RT10xx. It counts an eighth of the 24 MHz crystal, which no
 * change of the other clocks affects, and stands still under the debugger. */
#include "driver.h"

#if defined(BAREPROF_TIMER_GPT) && !defined(BAREPROF_OFF)

#include "../chips/bits.h"

#define CONTROL TIMER_REGISTER(0x00)
#define PRESCALER TIMER_REGISTER(0x04)
#define STATUS TIMER_REGISTER(0x08)
#define INTERRUPT_ENABLE TIMER_REGISTER(0x0c)
#define DEADLINE TIMER_REGISTER(0x10)
#define COUNTER TIMER_REGISTER(0x24)

#define ENABLE 1u
#define ALSO_ASLEEP (1u << 3)
#define ON_THE_CRYSTAL (5u << 6 | 1u << 10)
#define FREE_RUNNING (1u << 9)
#define CRYSTAL_BY_8 (7u << 12)
#define ON_COMPARE_1 1u
#define BOTH_CLOCK_GATES 0xfu /* two bits for the bus's clock, and two for the counter's */

static bool bareprof_owned;

/* The vector is ours, so a timer that interrupts on compare 1 is too. */
BAREPROF_INLINE bool bareprof_is_ours(void)
{
    return INTERRUPT_ENABLE == ON_COMPARE_1;
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    *(volatile uint32_t *)bareprof_bits.clock.address |= BOTH_CLOCK_GATES
                                                         << bareprof_bits.clock.number;
    bareprof_owned = bareprof_is_ours() || CONTROL == 0;
    if (!bareprof_owned) {
        timer->hz = 0;
        return;
    }
    CONTROL = 0; /* the clock may be chosen only while it is stopped */
    PRESCALER = CRYSTAL_BY_8;
    CONTROL = ON_THE_CRYSTAL | FREE_RUNNING | ALSO_ASLEEP;
    INTERRUPT_ENABLE = ON_COMPARE_1;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    timer->hz = 3000000;
    timer->longest = INT32_MAX;
    CONTROL = ON_THE_CRYSTAL | FREE_RUNNING | ALSO_ASLEEP | ENABLE;
    DEADLINE = COUNTER;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    if (!bareprof_owned) {
        return -1;
    }
    STATUS = ON_COMPARE_1;
    uint32_t deadline = DEADLINE + ticks;
    DEADLINE = deadline;
    return (int32_t)(COUNTER - deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_is_ours()) {
        CONTROL = 0;
        STATUS = ON_COMPARE_1;
    }
}

#endif
