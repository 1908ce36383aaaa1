/* RISC-V's machine timer. One that the application has already enabled is left alone. */
#include "driver.h"

#if defined(BAREPROF_TIMER_CLINT) && !defined(BAREPROF_OFF)

#include "clint.h"

#define TIME_HIGH CLINT_TIME[1]
#define MIE_TIMER 0x80u

static bool BAREPROF_PER_CORE(bareprof_owned);

void bareprof_timer_start(struct bareprof_timer *timer)
{
    uintptr_t enabled;
    __asm__ volatile("csrrs %0, mie, %1" : "=r"(enabled) : "r"(MIE_TIMER));
    if ((enabled & MIE_TIMER) != 0) {
        timer->hz = 0;
        return;
    }
    bareprof_owned = true;
    uint32_t high;
    do {
        high = TIME_HIGH;
        *bareprof_compare() = (uint64_t)high << 32 | CLINT_TIME_LOW;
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
    if (bareprof_owned) {
        __asm__ volatile("csrc mie, %0" : : "r"(MIE_TIMER));
        bareprof_owned = false;
    }
}

#endif
