/* What follows from the build's keywords, which keywords.txt lists. Assembly includes this too. */
#ifndef BAREPROF_CONFIG_H
#define BAREPROF_CONFIG_H

#if defined(BAREPROF_REGIONS) && !defined(BAREPROF_TIMING)
#define BAREPROF_TIMING 1
#endif

/* A known RTOS brings tasks with no keyword. This is for C alone: an IDE's assembler may lack the
 * include paths. */
#if defined(BAREPROF_TASK_POINTER) || defined(BAREPROF_TIMELINE) || defined(__ZEPHYR__) ||         \
    __has_include("tx_api.h") ||                                                                   \
                  (__has_include("FreeRTOSConfig.h") && __has_include("FreeRTOS.h"))
#undef BAREPROF_TASKS
#define BAREPROF_TASKS 1
#endif

#ifdef BAREPROF_OFF
#undef BAREPROF_CALLS
#undef BAREPROF_STACKS
#undef BAREPROF_TASKS
#undef BAREPROF_TIMING
#undef BAREPROF_TIMELINE
#undef BAREPROF_CORES
#endif

#ifndef BAREPROF_OFF
#include "chips/preset.h"
#endif

/* Whoever asks for a tiny histogram has no RAM for the usual ring. */
#if !defined(BAREPROF_RING_BYTES) && defined(BAREPROF_HISTOGRAM_BYTES)
#if BAREPROF_HISTOGRAM_BYTES < 1024
#define BAREPROF_RING_BYTES 64
#endif
#endif

#include "keywords.h"

/* 32 - log2(slots), in arithmetic that C and both assemblers agree on. */
#define BAREPROF_ANY_OF(slots, mask) ((((slots) & (mask)) + 0xfffff) >> 20)
#define BAREPROF_HASH_SHIFT(slots)                                                                 \
    (32 - BAREPROF_ANY_OF(slots, 0xaaaa) - 2 * BAREPROF_ANY_OF(slots, 0xcccc) -                    \
     4 * BAREPROF_ANY_OF(slots, 0xf0f0) - 8 * BAREPROF_ANY_OF(slots, 0xff00) -                     \
     16 * BAREPROF_ANY_OF(slots, 0x10000))

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 77 /* 'M' */
#define BAREPROF_CORTEX_M 1
#endif

#if defined(BAREPROF_CORTEX_M) && __ARM_ARCH_ISA_THUMB >= 2 && !defined(BAREPROF_COUNTER_MASK) &&  \
    BAREPROF_CORES == 1
#define BAREPROF_TIMING_IN_ASSEMBLY 1
#endif

/* Timing and the timeline share their hooks in handlers and in the scheduler. */
#if defined(BAREPROF_TIMING) || defined(BAREPROF_TIMELINE)
#define BAREPROF_HOOKED 1
#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_NO_TIMING_VECTORS)
#define BAREPROF_HOOKED_VECTORS 1
#endif
#endif

#if BAREPROF_CORES > 1
#if defined(BAREPROF_UNPRIVILEGED)
#error "BAREPROF_UNPRIVILEGED serves one core: leave it or BAREPROF_CORES out"
#elif defined(BAREPROF_TIMER_STM32) || defined(BAREPROF_TIMER_NRF) ||                              \
    defined(BAREPROF_TIMER_CMSDK) || defined(BAREPROF_TIMER_SSE) || defined(BAREPROF_TIMER_SAM) || \
    defined(BAREPROF_TIMER_GPT) || defined(BAREPROF_TIMER_SAMD) ||                                 \
    defined(BAREPROF_TIMER_EFR32) || defined(BAREPROF_TIMER_OSTIMER)
#error "BAREPROF_CORES needs a timer for each core: SYSTICK, CLINT, CUSTOM or an RP chip's"
#endif
#endif

#endif
