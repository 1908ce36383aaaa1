/* The quick path of the hooks that -finstrument-functions calls. Its cost must be the same every
 * time, because a constant is what is taken out for it. */
#include "../arch/interrupts.h"

#if defined(BAREPROF_TIMING) && !defined(BAREPROF_TIMING_IN_ASSEMBLY)

#include "calls.h"

BAREPROF_UNTRACED void __cyg_profile_func_enter(void *function, void *call_site);
BAREPROF_UNTRACED void __cyg_profile_func_exit(void *function, void *call_site);

BAREPROF_INLINE bool bareprof_same_task(void)
{
#ifdef BAREPROF_TASKS
    return bareprof_running_task(false) == bareprof_clock.task;
#else
    return true;
#endif
}

BAREPROF_NAMED void __cyg_profile_func_enter(void *function, void *call_site)
{
    struct bareprof_clock *clock = &bareprof_clock;
    uintptr_t address = (uintptr_t)function;
    uintptr_t sp = BAREPROF_ENTRY_SP;
    uintptr_t masked = bareprof_mask();
    if ((clock->entry_gate ^ bareprof_running_handler()) == BAREPROF_GATE_OPEN &&
        bareprof_same_task()) {
        uint32_t key = (uint32_t)address ^ clock->salt;
        struct bareprof_timed *slot = bareprof_timing_home(key);
        if (BAREPROF_SELDOM(slot->key != key)) {
            uint32_t before = bareprof_clock_ticks();
            while (slot->key != key && slot->key != 0) {
                slot++;
            }
            clock->lag += bareprof_clock_ticks() - before + clock->step;
        }
        struct bareprof_call *call = clock->top->next;
        if (!BAREPROF_SELDOM(slot->key == 0 || call == NULL)) {
            bareprof_push(call, slot, address, sp);
            call->start = bareprof_clock_ticks() - clock->lag;
            bareprof_unmask(masked);
            return;
        }
    }
    bareprof_detour_enter(address, (uintptr_t)call_site, sp);
    bareprof_unmask(masked);
}

BAREPROF_NAMED void __cyg_profile_func_exit(void *function, void *call_site)
{
    (void)call_site;
    struct bareprof_clock *clock = &bareprof_clock;
    uintptr_t masked = bareprof_mask();
    if (BAREPROF_SELDOM(clock->exit_gate != BAREPROF_GATE_OPEN || !bareprof_same_task() ||
                        clock->top->quick != (uintptr_t)function)) {
        bareprof_detour_exit((uintptr_t)function);
    } else {
        uint32_t lag = clock->lag + clock->quick.inner;
        uint32_t time = bareprof_clock_ticks() - lag;
        clock->lag = lag + clock->quick.outer;
        bareprof_pop(clock->top, time);
    }
    bareprof_unmask(masked);
}

#endif
