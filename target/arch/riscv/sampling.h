/* arch/sampling.h on RISC-V, in machine mode. */
#ifndef BAREPROF_ARCH_RISCV_SAMPLING_H
#define BAREPROF_ARCH_RISCV_SAMPLING_H

#include "../blind.h"

#define BAREPROF_RIVAL_WORDS 3u

#define BAREPROF_WFI_LOW 0x0073u
#define BAREPROF_WFI_HIGH 0x1050u
#define BAREPROF_WAS_ENABLED 0x80u         /* mstatus.MPIE */
#define BAREPROF_FROM_MACHINE_MODE 0x1800u /* mstatus.MPP */

BAREPROF_INLINE bool bareprof_follows_sleep(uint32_t pc)
{
    return bareprof_code_before(pc, 2) == BAREPROF_WFI_HIGH &&
           bareprof_code_before(pc, 4) == BAREPROF_WFI_LOW;
}

BAREPROF_INLINE bool bareprof_ended_sleep(uint32_t pc, uint32_t waited, uint32_t entry)
{
    (void)pc;
    return bareprof_woke_the_core(waited, entry);
}

/* Lets the waking interrupt in, then restores the trap's `pc` and `status`. The host knows it by
 * name: an event that is late here has waited for that interrupt. */
BAREPROF_UNTRACED void bareprof_sleep_again(uintptr_t pc, uintptr_t status);

/* A wfi wakes for an interrupt that is masked, so the handler can sleep where it stands. The port's
 * own entry has saved the registers as a call would, so the waking interrupt may be let in there
 * too. A trap handler in C, which passes no registers, may not be ready for that. */
BAREPROF_INLINE void bareprof_resume_sleep(const void *registers)
{
    uintptr_t pc, status;
    __asm__ volatile("csrr %0, mepc\n csrr %1, mstatus" : "=r"(pc), "=r"(status));
    bareprof_sleep();
    if (registers != NULL && (status & BAREPROF_FROM_MACHINE_MODE) == BAREPROF_FROM_MACHINE_MODE) {
        bareprof_sleep_again(pc, status);
        bareprof_wake();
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
