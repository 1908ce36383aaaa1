/* arch/sampling.h on Cortex-M. The rest is in nvic.c and interruption.c. */
#ifndef BAREPROF_ARCH_CORTEX_M_SAMPLING_H
#define BAREPROF_ARCH_CORTEX_M_SAMPLING_H

#include "../arm/thumb.h"

/* The PC that the entry gives for Secure code, which a Non-secure handler may not look at. */
#define BAREPROF_SECURE_PC 0xfffffffeu

/* The timer's own rounding, and an instruction or two. Whether a later event waited for a rival is
 * seen, not guessed. */
BAREPROF_INLINE uint32_t bareprof_jitter(uint32_t entry)
{
    return entry / 16 + 1;
}

BAREPROF_UNTRACED enum bareprof_delay bareprof_explain_lateness(uint32_t pc, uint32_t waited,
                                                                uint32_t entry);

BAREPROF_INLINE enum bareprof_delay bareprof_explain_delay(uint32_t pc, uint32_t waited,
                                                           uint32_t entry)
{
    return waited > bareprof_jitter(entry) ? bareprof_explain_lateness(pc, waited, entry)
                                           : BAREPROF_ON_TIME;
}

/* No exception number is too high for a context. */
BAREPROF_INLINE uint32_t bareprof_handler_context(uint32_t handler)
{
    return handler;
}

/* ARMv6-M has 32 interrupts, and later cores have up to 496. */
#define BAREPROF_RIVAL_WORDS (__ARM_ARCH < 7 ? 2u : 16u)

/* The small cores may not change the priority of an active handler. */
#define BAREPROF_CAN_STEP_ASIDE (__ARM_ARCH_ISA_THUMB >= 2)

BAREPROF_UNTRACED uint32_t bareprof_step_aside(void);
BAREPROF_UNTRACED bool bareprof_step_back(uint32_t priority);

BAREPROF_INLINE bool bareprof_another_interrupt_waits(void)
{
    return (*(volatile uint32_t *)0xe000ed04 & 0x1ff000u) != 0; /* ICSR.VECTPENDING */
}

BAREPROF_UNTRACED void bareprof_note_rivals(void);

BAREPROF_INLINE bool bareprof_follows_sleep(uint32_t pc)
{
    return (__ARM_ARCH < 8 || pc != BAREPROF_SECURE_PC) &&
           bareprof_code_before(pc, 2) == BAREPROF_THUMB_WFI;
}

BAREPROF_UNTRACED bool bareprof_ended_sleep(uint32_t pc, uint32_t waited, uint32_t entry);
BAREPROF_UNTRACED void bareprof_resume_sleep(const void *registers);

BAREPROF_INLINE void bareprof_wait_for_interrupt(void)
{
    __asm__ volatile("dsb\n wfi" : : : "memory");
}

BAREPROF_UNTRACED void bareprof_forget_timer_interrupt(void);

/* A core with no VTOR reads it as 0, which is where its vectors are. */
BAREPROF_INLINE uintptr_t bareprof_vector_table(void)
{
    return *(volatile uint32_t *)0xe000ed08;
}

#endif
