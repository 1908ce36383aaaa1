/* RISC-V's machine timer, in a CLINT at BAREPROF_TIMER_BASE. One that the application has already
 * enabled is left alone. */
#include "driver.h"

#if defined(BAREPROF_TIMER_CLINT) && !defined(BAREPROF_OFF)

#include "clint.h"

#define TIME_HIGH TIMER_REGISTER(0xbffc)
#define FIRST_COMPARE ((volatile uint64_t *)((uintptr_t)(BAREPROF_TIMER_BASE) + 0x4000))
#define MIE_TIMER 0x80u

volatile uint64_t *bareprof_compare;

void bareprof_timer_start(struct bareprof_timer *timer)
{
    uintptr_t enabled, hart;
    __asm__ volatile("csrrs %0, mie, %1" : "=r"(enabled) : "r"(MIE_TIMER));
    if ((enabled & MIE_TIMER) != 0) {
        timer->hz = 0;
        return;
    }
    __asm__ volatile("csrr %0, mhartid" : "=r"(hart));
    bareprof_compare = FIRST_COMPARE + hart;
    uint32_t high;
    do {
        high = TIME_HIGH;
        *bareprof_compare = (uint64_t)high << 32 | CLINT_TIME_LOW;
    } while (TIME_HIGH != high);
    timer->hz = BAREPROF_TIMER_HZ;
    timer->longest = INT32_MAX;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    return bareprof_timer_advance_inline(ticks);
}

void bareprof_timer_stop(void)
{
    if (bareprof_compare) {
        __asm__ volatile("csrc mie, %0" : : "r"(MIE_TIMER));
        bareprof_compare = NULL;
    }
}

#endif
