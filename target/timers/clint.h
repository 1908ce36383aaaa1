/* The part of the CLINT's driver that runs on every sample. */
#ifndef BAREPROF_TIMERS_CLINT_H
#define BAREPROF_TIMERS_CLINT_H

#include "driver.h"

#define CLINT_TIME_LOW TIMER_REGISTER(0xbff8)

/* This hart's compare register, which holds the deadline. */
BAREPROF_INLINE volatile uint64_t *bareprof_compare(void)
{
    uintptr_t hart;
    __asm__("csrr %0, mhartid" : "=r"(hart));
    return (volatile uint64_t *)((uintptr_t)(BAREPROF_TIMER_BASE) + 0x4000) + hart;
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
