/* One alarm of the microsecond timer of an RP2040 or RP2350. The count is only read, so the other
 * alarms stay the application's. */
#include "driver.h"

#if defined(BAREPROF_TIMER_RP) && !defined(BAREPROF_OFF)

#include "../arch/sampling.h"
#include "../chips/bits.h"

/* The second core takes the alarm below the first's. */
#define ALARM_NUMBER ((BAREPROF_TIMER_IRQ - bareprof_core()) % 4u)
#define ALARM_IRQ (BAREPROF_TIMER_IRQ / 4u * 4u + ALARM_NUMBER)
#define FIRST_IRQ_VECTOR 16u
#define RAM_START 0x20000000u
#define OUR_BIT (1u << ALARM_NUMBER)

/* A write to these aliases of a register sets or clears bits, and leaves the others alone. */
#define SET_ALIAS 0x2000u
#define CLEAR_ALIAS 0x3000u

#ifdef BAREPROF_CHIP_RP2350
#define INTERRUPTS 0x3cu
#else
#define INTERRUPTS 0x34u
#endif
#define ALARM TIMER_REGISTER(0x10 + 4 * ALARM_NUMBER)
#define ARMED TIMER_REGISTER(0x20)
#define TIME TIMER_REGISTER(0x28)
#define CLEAR_INTERRUPT TIMER_REGISTER(INTERRUPTS)
#define ENABLED_INTERRUPTS TIMER_REGISTER(INTERRUPTS + 4)
#define ENABLE_INTERRUPT TIMER_REGISTER(INTERRUPTS + 4 + SET_ALIAS)
#define DISABLE_INTERRUPT TIMER_REGISTER(INTERRUPTS + 4 + CLEAR_ALIAS)
#define RESET_DONE 8u /* from the register of resets */

/* The Pico SDK's list of alarms in use, if the firmware has one. */
extern bool hardware_alarm_is_claimed(unsigned alarm) __attribute__((weak));
extern void hardware_alarm_claim(unsigned alarm) __attribute__((weak));

static bool BAREPROF_PER_CORE(bareprof_owned);
static uint32_t BAREPROF_PER_CORE(bareprof_deadline);

BAREPROF_INLINE void bareprof_end_reset(struct bareprof_bit reset)
{
    *(volatile uint32_t *)(reset.address + CLEAR_ALIAS) = 1u << reset.number;
    while ((*(volatile uint32_t *)(reset.address + RESET_DONE) >> reset.number & 1) == 0) {
    }
}

/* Only the first core's vector is named in the link, so that the second alarm stays the
 * application's until it is needed. The SDK keeps its vectors in RAM. */
BAREPROF_INLINE bool bareprof_take_vector(void)
{
    if (bareprof_core() == 0) {
        return true;
    }
    uintptr_t table = bareprof_vector_table();
    bareprof_handler_fn *volatile *vector =
        (bareprof_handler_fn **)table + FIRST_IRQ_VECTOR + ALARM_IRQ;
    if (table >= RAM_START) {
        *vector = bareprof_timer_handler;
    }
    return *vector == bareprof_timer_handler;
}

BAREPROF_INLINE bool bareprof_claim_alarm(void)
{
    bareprof_end_reset(bareprof_bits.clock);
    if (((ARMED | ENABLED_INTERRUPTS) & OUR_BIT) != 0) {
        return false;
    }
    if (hardware_alarm_claim && hardware_alarm_is_claimed) {
        if (hardware_alarm_is_claimed(ALARM_NUMBER)) {
            return false;
        }
        hardware_alarm_claim(ALARM_NUMBER);
    }
    return bareprof_take_vector();
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    bareprof_owned = bareprof_owned || bareprof_claim_alarm();
    if (!bareprof_owned) {
        timer->hz = 0;
        return;
    }
    bareprof_deadline = TIME;
    ENABLE_INTERRUPT = OUR_BIT;
    bareprof_irq_enable(ALARM_IRQ);
    timer->hz = 1000000;
    timer->longest = INT32_MAX;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    CLEAR_INTERRUPT = OUR_BIT;
    ALARM = bareprof_deadline += ticks;
    return (int32_t)(TIME - bareprof_deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_owned) {
        DISABLE_INTERRUPT = OUR_BIT;
        ARMED = OUR_BIT;
        CLEAR_INTERRUPT = OUR_BIT;
    }
}

#endif
