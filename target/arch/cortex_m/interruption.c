/* What the exception frame tells: whether another handler ran first, and whether the core slept. */
#include "../sampling.h"

#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_OFF)

#include "interruption.h"

#define SCB_SCR (*(volatile uint32_t *)0xe000ed10)
#define SCR_SLEEP_ON_EXIT 2u
#define CONTROL_UNPRIVILEGED 1u
#define XPSR_EXCEPTION 0x1ffu
#define XPSR_IT_BLOCK 0x0600fc00u

BAREPROF_NAMED struct bareprof_entry_notes BAREPROF_PER_CORE(bareprof_interruption);

void bareprof_sleep_again(void);

/* A handler that is entered straight from another finds that one's values in the scratch registers,
 * and not the interrupted code's. But a core with TrustZone zeroes them for Non-secure handlers. */
enum bareprof_arrival {
    BAREPROF_FROM_THE_CODE,
    BAREPROF_FROM_A_HANDLER,
    BAREPROF_FROM_EITHER
};

BAREPROF_INLINE enum bareprof_arrival bareprof_arrival(void)
{
    const struct bareprof_entry_notes *found = &bareprof_interruption;
    const struct bareprof_frame *frame = found->frame;
    if (frame != NULL && found->r0 == frame->r0 && found->r1 == frame->r1 &&
        found->r2 == frame->r2 && found->r3 == frame->r3) {
        return BAREPROF_FROM_THE_CODE;
    }
    bool zeroed = __ARM_ARCH >= 8 && (found->r0 | found->r1 | found->r2 | found->r3) == 0;
    return zeroed ? BAREPROF_FROM_EITHER : BAREPROF_FROM_A_HANDLER;
}

enum bareprof_delay bareprof_explain_lateness(uint32_t pc, uint32_t waited, uint32_t entry)
{
    enum bareprof_arrival arrival = bareprof_arrival();
    if (__ARM_ARCH >= 8 && arrival == BAREPROF_FROM_EITHER) {
        /* The host may give a late event to a rival, so wait states must not make one look late. */
        return bareprof_judge_wait(pc, waited, entry, entry);
    }
    return arrival == BAREPROF_FROM_A_HANDLER ? BAREPROF_BEHIND_RIVAL : BAREPROF_LATE;
}

/* Whether the interrupted code could run bareprof_sleep_again as if it had called it. */
BAREPROF_INLINE bool bareprof_may_divert(const struct bareprof_frame *frame)
{
#if defined(__ARM_FEATURE_CMSE) && __ARM_FEATURE_CMSE >= 3
    uintptr_t main_stack, process_stack;
    __asm__ volatile("mrs %0, msp_ns\n mrs %1, psp_ns" : "=r"(main_stack), "=r"(process_stack));
    if ((uintptr_t)frame == main_stack || (uintptr_t)frame == process_stack) {
        return false;
    }
#endif
    uint32_t control;
    __asm__ volatile("mrs %0, control" : "=r"(control));
    bool in_thread = (frame->xpsr & XPSR_EXCEPTION) == 0;
    return (frame->xpsr & XPSR_IT_BLOCK) == 0 &&
           !(in_thread && ((control & CONTROL_UNPRIVILEGED) || (SCB_SCR & SCR_SLEEP_ON_EXIT)));
}

bool bareprof_ended_sleep(uint32_t pc, uint32_t waited, uint32_t entry)
{
    enum bareprof_arrival arrival = bareprof_arrival();
    return (arrival == BAREPROF_FROM_THE_CODE ||
            (arrival == BAREPROF_FROM_EITHER && waited <= bareprof_jitter(entry))) &&
           bareprof_follows_narrow(pc) && bareprof_may_divert(bareprof_interruption.frame);
}

/* A wfi in this handler would not wake for a less urgent interrupt, so it has to return first. */
void bareprof_resume_sleep(const void *registers)
{
    struct bareprof_frame *frame = bareprof_interruption.frame;
    (void)registers;
    __asm__ volatile("cpsid i" : : : "memory");
    bareprof_interruption.lr = frame->lr;
    frame->lr = frame->pc | 1;
    frame->pc = (uint32_t)(uintptr_t)bareprof_sleep_again & ~1u;
}

#endif
