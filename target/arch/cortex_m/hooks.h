/* ../hooks.h for Cortex-M. */
#ifndef BAREPROF_ARCH_CORTEX_M_HOOKS_H
#define BAREPROF_ARCH_CORTEX_M_HOOKS_H

#include "../../runtime.h"
#include "process_stack.h"

#define BAREPROF_ENTRY_SP ((uintptr_t)__builtin_dwarf_cfa())
#define BAREPROF_JMP_BUF_SP 8
#define BAREPROF_DISPATCH_INSTRUCTIONS 4u
#define BAREPROF_KEEP_INSTRUCTIONS 2u

#if __ARM_ARCH_ISA_THUMB >= 2
#define BAREPROF_HAS_CYCLES 1
#define BAREPROF_SAMPLER_INSTRUCTIONS 42u
#define BAREPROF_STEP_INSTRUCTIONS 8u
#else
#define BAREPROF_HAS_CYCLES 0
#define BAREPROF_SAMPLER_INSTRUCTIONS 104u
#define BAREPROF_STEP_INSTRUCTIONS 9u
#endif

#define BAREPROF_CYCLES_ADDRESS ((const volatile uint32_t *)0xe0001004) /* DWT CYCCNT */

BAREPROF_INLINE void bareprof_cycles_start(void)
{
    *(volatile uint32_t *)0xe000edfc |= 1u << 24;  /* DEMCR.TRCENA */
    *(volatile uint32_t *)0xe0001fb0 = 0xc5acce55; /* the lock that Cortex-M7 has */
    *(volatile uint32_t *)0xe0001000 |= 1;         /* DWT_CTRL.CYCCNTENA */
}

BAREPROF_INLINE uint32_t bareprof_cycles(void)
{
    return *BAREPROF_CYCLES_ADDRESS;
}

/* Unprivileged code cannot set PRIMASK, and reads it as 0. */
BAREPROF_INLINE bool bareprof_privileged(uintptr_t masked)
{
    uint32_t primask;
    (void)masked;
    __asm__ volatile("mrs %0, primask" : "=r"(primask) : : "memory");
    return primask != 0;
}

BAREPROF_INLINE uint32_t bareprof_control_register(void)
{
    uint32_t control;
    __asm__ volatile("mrs %0, control" : "=r"(control));
    return control;
}

BAREPROF_INLINE bool bareprof_thread_unprivileged(void)
{
    return (bareprof_control_register() & 1) != 0; /* nPRIV */
}

BAREPROF_INLINE void bareprof_take_pending(void)
{
    __asm__ volatile("isb" : : : "memory");
}

BAREPROF_INLINE uint32_t bareprof_stack_choice(void)
{
    return bareprof_control_register() & 2; /* SPSEL */
}

BAREPROF_INLINE uintptr_t bareprof_thread_sp(uint32_t choice)
{
    uintptr_t sp;
    __asm__ volatile("mrs %0, msp" : "=r"(sp));
    return choice != 0 ? bareprof_process_sp() : sp;
}

#endif
