/* What the parts of the runtime share. Every source file of the runtime includes this first. */
#ifndef BAREPROF_RUNTIME_H
#define BAREPROF_RUNTIME_H

/* GCC may park integers in floating-point registers, which hold the arguments of a hooked function
 * and cost an interrupt a larger frame. */
#if defined(__arm__) && defined(__ARM_FP) && !defined(__clang__) && __GNUC__ >= 9
#pragma GCC target("general-regs-only")
#endif

#include "config.h"
#include "include/bareprof.h"
#include "include/bareprof_port.h"
#include "per_core.h"

#define BAREPROF_INLINE static inline __attribute__((always_inline)) BAREPROF_UNTRACED

/* Off the hot paths: compiled for size. */
#define BAREPROF_COLD __attribute__((cold, noinline)) BAREPROF_UNTRACED

#define BAREPROF_SELDOM(condition) __builtin_expect(condition, 0)

/* Makes the compiler forget what it knows of a variable's value. */
#define BAREPROF_OPAQUE(variable) __asm__("" : "+r"(variable))

/* For what the host or assembly finds by name, which link-time optimisation must leave alone. */
#ifdef __clang__
#define BAREPROF_NAMED __attribute__((used))
#else
#define BAREPROF_NAMED __attribute__((used, externally_visible))
#endif

/* An odd number near 2^32 over the golden ratio. */
#define BAREPROF_HASH_MULTIPLIER 0x9e3779b5u
#define BAREPROF_ADDRESS(pointer) ((uint32_t)(uintptr_t)(pointer))

extern bareprof_control_block BAREPROF_PER_CORE(bareprof_control);

/* False before the first start, and while the timer is the application's. To read some timers is to
 * write to them. */
BAREPROF_INLINE bool bareprof_has_timer(void)
{
    return bareprof_control.timer.longest != 0;
}

BAREPROF_INLINE volatile uint32_t *bareprof_table_words(bareprof_control_block *control,
                                                        uint32_t id)
{
    uintptr_t high = (uintptr_t)control & ~(uintptr_t)UINT32_MAX;
    return (volatile uint32_t *)(high | control->tables[id].address);
}

BAREPROF_INLINE void bareprof_zero_table(uint32_t id)
{
    volatile uint32_t *word = bareprof_table_words(&bareprof_control, id);
    for (uint32_t bytes = bareprof_control.tables[id].bytes; bytes != 0; bytes -= 4) {
        *word++ = 0;
    }
}

#ifdef BAREPROF_STACKS
#define BAREPROF_SAMPLE_TABLE BAREPROF_TABLE_STACKS
#define BAREPROF_SAMPLE_BYTES BAREPROF_STACK_BYTES
#else
#define BAREPROF_SAMPLE_TABLE BAREPROF_TABLE_HISTOGRAM
#define BAREPROF_SAMPLE_BYTES BAREPROF_HISTOGRAM_BYTES
#endif
extern struct bareprof_entry BAREPROF_PER_CORE(bareprof_samples)[BAREPROF_SAMPLE_BYTES / 8];

/* For the timer interrupt alone. The high bits are the good ones. */
BAREPROF_UNTRACED uint32_t bareprof_random(void);

#include "arch/scale.h"

#endif
