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

#define BAREPROF_INLINE static inline __attribute__((always_inline)) BAREPROF_UNTRACED

/* Off the hot paths: compiled for size. */
#define BAREPROF_COLD __attribute__((cold, noinline)) BAREPROF_UNTRACED

#define BAREPROF_SELDOM(condition) __builtin_expect(condition, 0)

/* Makes the compiler forget what it knows of a variable's value. */
#define BAREPROF_OPAQUE(variable) __asm__("" : "+r"(variable))

/* Has two values worked out here, before any later load. Neighbouring words then load as a pair,
 * and the timer's handler needs fewer registers. */
#define BAREPROF_TOGETHER(first, second) __asm__ volatile("" : : "r"(first), "r"(second) : "memory")

/* For what the host or assembly finds by name, which link-time optimisation must leave alone. */
#ifdef __clang__
#define BAREPROF_NAMED __attribute__((used))
#else
#define BAREPROF_NAMED __attribute__((used, externally_visible))
#endif

/* 2^32 over the golden ratio, made 5 modulo 8 so that it also drives a random sequence. */
#define BAREPROF_HASH_MULTIPLIER 0x9e3779b5u
#define BAREPROF_ADDRESS(pointer) ((uint32_t)(uintptr_t)(pointer))

extern volatile struct bareprof_control bareprof_control;

BAREPROF_INLINE volatile uint32_t *bareprof_table_words(uint32_t id)
{
    uintptr_t high = (uintptr_t)&bareprof_control & ~(uintptr_t)UINT32_MAX;
    return (volatile uint32_t *)(high | bareprof_control.tables[id].address);
}

BAREPROF_INLINE void bareprof_zero_table(uint32_t id)
{
    volatile uint32_t *word = bareprof_table_words(id);
    for (uint32_t bytes = bareprof_control.tables[id].bytes; bytes != 0; bytes -= 4) {
        *word++ = 0;
    }
}

#ifdef BAREPROF_STACKS
#define BAREPROF_SAMPLE_BYTES BAREPROF_STACK_BYTES
#else
#define BAREPROF_SAMPLE_BYTES BAREPROF_HISTOGRAM_BYTES
#endif
extern uint64_t bareprof_samples[BAREPROF_SAMPLE_BYTES / 8];

/* The most events that one sample stands for: half of what a count holds exactly. */
#define BAREPROF_MOST_EVENTS (BAREPROF_COUNT_EXACT / 2 - 1)

/* For the timer interrupt alone. The high bits are the good ones. */
BAREPROF_UNTRACED uint32_t bareprof_random(void);

/* A number below `limit`, from the high bits of `fraction`. */
BAREPROF_INLINE uint32_t bareprof_scale(uint32_t fraction, uint32_t limit)
{
#if defined(__ARM_ARCH_ISA_THUMB) && __ARM_ARCH_ISA_THUMB < 2
    /* No long multiply here, and the library's takes three times as long. */
    uint32_t low =
        (fraction >> 16) * (limit & 0xffff) + ((fraction & 0xffff) * (limit & 0xffff) >> 16);
    uint32_t middle = (fraction & 0xffff) * (limit >> 16) + (low & 0xffff);
    return (fraction >> 16) * (limit >> 16) + (low >> 16) + (middle >> 16);
#elif defined(__riscv) && __riscv_xlen == 64
    /* The high half of one multiplication, with no zero extension before or shift after. */
    return (uint32_t)(__extension__(unsigned __int128)((uint64_t)fraction << 32) * limit >> 64);
#else
    return (uint32_t)((uint64_t)fraction * limit >> 32);
#endif
}

/* Sends a record to an emulator's host, which has room for everything. False if there is none. */
#ifdef BAREPROF_SEMIHOSTING
BAREPROF_UNTRACED bool bareprof_spill(uint32_t kind, const uint32_t *words, uint32_t count);
BAREPROF_UNTRACED bool bareprof_spill_pair(uint32_t kind, uint32_t first, uint32_t second);
#else
#define bareprof_spill_pair(kind, first, second) ((void)(second), false)
#define bareprof_spill(kind, words, count) ((void)(words), (void)(count), false)
#endif

#endif
