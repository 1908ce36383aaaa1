/* Part of sampling.h, for the families whose handlers neither have priorities that the runtime can
 * use, nor show whether another handler ran just before. */
#ifndef BAREPROF_ARCH_BLIND_H
#define BAREPROF_ARCH_BLIND_H

#include "../sleep.h"

/* The host may give a late event to a rival, so caches must not make one look late. */
BAREPROF_INLINE uint32_t bareprof_jitter(uint32_t entry)
{
    return entry / 2 + 1;
}

BAREPROF_INLINE enum bareprof_delay bareprof_explain_delay(uint32_t pc, uint32_t waited,
                                                           uint32_t entry)
{
    return bareprof_judge_wait(pc, waited, entry, bareprof_jitter(entry));
}

BAREPROF_INLINE uint32_t bareprof_handler_context(uint32_t handler)
{
    return handler < BAREPROF_CONTEXT_OTHER_HANDLER ? handler : BAREPROF_CONTEXT_OTHER_HANDLER;
}

#define BAREPROF_CAN_STEP_ASIDE false

BAREPROF_INLINE uint32_t bareprof_step_aside(void)
{
    return 0;
}

BAREPROF_INLINE bool bareprof_step_back(uint32_t priority)
{
    (void)priority;
    return false;
}

BAREPROF_INLINE bool bareprof_another_interrupt_waits(void)
{
    return false;
}

BAREPROF_UNTRACED void bareprof_note_rivals(void);

/* Only lateness can show that another handler has just ended the sleep. So it takes a timer that is
 * fine enough to see the way into a handler, and an event that was served as soon as any, but
 * for the timer's rounding. */
BAREPROF_INLINE bool bareprof_woke_the_core(uint32_t waited, uint32_t entry)
{
    return waited <= entry / 16 + 1 && entry != 0;
}

#endif
