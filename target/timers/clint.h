/* The part of the CLINT's driver that runs on every sample. */
#ifndef BAREPROF_TIMERS_CLINT_H
#define BAREPROF_TIMERS_CLINT_H

#include "driver.h"

#if !defined(BAREPROF_TIMER_BASE) &&                                                               \
    !(defined(BAREPROF_TIMER_TIME) && defined(BAREPROF_TIMER_COMPARE))
#error "BAREPROF_TIMER_CLINT needs BAREPROF_TIMER_BASE, or BAREPROF_TIMER_TIME and _COMPARE"
#endif

/* Unless the build says otherwise, the registers lie as in SiFive's CLINT. */
#ifndef BAREPROF_TIMER_TIME
#define BAREPROF_TIMER_TIME ((uintptr_t)(BAREPROF_TIMER_BASE) + 0xbff8)
#endif
#define CLINT_TIME ((volatile uint32_t *)(uintptr_t)(BAREPROF_TIMER_TIME))
#define CLINT_TIME_LOW CLINT_TIME[0]

/* This hart's compare register, which holds the deadline. */
BAREPROF_INLINE volatile uint64_t *bareprof_compare(void)
{
#ifdef BAREPROF_TIMER_COMPARE
    return (volatile uint64_t *)(uintptr_t)(BAREPROF_TIMER_COMPARE);
#else
    uintptr_t hart;
    __asm__("csrr %0, mhartid" : "=r"(hart));
    return (volatile uint64_t *)((uintptr_t)(BAREPROF_TIMER_BASE) + 0x4000) + hart;
#endif
}

BAREPROF_INLINE int32_t bareprof_timer_read_inline(void)
{
    return (int32_t)(CLINT_TIME_LOW - *(volatile uint32_t *)bareprof_compare());
}

/* Interrupts are masked here, so it does no harm that RV32 writes one half at a time. */
BAREPROF_INLINE int32_t bareprof_timer_advance_inline(uint32_t ticks)
{
    uint64_t deadline = *bareprof_compare() += (uint64_t)(int32_t)ticks;
    return (int32_t)(CLINT_TIME_LOW - (uint32_t)deadline);
}

#endif
