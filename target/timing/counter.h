/* The counter that times calls: it counts up and wraps at 2^32, at any steady rate. It may jump
 * between bareprof_timing_suspend and bareprof_timing_resume. */
#ifndef BAREPROF_TIMING_COUNTER_H
#define BAREPROF_TIMING_COUNTER_H

#include "../arch/cortex_m/nvic.h"
#include "../timers/driver.h"

#if defined(BAREPROF_TIMER_STM32) && !defined(BAREPROF_COUNTER_ADDRESS)
#define BAREPROF_COUNTER_ADDRESS ((uintptr_t)(BAREPROF_TIMER_BASE) + 0x24)
#if __ARM_ARCH_ISA_THUMB < 2
#define BAREPROF_COUNTER_MASK TIMER_REGISTER(0x2c)
#endif
#endif

/* A Cortex-M that has no other counter reads the sampling timer: by its register, or else through
 * its driver. */
#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_COUNTER_ADDRESS)
#if __ARM_ARCH_ISA_THUMB < 2 && defined(BAREPROF_TIMER_NRF)
#define BAREPROF_COUNTER_NRF 1
#else
#define BAREPROF_COUNTER_MAY_BE_DRIVER 1
#endif
#endif

#ifdef BAREPROF_COUNTER_MAY_BE_DRIVER
#define BAREPROF_SPARE_COUNTER NULL
#define BAREPROF_COUNTER_IS_DRIVER(counter) ((counter) == NULL)
#else
#define BAREPROF_SPARE_COUNTER ((const volatile uint32_t *)(BAREPROF_COUNTER_ADDRESS))
#define BAREPROF_COUNTER_IS_DRIVER(counter) false
#endif

/* A counter that is slower than the core is read in sixteenths, which the calibration needs. */
#if defined(BAREPROF_COUNTER_MAY_BE_DRIVER)
#define BAREPROF_COUNTER_FRACTION(counter) (BAREPROF_COUNTER_IS_DRIVER(counter) ? 4u : 0u)
#elif defined(BAREPROF_COUNTER_MASK) || defined(BAREPROF_TIMER_A9_PRIVATE)
#define BAREPROF_COUNTER_FRACTION(counter) ((counter) != NULL ? 4u : 0u)
#else
#define BAREPROF_COUNTER_FRACTION(counter) 0u
#endif

#if defined(__arm__) && !defined(BAREPROF_CORTEX_M)
BAREPROF_INLINE uint32_t bareprof_pmu_cycles(void)
{
    uint32_t cycles;
    __asm__ volatile("mrc p15, 0, %0, c9, c13, 0" : "=r"(cycles) : : "memory");
    return cycles;
}
#endif

/* Returns what bareprof_counter_read needs. */
BAREPROF_INLINE const volatile uint32_t *bareprof_counter_start(void)
{
#if defined(__riscv)
    return NULL;
#elif !defined(BAREPROF_CORTEX_M)
    uint32_t control;
    __asm__ volatile("mrc p15, 0, %0, c9, c12, 0" : "=r"(control));
    __asm__ volatile("mcr p15, 0, %0, c9, c12, 0" : : "r"(control | 1)); /* PMCR.E */
    __asm__ volatile("mcr p15, 0, %0, c9, c12, 1" : : "r"(1u << 31));    /* the cycle counter */
#ifdef BAREPROF_TIMER_A9_PRIVATE
    uint32_t before = bareprof_pmu_cycles();
    if (bareprof_pmu_cycles() == before) {
        volatile uint32_t *global_timer = &TIMER_REGISTER(0) - 0x100;
        global_timer[2] |= 1;
        return global_timer;
    }
#endif
    return NULL;
#elif defined(BAREPROF_COUNTER_NRF)
    return &TIMER_REGISTER(0x548); /* CC[2] */
#elif __ARM_ARCH_ISA_THUMB < 2 || defined(BAREPROF_COUNTER_MASK)
    return BAREPROF_SPARE_COUNTER;
#else
    volatile uint32_t *dwt = (volatile uint32_t *)0xe0001000;
    *(volatile uint32_t *)0xe000edfc |= 1u << 24; /* DEMCR.TRCENA */
    dwt[0xfb0 / 4] = 0xc5acce55;                  /* the lock that Cortex-M7 has */
    dwt[0] |= 1;
    uint32_t before = dwt[1];
    return dwt[1] != before ? &dwt[1] : BAREPROF_SPARE_COUNTER;
#endif
}

BAREPROF_INLINE uint32_t bareprof_counter_read(const volatile uint32_t *counter)
{
    uintptr_t ticks;
    (void)counter;
#if defined(__riscv)
    __asm__ volatile("csrr %0, mcycle" : "=r"(ticks) : : "memory");
#elif defined(BAREPROF_TIMER_A9_PRIVATE)
    ticks =
        counter != NULL ? *counter << BAREPROF_COUNTER_FRACTION(counter) : bareprof_pmu_cycles();
#elif !defined(BAREPROF_CORTEX_M)
    ticks = bareprof_pmu_cycles();
#elif defined(BAREPROF_COUNTER_NRF)
    TIMER_REGISTER(0x048) = 1; /* TASKS_CAPTURE[2] */
    ticks = *counter;
#elif defined(BAREPROF_COUNTER_MAY_BE_DRIVER)
    ticks = BAREPROF_COUNTER_IS_DRIVER(counter)
                ? (uint32_t)bareprof_timer_peek() << BAREPROF_COUNTER_FRACTION(counter)
                : *counter;
#elif defined(BAREPROF_COUNTER_MASK)
    /* The sampler reads a narrow counter often enough to extend it. */
    extern uint32_t bareprof_extended_count;
    bareprof_extended_count += (*counter - bareprof_extended_count) & (BAREPROF_COUNTER_MASK);
    ticks = bareprof_extended_count << BAREPROF_COUNTER_FRACTION(counter);
#else
    ticks = *counter;
#endif
    return (uint32_t)ticks;
}

#endif
