/* Interrupts: which one runs, and masking them. */
#ifndef BAREPROF_ARCH_INTERRUPTS_H
#define BAREPROF_ARCH_INTERRUPTS_H

#include "../runtime.h"

/* Returns what bareprof_unmask needs to put things back. No effect in unprivileged code. */
BAREPROF_INLINE uintptr_t bareprof_mask(void)
{
    uintptr_t before = 0;
#if defined(BAREPROF_CORTEX_M)
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(before) : : "memory");
#elif defined(__arm__)
    __asm__ volatile("mrs %0, cpsr\n cpsid if" : "=r"(before) : : "memory");
#elif defined(__riscv)
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(before) : : "memory");
#endif
    return before;
}

BAREPROF_INLINE void bareprof_unmask(uintptr_t before)
{
#if defined(BAREPROF_CORTEX_M)
    __asm__ volatile("msr primask, %0" : : "r"(before) : "memory");
#elif defined(__arm__)
    __asm__ volatile("msr cpsr_c, %0" : : "r"(before) : "memory");
#elif defined(__riscv)
    __asm__ volatile("csrs mstatus, %0" : : "r"(before & 8) : "memory");
#else
    (void)before;
#endif
}

/* The number of the running handler, or 0. */
BAREPROF_INLINE uint32_t bareprof_running_handler(void)
{
#ifdef BAREPROF_CORTEX_M
    uint32_t number;
    __asm__ volatile("mrs %0, ipsr" : "=r"(number));
    return number;
#else
    extern volatile uint32_t bareprof_context[BAREPROF_CORES];
    return bareprof_context[bareprof_core()];
#endif
}

#endif
