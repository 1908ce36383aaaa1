/* A pair of Timer Counters of a SAM D21, joined to be 32 bits wide. They count generator 0, which
 * is the CPU's clock, and stand still under the debugger. */
#include "cpu_clock.h"

#if defined(BAREPROF_TIMER_SAMD) && !defined(BAREPROF_OFF)

#include "../chips/bits.h"

#define BYTE_AT(address) (*(volatile uint8_t *)(address))
#define HALFWORD_AT(address) (*(volatile uint16_t *)(address))
#define CONTROL HALFWORD_AT(BAREPROF_TIMER_BASE)
#define READ_REQUEST HALFWORD_AT(BAREPROF_TIMER_BASE + 0x02)
#define ENABLE_INTERRUPT BYTE_AT(BAREPROF_TIMER_BASE + 0x0d)
#define FLAGS BYTE_AT(BAREPROF_TIMER_BASE + 0x0e)
#define STATUS BYTE_AT(BAREPROF_TIMER_BASE + 0x0f)
#define COUNTER TIMER_REGISTER(0x10)
#define COMPARE TIMER_REGISTER(0x18)
#define PARTNER_CONTROL HALFWORD_AT(BAREPROF_TIMER_BASE + 0x400)
#define GENERIC_CLOCK HALFWORD_AT(0x40000c02u)

#define ENABLE 2u
#define AS_32_BITS 8u
#define OF_THE_COUNTER 0x8010u
#define ON_COMPARE_0 (1u << 4)
#define SYNCHRONIZING 0x80u
#define FROM_GENERATOR_0 0x4000u

/* Each pair has a generic clock of its own. Those are in the order of the bus clocks' bits. */
#define GENERIC_CLOCK_OF_TC4 28u
#define BUS_BIT_OF_TC4 12u

static bool bareprof_owned;
static uint32_t bareprof_deadline;

BAREPROF_INLINE void bareprof_synchronize(void)
{
    while ((STATUS & SYNCHRONIZING) != 0) {
    }
}

BAREPROF_INLINE uint32_t bareprof_read_counter(void)
{
    bareprof_synchronize();
    READ_REQUEST = OF_THE_COUNTER;
    bareprof_synchronize();
    return COUNTER;
}

/* The vector is ours, so a pair that interrupts on compare 0 was left by an earlier boot. */
BAREPROF_INLINE bool bareprof_claim_pair(void)
{
    struct bareprof_bit bus = bareprof_bits.clock;
    bareprof_set_bit(bus);
    bareprof_set_bit((struct bareprof_bit){bus.address, bus.number + 1});
    if ((CONTROL | PARTNER_CONTROL) == 0) {
        uint32_t clock = GENERIC_CLOCK_OF_TC4 + (bus.number - BUS_BIT_OF_TC4) / 2;
        GENERIC_CLOCK = (uint16_t)(FROM_GENERATOR_0 | clock);
        CONTROL = AS_32_BITS;
        ENABLE_INTERRUPT = ON_COMPARE_0;
    }
    return (CONTROL & ~ENABLE) == AS_32_BITS && ENABLE_INTERRUPT == ON_COMPARE_0;
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    bareprof_owned = bareprof_claim_pair();
    if (!bareprof_owned) {
        timer->hz = 0;
        return;
    }
    bareprof_synchronize();
    CONTROL = AS_32_BITS | ENABLE;
    timer->hz = bareprof_clock_hz();
    timer->longest = INT32_MAX;
    bareprof_deadline = bareprof_read_counter();
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    if (!bareprof_owned) {
        return -1;
    }
    FLAGS = ON_COMPARE_0;
    COMPARE = bareprof_deadline += ticks;
    return (int32_t)(bareprof_read_counter() - bareprof_deadline);
}

void bareprof_timer_stop(void)
{
    if (bareprof_owned) {
        CONTROL = AS_32_BITS;
        bareprof_synchronize();
        FLAGS = ON_COMPARE_0;
    }
}

#endif
