/* The hooks' way for all that is not routine: a first call, another task or handler, a jump. */
#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "tracks.h"

/* Handlers nest, so their tracks are a stack. */
BAREPROF_INLINE struct bareprof_track *bareprof_find_handler(uint32_t handler, uintptr_t masked)
{
    uint32_t levels = bareprof_tracks.levels;
    for (uint32_t level = 0; level < levels; level++) {
        if (bareprof_tracks.handlers[level].handler == handler) {
            bareprof_set_levels(level + 1);
            return bareprof_tracks.current;
        }
    }
    if (levels == BAREPROF_HANDLER_TRACKS) {
        return &bareprof_tracks.spare;
    }
    struct bareprof_track *track = &bareprof_tracks.handlers[levels];
    track->handler = handler;
    track->dispatched = false;
    bareprof_tracks.timed_handlers |= 1u << handler % 32;
    bareprof_set_levels(levels + 1);
    if (bareprof_has_calls(track)) {
        track->holds++;
        bareprof_abandon(track, masked); /* of a handler that never returned */
        track->holds--;
    }
    return track;
}

/* Holds the track of whoever called the hook. */
BAREPROF_UNTRACED static struct bareprof_track *bareprof_hold_own(uintptr_t sp, uintptr_t leaving,
                                                                  uintptr_t masked)
{
    struct bareprof_track *held = bareprof_hold_track();
    bareprof_breathe(masked);
    uint32_t handler = bareprof_running_handler();
    struct bareprof_track *own = handler != 0 ? bareprof_find_handler(handler, masked)
                                              : bareprof_find_thread(sp, leaving, masked);
    held->holds--;
    own->holds++;
    bareprof_breathe(masked);
    return own;
}

/* `unseen` is what the rest of the hook will cost whoever runs next. */
BAREPROF_UNTRACED static void bareprof_release_own(struct bareprof_track *track, uint32_t unseen,
                                                   uintptr_t masked)
{
    if (bareprof_running_handler() == 0) {
        bareprof_tracks.thread = track; /* another may have come and gone unannounced */
        bareprof_set_levels(0);
    } else if (track == bareprof_tracks.current && track->handler != 0 && !track->dispatched &&
               !bareprof_has_calls(track)) {
        bareprof_follow_kernel(masked);
        bareprof_set_levels(bareprof_tracks.levels - 1);
    }
    bareprof_release_track(track);
    bareprof_clock.lag += unseen;
}

/* The table must not change after timing was turned off, which may happen at any breath. */
BAREPROF_UNTRACED static void bareprof_end_top(struct bareprof_track *track, uintptr_t masked)
{
    bareprof_settle(track, masked);
    bareprof_end_call(track);
    bareprof_breathe(masked);
}

/* Ends the calls whose stack frames lie below `sp`. */
BAREPROF_COLD static void bareprof_end_below(struct bareprof_track *track, uintptr_t sp,
                                             bool inlined, uintptr_t masked)
{
    if (track->skipped_sp < sp) {
        track->skipped = 0;
    }
    while (track->top != &track->root && track->skipped == 0) {
        const struct bareprof_call *call = track->top;
        bool inside = inlined && call->parent != &track->root && call->parent->sp == sp &&
                      !bareprof_is_region(call);
        if (call->sp > sp || (call->sp == sp && !inside)) {
            break;
        }
        track->time -= bareprof_clock.quick.inner / 2;
        bareprof_end_top(track, masked);
        track->time -= bareprof_clock.quick.outer / 2;
    }
}

BAREPROF_INLINE bool bareprof_begin_on(struct bareprof_track *track, uintptr_t address, bool region,
                                       uintptr_t sp, uintptr_t masked)
{
    if (track == &bareprof_tracks.spare) {
        return false;
    }
    if (track->skipped == 0 && bareprof_begin_call(track, address, region, sp, masked)) {
        return true;
    }
    /* The room may be held by calls that a jump left unseen. */
    bareprof_end_below(track, sp, false, masked);
    if (track->skipped == 0 && bareprof_begin_call(track, address, region, sp, masked)) {
        return true;
    }
    track->skipped_sp = track->skipped++ == 0 ? sp : track->skipped_sp;
    return false;
}

BAREPROF_NAMED void bareprof_detour_enter(uintptr_t address, uintptr_t mark, uintptr_t sp,
                                          uintptr_t masked)
{
    if (bareprof_tracks.ready != BAREPROF_MAGIC) {
        return;
    }
    bareprof_clock.lag += bareprof_clock.entry_detour.outer;
    struct bareprof_track *track = bareprof_hold_own(sp, 0, masked);
    if (bareprof_begin_on(track, address, mark == (uintptr_t)BAREPROF_REGION_MARK, sp, masked)) {
        bareprof_settle(track, masked);
    } else {
        bareprof_timing.header.lost_depth += bareprof_tracks.state == BAREPROF_TIMING_ON;
    }
    if (bareprof_tracks.state == BAREPROF_TIMING_STALLED) {
        bareprof_timing.notes.lost_counter++;
    }
    bareprof_release_own(track, bareprof_clock.entry_detour.inner, masked);
}

/* Calls above the match were left by a jump. With no match, this one began before the start. */
BAREPROF_INLINE void bareprof_end_match(struct bareprof_track *track, uintptr_t address,
                                        uintptr_t masked)
{
    const struct bareprof_call *call = track->top;
    for (; call != &track->root && bareprof_address_of(call) != address; call = call->parent) {
        bareprof_breathe(masked);
    }
    const struct bareprof_call *below = call != &track->root ? call->parent : track->top;
    while (track->top != below && track->top != &track->root) {
        bareprof_end_top(track, masked);
    }
}

BAREPROF_NAMED void bareprof_detour_exit(uintptr_t address, uintptr_t sp, uintptr_t masked)
{
    const struct bareprof_running_clock *clock = &bareprof_clock;
    if (bareprof_tracks.ready != BAREPROF_MAGIC) {
        return;
    }
    bareprof_clock.lag += clock->quick.inner + clock->exit_detour.inner;
    struct bareprof_track *track = bareprof_hold_own(sp, address, masked);
    bareprof_check_counter(masked);
    if (track->skipped != 0) {
        track->skipped--;
    } else {
        bareprof_end_match(track, address, masked);
    }
    bareprof_release_own(track, clock->quick.outer + clock->exit_detour.outer, masked);
}

void bareprof_timing_jump(uintptr_t sp, bool inlined)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked) && bareprof_tracks.ready == BAREPROF_MAGIC) {
        struct bareprof_track *track = bareprof_hold_own(BAREPROF_ENTRY_SP, 0, masked);
        bareprof_end_below(track, sp, inlined, masked);
        bareprof_release_own(track, 0, masked);
    }
    bareprof_unmask(masked);
}

#endif
