/* ../hooks.h for Cortex-A. */
#ifndef BAREPROF_ARCH_CORTEX_A_HOOKS_H
#define BAREPROF_ARCH_CORTEX_A_HOOKS_H

#include "../../runtime.h"

#define BAREPROF_ENTRY_SP ((uintptr_t)__builtin_dwarf_cfa())
#define BAREPROF_JMP_BUF_SP 8
#define BAREPROF_HAS_CYCLES 1
#define BAREPROF_DISPATCH_INSTRUCTIONS 56u
#define BAREPROF_KEEP_INSTRUCTIONS 2u
#define BAREPROF_SAMPLER_INSTRUCTIONS 74u
#define BAREPROF_STEP_INSTRUCTIONS 8u

#define BAREPROF_CPSR_MODE 0x1fu
#define BAREPROF_CPSR_USER 0x10u
#define BAREPROF_CPSR_MASKED 0xc0u

BAREPROF_INLINE void bareprof_cycles_start(void)
{
    uint32_t control;
    __asm__ volatile("mrc p15, 0, %0, c9, c12, 0" : "=r"(control));
    __asm__ volatile("mcr p15, 0, %0, c9, c12, 0" : : "r"(control | 1)); /* PMCR.E */
    __asm__ volatile("mcr p15, 0, %0, c9, c12, 1" : : "r"(1u << 31));    /* the cycle counter */
}

BAREPROF_INLINE uint32_t bareprof_cycles(void)
{
    uint32_t cycles;
    __asm__ volatile("mrc p15, 0, %0, c9, c13, 0" : "=r"(cycles) : : "memory");
    return cycles;
}

/* `masked` is the CPSR. */
BAREPROF_INLINE bool bareprof_privileged(uintptr_t masked)
{
    return (masked & BAREPROF_CPSR_MODE) != BAREPROF_CPSR_USER;
}

BAREPROF_INLINE bool bareprof_thread_unprivileged(void)
{
    uint32_t interrupted;
    __asm__ volatile("mrs %0, spsr" : "=r"(interrupted));
    return !bareprof_privileged(interrupted);
}

BAREPROF_INLINE void bareprof_take_pending(void)
{
    __asm__ volatile("isb" : : : "memory");
}

BAREPROF_INLINE uint32_t bareprof_stack_choice(void)
{
    uint32_t cpsr;
    __asm__ volatile("mrs %0, cpsr" : "=r"(cpsr));
    return cpsr & BAREPROF_CPSR_MODE;
}

/* Only a mode itself can read its stack pointer. Every mode shares the low registers. */
BAREPROF_INLINE uintptr_t bareprof_thread_sp(uint32_t choice)
{
    register uintptr_t sp __asm__("r0") = choice | BAREPROF_CPSR_MASKED;
    __asm__ volatile("mrs r1, cpsr\n msr cpsr_c, %0\n mov %0, sp\n msr cpsr_c, r1"
                     : "+r"(sp)
                     :
                     : "r1", "memory");
    return sp;
}

#endif
