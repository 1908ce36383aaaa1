/* A timer that runs from the CPU's clock has no fixed rate. With no TIMER_HZ, its driver works the
 * rate out at each start, and the sampler starts it again when the CPU's clock has changed. */
#ifndef BAREPROF_TIMERS_CPU_CLOCK_H
#define BAREPROF_TIMERS_CPU_CLOCK_H

#include "driver.h"

#if (defined(BAREPROF_TIMER_STM32) || defined(BAREPROF_TIMER_SYSTICK) ||                           \
     defined(BAREPROF_TIMER_SAM) || defined(BAREPROF_TIMER_SAMD) ||                                \
     defined(BAREPROF_TIMER_EFR32) || defined(BAREPROF_TIMER_OSTIMER)) &&                          \
    !defined(BAREPROF_TIMER_HZ)
#define BAREPROF_FOLLOWS_CPU_CLOCK 1

/* The CPU's rate now, and whether it differs from what this last returned. */
BAREPROF_UNTRACED uint32_t bareprof_cpu_hz(void);
BAREPROF_UNTRACED bool bareprof_cpu_clock_changed(void);

/* The rate of a running up-counter of at least 16 bits, or 0 if it stands still. The first is quick
 * and exact where that is the CPU's rate times a power of two. The second is for a counter whose
 * own oscillator may come near such a rate. */
BAREPROF_UNTRACED uint32_t bareprof_measure_hz(const volatile uint32_t *counter);
BAREPROF_UNTRACED uint32_t bareprof_measure_any_hz(const volatile uint32_t *counter);

/* The clock of a timer that is fed by the CPU's, unless the build states it. */
#define bareprof_clock_hz() bareprof_cpu_hz()

#else
#define bareprof_clock_hz() (BAREPROF_TIMER_HZ)
#define bareprof_cpu_hz() 0u
#define bareprof_cpu_clock_changed() false
#endif

#endif
