/* The build's options and their defaults. Set them with -D, or through bareprof_enable. Assembly
 * includes this too. */
#ifndef BAREPROF_CONFIG_H
#define BAREPROF_CONFIG_H

/* Stacks and timing under a known RTOS come with tasks, with no second option. */
#if defined(BAREPROF_TASK_POINTER) ||                                                              \
    ((defined(BAREPROF_STACKS) || defined(BAREPROF_TIMING)) &&                                     \
     (defined(__ZEPHYR__) || __has_include("tx_api.h") ||                                          \
      (__has_include("FreeRTOSConfig.h") && __has_include("FreeRTOS.h"))))
#undef BAREPROF_TASKS
#define BAREPROF_TASKS 1
#endif

#ifdef BAREPROF_OFF
#undef BAREPROF_CALLS
#undef BAREPROF_STACKS
#undef BAREPROF_TASKS
#undef BAREPROF_TIMING
#endif

/* Samples a second, up to 100,000. The cost and the precision both grow with it. */
#ifndef BAREPROF_RATE
#define BAREPROF_RATE 1000
#endif
#if BAREPROF_RATE < 1 || BAREPROF_RATE > 100000
#error "BAREPROF_RATE must be from 1 to 100000"
#endif

/* RAM for PC samples, at 8 bytes a PC. A full table loses no sample, but it widens the intervals.
 */
#ifndef BAREPROF_HISTOGRAM_BYTES
#define BAREPROF_HISTOGRAM_BYTES 4096
#endif
#if BAREPROF_HISTOGRAM_BYTES < 256 || BAREPROF_HISTOGRAM_BYTES > 1048576 ||                        \
    BAREPROF_HISTOGRAM_BYTES % 128 != 0
#error "BAREPROF_HISTOGRAM_BYTES must be a multiple of 128, from 256 to 1048576"
#endif

/* RAM for call stacks, which take the histogram's place. */
#ifndef BAREPROF_STACK_BYTES
#define BAREPROF_STACK_BYTES 8192
#endif

/* Pairs of call site and callee, at 16 bytes each. Seven eighths can be used; calls are cheapest
 * while at most half are. */
#ifndef BAREPROF_ARC_SLOTS
#define BAREPROF_ARC_SLOTS 256
#endif
#if BAREPROF_ARC_SLOTS < 8 || BAREPROF_ARC_SLOTS > 65536 ||                                        \
    (BAREPROF_ARC_SLOTS & (BAREPROF_ARC_SLOTS - 1)) != 0
#error "BAREPROF_ARC_SLOTS must be a power of two, from 8 to 65536"
#endif

/* Timed functions and regions, at 64 bytes each. A function takes one
 * for each task or level of interrupt that it is under way in at the same time. */
#ifndef BAREPROF_TIMING_SLOTS
#define BAREPROF_TIMING_SLOTS 64
#endif
#if BAREPROF_TIMING_SLOTS < 8 || BAREPROF_TIMING_SLOTS > 65536 ||                                  \
    (BAREPROF_TIMING_SLOTS & (BAREPROF_TIMING_SLOTS - 1)) != 0
#error "BAREPROF_TIMING_SLOTS must be a power of two, from 8 to 65536"
#endif

/* Timed calls under way at once, in all tasks and handlers together, at 48 bytes each. */
#ifndef BAREPROF_TIMING_DEPTH
#define BAREPROF_TIMING_DEPTH 32
#endif

/* 32 - log2(slots), in arithmetic that C and both assemblers agree on. */
#define BAREPROF_ANY_OF(slots, mask) ((((slots) & (mask)) + 0xfffff) >> 20)
#define BAREPROF_HASH_SHIFT(slots)                                                                 \
    (32 - BAREPROF_ANY_OF(slots, 0xaaaa) - 2 * BAREPROF_ANY_OF(slots, 0xcccc) -                    \
     4 * BAREPROF_ANY_OF(slots, 0xf0f0) - 8 * BAREPROF_ANY_OF(slots, 0xff00) -                     \
     16 * BAREPROF_ANY_OF(slots, 0x10000))
#define BAREPROF_ARC_HASH_SHIFT BAREPROF_HASH_SHIFT(BAREPROF_ARC_SLOTS)

/* Where the slots start in `bareprof_arcs`, for the hooks. The multiplier is the word before. */
#define BAREPROF_ARC_SLOTS_OFFSET 48

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 77 /* 'M' */
#define BAREPROF_CORTEX_M 1
#endif

#if defined(BAREPROF_CORTEX_M) && __ARM_ARCH_ISA_THUMB >= 2 && !defined(BAREPROF_TASKS) &&         \
    !defined(BAREPROF_COUNTER_MASK)
#define BAREPROF_TIMING_IN_ASSEMBLY 1
#endif

#endif
