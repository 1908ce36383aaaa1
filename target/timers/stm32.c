/* An STM32 general-purpose timer, 16 or 32 bits wide, on compare channel 1. A preset turns its bus
 * clock on; without one, do that before bareprof_start. BAREPROF_TIMER_HZ, if there is one, is the
 * clock before the prescaler. */
#include "cpu_clock.h"

#if defined(BAREPROF_TIMER_STM32) && !defined(BAREPROF_OFF)

#include "../chips/bits.h"
#include "../hooks/counter.h"

#define CONTROL TIMER_REGISTER(0x00)
#define INTERRUPT_ENABLE TIMER_REGISTER(0x0c)
#define STATUS TIMER_REGISTER(0x10)
#define GENERATE_EVENT TIMER_REGISTER(0x14)
#define CHANNEL_ENABLE TIMER_REGISTER(0x20)
#define COUNTER TIMER_REGISTER(0x24)
#define PRESCALER TIMER_REGISTER(0x28)
#define AUTO_RELOAD TIMER_REGISTER(0x2c)
#define COMPARE TIMER_REGISTER(0x34)

#define ENABLE 1u
#define ON_UPDATE 1u
#define ON_COMPARE_1 2u

/* A 16-bit timer is slowed to about this, so that it can measure 30 ms of lateness. */
#define NARROW_HZ 1000000u

#include "stm32_qemu.h"

static struct {
    bool owned;
    uint32_t deadline;
    uint32_t top; /* the highest count */
    uint32_t prescaler;
    uint32_t hz;
} bareprof_tim;

/* The vector is ours, so a timer that interrupts on compare 1 alone was left by an earlier boot. */
BAREPROF_INLINE bool bareprof_is_free(void)
{
    uint32_t top = AUTO_RELOAD;
    bool plain = CHANNEL_ENABLE == 0 && (top == 0 || (uint16_t)top == UINT16_MAX);
    return plain &&
           (INTERRUPT_ENABLE == ON_COMPARE_1 || (CONTROL | INTERRUPT_ENABLE | PRESCALER) == 0);
}

BAREPROF_INLINE bool bareprof_has_other_settings(void)
{
    return AUTO_RELOAD != bareprof_tim.top || PRESCALER != bareprof_tim.prescaler;
}

#if defined(BAREPROF_HOOKED) && !defined(BAREPROF_COUNTER_ADDRESS)
bool bareprof_timer_is_taken(void)
{
    return !bareprof_under_qemu && bareprof_has_other_settings();
}
#endif

/* The application may set the timer up later, over our settings. It is then the application's. */
BAREPROF_INLINE bool bareprof_still_owned(void)
{
    if (bareprof_tim.owned && bareprof_has_other_settings()) {
        INTERRUPT_ENABLE &= ~ON_COMPARE_1;
        bareprof_tim.owned = false;
        bareprof_control.timer.longest = 0; /* tells the host why the samples end */
    }
    return bareprof_tim.owned;
}

BAREPROF_INLINE void bareprof_set_divider(uint32_t divider)
{
    PRESCALER = bareprof_tim.prescaler = divider - 1;
    GENERATE_EVENT = 1; /* loads the prescaler and zeroes the counter */
}

BAREPROF_INLINE uint32_t bareprof_input_hz(void)
{
#ifdef BAREPROF_FOLLOWS_CPU_CLOCK
    if (bareprof_tim.hz == 0 || bareprof_cpu_clock_changed()) {
        bareprof_set_divider(1);
        CONTROL = ENABLE;
        bareprof_tim.hz = bareprof_measure_hz(&COUNTER);
    }
    return bareprof_tim.hz;
#else
    return BAREPROF_TIMER_HZ;
#endif
}

BAREPROF_INLINE void bareprof_chip_start(struct bareprof_timer *timer)
{
    AUTO_RELOAD = UINT32_MAX;
    bareprof_tim.top = AUTO_RELOAD;
    uint32_t hz = bareprof_input_hz();
    uint32_t divider = bareprof_tim.top > UINT16_MAX || hz == 0 ? 1 : (hz - 1) / NARROW_HZ + 1;
    bareprof_set_divider(divider);
    INTERRUPT_ENABLE = ON_COMPARE_1;
    timer->hz = hz / divider;
    timer->longest = bareprof_tim.top / 2;
}

void bareprof_timer_start(struct bareprof_timer *timer)
{
    bareprof_set_bit(bareprof_bits.clock);
    if (!bareprof_under_qemu && !bareprof_still_owned() && !bareprof_is_free()) {
        timer->hz = 0;
        return;
    }
    CONTROL = 0;
    if (!bareprof_qemu_start(timer)) {
        bareprof_chip_start(timer);
        bareprof_tim.owned = true;
    }
    bareprof_set_bit(bareprof_bits.freeze_clock);
    bareprof_set_bit(bareprof_bits.freeze);
    bareprof_tim.deadline = COUNTER;
    bareprof_irq_enable(BAREPROF_TIMER_IRQ);
    CONTROL = timer->hz != 0 ? ENABLE : 0;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    uint32_t deadline = bareprof_tim.deadline += ticks;
    if (BAREPROF_SELDOM(!bareprof_still_owned())) {
        return bareprof_under_qemu ? bareprof_qemu_advance(deadline) : -1;
    }
    STATUS = 0;
    COMPARE = bareprof_compare_value(deadline, bareprof_tim.top);
    uint32_t past = COUNTER - deadline;
    return bareprof_tim.top > UINT16_MAX ? (int32_t)past : (int16_t)past;
}

/* A restart by a jump finds the timer running, and no longer knows that it is ours. */
void bareprof_timer_stop(void)
{
    if (bareprof_still_owned() || bareprof_under_qemu || bareprof_is_free()) {
        CONTROL = 0;
        STATUS = 0;
    }
}

#endif
