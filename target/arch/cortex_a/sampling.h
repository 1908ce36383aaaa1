/* arch/sampling.h on Cortex-A. */
#ifndef BAREPROF_ARCH_CORTEX_A_SAMPLING_H
#define BAREPROF_ARCH_CORTEX_A_SAMPLING_H

#include "../arm/thumb.h"
#include "../blind.h"

#define BAREPROF_RIVAL_WORDS 16u

#define BAREPROF_ARM_WFI_LOW 0xf003u
#define BAREPROF_ARM_WFI_HIGH 0xe320u
#define BAREPROF_PSR_THUMB 0x20u

BAREPROF_INLINE bool bareprof_follows_sleep(uint32_t pc)
{
    uint32_t last = bareprof_code_before(pc, 2);
    return last == BAREPROF_THUMB_WFI || last == BAREPROF_ARM_WFI_HIGH;
}

BAREPROF_INLINE bool bareprof_ended_sleep(uint32_t pc, uint32_t waited, uint32_t entry)
{
    uint32_t status;
    __asm__ volatile("mrs %0, spsr" : "=r"(status));
    bool slept =
        (status & BAREPROF_PSR_THUMB) != 0
            ? bareprof_code_before(pc, 2) == BAREPROF_THUMB_WFI && bareprof_follows_narrow(pc)
            : bareprof_code_before(pc, 2) == BAREPROF_ARM_WFI_HIGH &&
                  bareprof_code_before(pc, 4) == BAREPROF_ARM_WFI_LOW;
    return slept && bareprof_woke_the_core(waited, entry);
}

/* A wfi wakes for an interrupt that is masked, so the handler can sleep where it stands. */
BAREPROF_INLINE void bareprof_resume_sleep(const void *registers)
{
    (void)registers;
    bareprof_sleep();
}

BAREPROF_INLINE void bareprof_wait_for_interrupt(void)
{
    __asm__ volatile("dsb\n wfi" : : : "memory");
}

BAREPROF_UNTRACED void bareprof_forget_timer_interrupt(void);

BAREPROF_INLINE uintptr_t bareprof_vector_table(void)
{
    uintptr_t vectors;
    __asm__ volatile("mrc p15, 0, %0, c12, c0, 0" : "=r"(vectors));
    return vectors;
}

#endif
