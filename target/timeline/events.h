/* The timeline: what the rest of the runtime calls. */
#ifndef BAREPROF_TIMELINE_EVENTS_H
#define BAREPROF_TIMELINE_EVENTS_H

#include "../runtime.h"

#ifdef BAREPROF_TIMELINE

#include "passes.h"
#include "tasks.h"

/* ---- timeline.c. These mask interrupts themselves, for short steps. ---- */

/* Measures the clock's rate. Once, before the sampler runs. */
BAREPROF_UNTRACED void bareprof_timeline_calibrate(void);

/* While disabled, the table is left alone and may be zeroed. Call it after a change of mode. */
BAREPROF_UNTRACED void bareprof_timeline_enable(bool enable);

/* After a change of mode that leaves the hooks open. Interrupts must be masked. */
BAREPROF_INLINE void bareprof_timeline_change_mode(void)
{
    bareprof_stream.limit = bareprof_control.ring.head;
}

/* Around the sampler's work on an event, for which it was held off for `waited` ticks. */
BAREPROF_UNTRACED void bareprof_timeline_sampler_enter(uint32_t waited);
BAREPROF_UNTRACED void bareprof_timeline_sampler_exit(void);

/* Takes the place of bareprof_ring_put for a sample's record. `now`: it was taken just now. */
BAREPROF_UNTRACED bool bareprof_timeline_sample(const uint32_t *words, uint32_t count, bool now);

BAREPROF_UNTRACED void bareprof_timeline_notice(enum bareprof_notice notice);
BAREPROF_UNTRACED void bareprof_timeline_fault(void);

/* ---- Around a handler, with interrupts masked. The first returns what the second takes. ---- */

BAREPROF_INLINE struct bareprof_passes *bareprof_timeline_enter(uint32_t number, uintptr_t masked)
{
    uint32_t index = number % BAREPROF_TIMELINE_SLOTS;
    struct bareprof_passes *passes = &bareprof_timeline.passes[index];
    if (BAREPROF_SELDOM(passes->key != BAREPROF_HANDLER_KEY(number))) {
        return bareprof_begin_pass(BAREPROF_KIND_ENTER, BAREPROF_HANDLER_KEY(number), index,
                                   masked);
    }
    bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_ENTER, index));
    passes->start = bareprof_stream.now;
    return passes;
}

BAREPROF_INLINE void bareprof_timeline_exit(struct bareprof_passes *passes)
{
    if (bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_EXIT, 0))) {
        bareprof_count_pass(passes, bareprof_stream.now);
    }
}

#else

struct bareprof_passes;
#define bareprof_timeline_calibrate() ((void)0)
#define bareprof_timeline_enable(enable) ((void)(enable))
#define bareprof_timeline_change_mode() ((void)0)
#define bareprof_timeline_sampler_enter(waited) ((void)(waited))
#define bareprof_timeline_sampler_exit() ((void)0)
#define bareprof_timeline_notice(notice) ((void)0)
#define bareprof_timeline_fault() ((void)0)
#define bareprof_timeline_create(handle, name) ((void)(handle), (void)(name))
#define bareprof_timeline_switch(handle, name, masked) ((void)(handle), (void)(name))
#define bareprof_timeline_ready(handle, name, masked) ((void)(handle), (void)(name))
#define bareprof_timeline_wait(wait, object, name, masked)                                         \
    ((void)(wait), (void)(object), (void)(name))
#define bareprof_timeline_enter(number, masked) ((void)(number), (struct bareprof_passes *)NULL)
#define bareprof_timeline_exit(passes) ((void)(passes))

#endif

#endif
