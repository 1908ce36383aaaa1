/* The OS event timer of an i.MX RT500 or RT600. It counts in Gray code, and is only read, so the
 * application may take its time from it too. If nobody has given it a clock, it gets the CPU's. */
#include "cpu_clock.h"

#if defined(BAREPROF_TIMER_OSTIMER) && !defined(BAREPROF_OFF)

#include "../chips/bits.h"

#define COUNT_LOW TIMER_REGISTER(0x00)
#define COUNT_HIGH TIMER_REGISTER(0x04)
#define MATCH_LOW TIMER_REGISTER(0x10)
#define MATCH_HIGH TIMER_REGISTER(0x14)
#define CONTROL TIMER_REGISTER(0x1c)
#define SYSTEM_REGISTER(address) (*(volatile uint32_t *)((address) + BAREPROF_SECURE_ALIAS))
#define CLOCK_GATES SYSTEM_REGISTER(bareprof_bits.clock.address)
#define CLOCK_SOURCE SYSTEM_REGISTER(0x40021480u)
#define END_RESET SYSTEM_REGISTER(0x40020070u)

#define OUR_BIT (1u << bareprof_bits.clock.number)
#define CLEAR_FLAG 1u
#define INTERRUPT 2u
#define MATCH_IS_BUSY 4u
#define LOW_POWER_OSCILLATOR 0u
#define LOW_POWER_HZ 1000000u
#define CPU_CLOCK 2u
#define NO_CLOCK 7u

static uint32_t bareprof_control_bits; /* 0 while it is stopped */
static bool bareprof_has_clock;
static uint64_t bareprof_deadline;

BAREPROF_INLINE uint32_t bareprof_from_gray(uint32_t code)
{
    for (uint32_t shift = 1; shift < 32; shift *= 2) {
        code ^= code >> shift;
    }
    return code;
}

BAREPROF_INLINE uint64_t bareprof_read_time(void)
{
    uint32_t high;
    uint32_t low;
    do {
        high = COUNT_HIGH;
        low = COUNT_LOW;
    } while (high != COUNT_HIGH);
    high = bareprof_from_gray(high);
    return (uint64_t)high << 32 | bareprof_from_gray(low ^ high << 31);
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    if ((CLOCK_GATES & OUR_BIT) == 0 || CLOCK_SOURCE == NO_CLOCK) {
        CLOCK_SOURCE = CPU_CLOCK;
        bareprof_set_bit(bareprof_bits.clock);
    }
    END_RESET = OUR_BIT;

    /* The third source is a watch crystal, which is too slow. */
    uint32_t source = CLOCK_SOURCE;
    uint32_t cpu_hz = bareprof_clock_hz();
    timer->hz = source == CPU_CLOCK ? cpu_hz : source == LOW_POWER_OSCILLATOR ? LOW_POWER_HZ : 0;
    bareprof_has_clock = timer->hz != 0;
    if (bareprof_has_clock) {
        timer->longest = INT32_MAX;
        bareprof_deadline = bareprof_read_time();
        bareprof_control_bits = INTERRUPT;
        bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    }
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    if (!bareprof_has_clock) {
        return -1;
    }
    CONTROL = bareprof_control_bits | CLEAR_FLAG;
    if (ticks != 0) {
        bareprof_deadline += (uint64_t)(int32_t)ticks;
        uint64_t code = bareprof_deadline ^ bareprof_deadline >> 1;
        while ((CONTROL & MATCH_IS_BUSY) != 0) {
        }
        MATCH_LOW = (uint32_t)code;
        MATCH_HIGH = (uint32_t)(code >> 32);
    }
    return (int32_t)(bareprof_read_time() - bareprof_deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_has_clock) {
        bareprof_control_bits = 0;
        CONTROL = CLEAR_FLAG;
    }
}

#endif
