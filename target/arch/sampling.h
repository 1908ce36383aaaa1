/* What the sampler needs of a CPU family. Each family's sampling.h has these, inline or not:
 *
 * uint32_t bareprof_jitter(uint32_t entry)
 *     The ticks by which an event may be served later than the soonest, and still be on time.
 * enum bareprof_delay bareprof_explain_delay(uint32_t pc, uint32_t waited, uint32_t entry)
 * uint32_t bareprof_handler_context(uint32_t handler)
 *     The context for the number that the interrupt entry passes.
 * BAREPROF_CAN_STEP_ASIDE, uint32_t bareprof_step_aside(void), bool bareprof_step_back(priority)
 *     Between the two, other handlers may preempt the timer's, but no task switch may. The second
 *     says whether one did.
 * bool bareprof_another_interrupt_waits(void)
 * BAREPROF_RIVAL_WORDS
 *     Room for a bit for each handler.
 * void bareprof_note_rivals(void)
 * bool bareprof_follows_sleep(uint32_t pc)
 *     Whether the instruction before looks like a wfi.
 * bool bareprof_ended_sleep(uint32_t pc, uint32_t waited, uint32_t entry)
 *     Whether it is one, and nothing but the timer woke the core.
 * void bareprof_resume_sleep(const void *registers)
 *     Has bareprof_sleep run before the firmware goes on.
 * void bareprof_wait_for_interrupt(void), void bareprof_forget_timer_interrupt(void)
 * uintptr_t bareprof_vector_table(void) */
#ifndef BAREPROF_ARCH_SAMPLING_H
#define BAREPROF_ARCH_SAMPLING_H

#include "../runtime.h"

enum bareprof_delay {
    BAREPROF_ON_TIME,
    BAREPROF_LATE,        /* the host tells the cause from the PC */
    BAREPROF_BEHIND_RIVAL /* another handler ran just before */
};

/* For a port that cannot see whether another handler ran just before. It goes by the wait alone,
 * and an event that waited no longer than `leeway` is on time. */
BAREPROF_UNTRACED enum bareprof_delay bareprof_judge_wait(uint32_t pc, uint32_t waited,
                                                          uint32_t entry, uint32_t leeway);

/* The halfword that lies `back` bytes before a PC. The first 64 KiB of a memory may have nothing
 * before them, so it gives 0 rather than read across such a boundary. */
BAREPROF_INLINE uint32_t bareprof_code_before(uint32_t pc, uint32_t back)
{
#ifdef BAREPROF_EXECUTE_ONLY
    (void)pc;
    (void)back;
    return 0;
#else
    uintptr_t high = (uintptr_t)&bareprof_control & ~(uintptr_t)UINT32_MAX;
    return (pc & 0xffffu) < back ? 0 : *(const uint16_t *)(high | (pc - back));
#endif
}

#if defined(BAREPROF_CORTEX_M)
#include "cortex_m/sampling.h"
#elif defined(__arm__)
#include "cortex_a/sampling.h"
#elif defined(__riscv)
#include "riscv/sampling.h"
#endif

#endif
