/* The quick path of the hooks that -finstrument-functions and regions call. Its cost must be the
 * same every time, because a constant is what is taken out for it. */
#include "../runtime.h"

#if defined(BAREPROF_TIMING) && !defined(BAREPROF_TIMING_IN_ASSEMBLY)

#include "quick.h"

BAREPROF_UNTRACED void __cyg_profile_func_enter(void *function, void *call_site);
BAREPROF_UNTRACED void __cyg_profile_func_exit(void *function, void *call_site);

/* The way from the gate to a search, which the calibration of the detour does not go. */
#define STEPS_TO_SEARCH 3u

BAREPROF_INLINE bool bareprof_enter_quickly(uintptr_t address, uintptr_t sp)
{
    struct bareprof_running_clock *clock = &bareprof_clock;
    if ((clock->entry_gate ^ bareprof_running_handler()) != BAREPROF_GATE_OPEN ||
        clock->top->sp - sp > BAREPROF_REACH) {
        return false;
    }
    uint32_t key = (uint32_t)address ^ clock->salt;
    struct bareprof_timed *slot = clock->slots + bareprof_timing_home(key);
    if (BAREPROF_SELDOM(slot->key != key)) {
        uint32_t before = bareprof_clock_ticks();
        uint32_t left;
        slot = clock->slots + bareprof_follow_chain(bareprof_timing_home(key), key, &left);
        clock->lag += bareprof_clock_ticks() - before + clock->search;
        if (slot->key != key) {
            clock->lag += STEPS_TO_SEARCH * clock->step;
            return false;
        }
    }
    struct bareprof_call *call = clock->top->next;
    if (call == NULL) {
        return false;
    }
    call->quick = address;
    call->slot = slot;
    call->depth = slot->depth++;
    call->sp = sp;
    clock->top = call;
    call->start = bareprof_clock_ticks() - clock->lag;
    return true;
}

/* A counter that has stopped makes a new shortest call, so that is when to look for one. */
BAREPROF_INLINE bool bareprof_exit_quickly(uintptr_t address, uintptr_t sp)
{
    struct bareprof_running_clock *clock = &bareprof_clock;
    const struct bareprof_call *call = clock->top;
    if (clock->exit_gate != BAREPROF_GATE_OPEN || call->quick != address || call->sp != sp) {
        return false;
    }
    struct bareprof_timed *slot = call->slot;
    uint32_t lag = clock->lag + clock->quick.inner;
    uint32_t now = bareprof_clock_ticks();
    int32_t ticks = (int32_t)(now - lag - call->start);
    if (BAREPROF_SELDOM(ticks < slot->least)) {
        if (bareprof_clock_ticks() == now) {
            return false;
        }
        slot->least = ticks;
    }
    clock->lag = lag + clock->quick.outer + (call->depth != 0 ? clock->nesting : 0);
    clock->top = call->parent;
    bareprof_count_hit(slot, ticks);
    if (BAREPROF_SELDOM(ticks > slot->most)) { /* a plain maximum may cost more at a tie */
        slot->most = ticks;
    }
    slot->depth = call->depth;
    bareprof_charge(call, ticks);
    return true;
}

BAREPROF_NAMED void __cyg_profile_func_enter(void *function, void *call_site)
{
    uintptr_t sp = BAREPROF_ENTRY_SP;
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked) && !bareprof_enter_quickly((uintptr_t)function, sp)) {
        bareprof_detour_enter((uintptr_t)function, (uintptr_t)call_site, sp, masked);
    }
    bareprof_unmask(masked);
}

BAREPROF_NAMED void __cyg_profile_func_exit(void *function, void *call_site)
{
    (void)call_site;
    uintptr_t sp = BAREPROF_ENTRY_SP;
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked) && !bareprof_exit_quickly((uintptr_t)function, sp)) {
        bareprof_detour_exit((uintptr_t)function, sp, masked);
    }
    bareprof_unmask(masked);
}

#endif
