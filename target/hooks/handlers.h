/* The hooks around an interrupt handler, for timing and the timeline alike. */
#ifndef BAREPROF_HOOKS_HANDLERS_H
#define BAREPROF_HOOKS_HANDLERS_H

#include "../arch/hooks.h"

#ifdef BAREPROF_HOOKED

#include "../timeline/events.h"
#include "../timing/timing.h"

enum bareprof_hooking {
    BAREPROF_HOOKING_NONE,
    BAREPROF_HOOKING_ALL,
    BAREPROF_HOOKING_SOME, /* a handler looks at its exception frame, and runs without hooks */
};
extern enum bareprof_hooking bareprof_hooking;

BAREPROF_INLINE bool bareprof_handlers_hooked(void)
{
    return bareprof_hooking == BAREPROF_HOOKING_ALL;
}

BAREPROF_INLINE void bareprof_call_handler(uint32_t number, bareprof_handler_fn *const *handler)
{
    if (!bareprof_core_is_profiled()) {
        (*handler)();
        return;
    }
    uintptr_t masked = bareprof_mask();
    uint32_t interrupted = bareprof_timing_interrupt(number);
    struct bareprof_passes *passes = bareprof_timeline_enter(number, masked);
    bareprof_unmask(masked);

    (*handler)();

    masked = bareprof_mask();
    bareprof_timeline_exit(passes);
    bareprof_timing_return(interrupted);
    bareprof_unmask(masked);
}

#endif

/* Where the CPU has a table of handlers, these put the hooks around them: once at the first start,
 * and from the sampler for those that the firmware has added since. */
#if defined(BAREPROF_HOOKED_VECTORS)
extern bool bareprof_vectors_hooked;
BAREPROF_UNTRACED void bareprof_hook_handlers(void);
BAREPROF_UNTRACED void bareprof_hook_new_handlers(void);
#else
#define bareprof_hook_handlers() ((void)0)
#define bareprof_hook_new_handlers() ((void)0)
#endif

#endif
