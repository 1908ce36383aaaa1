/* ../hooks.h for RISC-V. Code cannot ask which mode it runs in, so hooks need machine mode. */
#ifndef BAREPROF_ARCH_RISCV_HOOKS_H
#define BAREPROF_ARCH_RISCV_HOOKS_H

#include "../../runtime.h"

#ifdef __clang__
#define BAREPROF_ENTRY_SP ((uintptr_t)__builtin_frame_address(0)) /* clang 14 has no dwarf_cfa */
#else
#define BAREPROF_ENTRY_SP ((uintptr_t)__builtin_dwarf_cfa())
#endif

#ifdef __riscv_32e
#define BAREPROF_JMP_BUF_SP 3
#else
#define BAREPROF_JMP_BUF_SP 13
#endif

#define BAREPROF_HAS_CYCLES 1
#define BAREPROF_DISPATCH_INSTRUCTIONS 79u
#define BAREPROF_KEEP_INSTRUCTIONS 4u
#define BAREPROF_SAMPLER_INSTRUCTIONS 110u
#define BAREPROF_STEP_INSTRUCTIONS 8u

BAREPROF_INLINE uint32_t bareprof_cycles(void)
{
    uintptr_t cycles;
    __asm__ volatile("csrr %0, mcycle" : "=r"(cycles) : : "memory");
    return (uint32_t)cycles;
}

/* Older cores trap on mcountinhibit, but their counter always runs. */
BAREPROF_INLINE void bareprof_cycles_start(void)
{
    uint32_t before = bareprof_cycles();
    if (bareprof_cycles() == before) {
        __asm__ volatile("csrci 0x320, 1");
    }
}

BAREPROF_INLINE bool bareprof_privileged(uintptr_t masked)
{
    (void)masked;
    return true;
}

BAREPROF_INLINE bool bareprof_thread_unprivileged(void)
{
    return false;
}

BAREPROF_INLINE void bareprof_take_pending(void)
{
}

BAREPROF_INLINE uint32_t bareprof_stack_choice(void)
{
    return 0;
}

BAREPROF_INLINE uintptr_t bareprof_thread_sp(uint32_t choice)
{
    uintptr_t sp;
    (void)choice;
    __asm__ volatile("mv %0, sp" : "=r"(sp));
    return sp;
}

#endif
