/* arch/sampling.h on RISC-V, in machine mode. */
#ifndef BAREPROF_ARCH_RISCV_SAMPLING_H
#define BAREPROF_ARCH_RISCV_SAMPLING_H

#include "../blind.h"

#define BAREPROF_WFI_LOW 0x0073u
#define BAREPROF_WFI_HIGH 0x1050u

BAREPROF_INLINE bool bareprof_follows_sleep(uint32_t pc)
{
    return bareprof_code_before(pc, 2) == BAREPROF_WFI_HIGH &&
           bareprof_code_before(pc, 4) == BAREPROF_WFI_LOW;
}

/* A wfi wakes for an interrupt that is masked, so the handler can sleep where it stands. */
BAREPROF_INLINE void bareprof_resume_sleep(uint32_t pc, uint32_t waited, uint32_t entry)
{
    (void)pc;
    if (bareprof_woke_the_core(waited, entry)) {
        bareprof_sleep();
    }
}

BAREPROF_INLINE void bareprof_wait_for_interrupt(void)
{
    __asm__ volatile("wfi" : : : "memory");
}

/* The machine timer's interrupt is pending only while its deadline has passed. */
BAREPROF_INLINE void bareprof_forget_timer_interrupt(void)
{
}

BAREPROF_INLINE uintptr_t bareprof_vector_table(void)
{
    uintptr_t vectors;
    __asm__ volatile("csrr %0, mtvec" : "=r"(vectors));
    return vectors & ~(uintptr_t)3;
}

#endif
