/* Which track thread code is on. A scheduler that announces its switches makes that exact. Else a
 * switch shows only later, in the kernel's pointer to its task or in the stack pointer. Samples
 * then share out the time in between, which is right on average but not for one call. */
#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "../tasks/kernel.h"
#include "tracks.h"

/* How far below a fibre's innermost timed call a sample still counts as that fibre's. */
#define SAMPLE_REACH (8u * BAREPROF_REACH)

static struct {
    enum {
        ONE_STACK,
        FIBRES,
        KERNEL_POINTER,
        ANNOUNCED
    } told_by;
    uint32_t stack_choice; /* of the fibres */
} BAREPROF_PER_CORE(bareprof_threads);

#define MAIN_TRACK bareprof_tracks.threads

BAREPROF_INLINE bool bareprof_is_idle(const struct bareprof_track *track)
{
    return !bareprof_has_calls(track) && track->holds == 0 && track != bareprof_tracks.thread;
}

/* A task keeps its track while others are left, because each track has its own slots. */
BAREPROF_UNTRACED static struct bareprof_track *bareprof_task_track(uint32_t task, uintptr_t masked)
{
    if (task == 0) {
        return MAIN_TRACK;
    }
    struct bareprof_track *idle = &bareprof_tracks.spare;
    uint32_t home = (task * BAREPROF_HASH_MULTIPLIER >> 16) * BAREPROF_TASK_SLOTS >> 16;
    for (uint32_t i = 0; i < BAREPROF_TASK_SLOTS; i++, bareprof_breathe(masked)) {
        struct bareprof_track *track = MAIN_TRACK + 1 + home;
        home = home + 1 < BAREPROF_TASK_SLOTS ? home + 1 : 0;
        if (track->task == task) {
            return track;
        }
        if (bareprof_is_idle(track)) {
            idle = track;
            if (track->task == 0) {
                break;
            }
        }
    }
    if (!bareprof_is_idle(idle)) {
        return &bareprof_tracks.spare;
    }
    idle->task = task;
    return idle;
}

/* The track whose innermost call is the nearest at or above `sp`, within `reach`; or NULL. */
BAREPROF_UNTRACED static struct bareprof_track *bareprof_nearest(uintptr_t sp, uintptr_t reach,
                                                                 uintptr_t masked)
{
    struct bareprof_track *nearest = NULL;
    for (uint32_t i = 0; i < BAREPROF_THREAD_TRACKS; i++) {
        struct bareprof_track *track = MAIN_TRACK + i;
        if (bareprof_has_calls(track) && track->top->sp >= sp && track->top->sp - sp <= reach) {
            nearest = track;
            reach = track->top->sp - sp;
        }
        if (i % 4 == 3) {
            bareprof_breathe(masked);
        }
    }
    return nearest;
}

BAREPROF_UNTRACED static struct bareprof_track *bareprof_new_fibre(uintptr_t masked)
{
    for (uint32_t i = 0; i < BAREPROF_THREAD_TRACKS; i++) {
        bareprof_breathe(masked);
        if (bareprof_is_idle(MAIN_TRACK + i)) {
            bareprof_threads.told_by = FIBRES;
            return MAIN_TRACK + i;
        }
    }
    return &bareprof_tracks.spare;
}

BAREPROF_UNTRACED static void bareprof_estimate(struct bareprof_track *track)
{
    bareprof_watch(track->top);
    track->top->estimated = true;
}

/* A fibre's first call looks like any call with a large frame, if its stack lies below. Once code
 * further down the track runs again, `first` and the calls above it turn out to be a fibre's. */
BAREPROF_UNTRACED static void bareprof_split_off(struct bareprof_track *track,
                                                 struct bareprof_call *first, uintptr_t masked)
{
    const struct bareprof_call *top = track->top;
    struct bareprof_track *fibre = bareprof_new_fibre(masked);
    if (fibre == &bareprof_tracks.spare || track->top != top || track->detached != NULL) {
        return;
    }
    fibre->top = track->top;
    fibre->time = track->time;
    track->top = first->parent;
    track->top->next = fibre->root.next;
    if (track->top->next != NULL) {
        track->top->next->parent = track->top;
    }
    fibre->root.next = first;
    first->parent = &fibre->root;
    bareprof_estimate(fibre);
    bareprof_estimate(track);
}

/* For code that runs above the track's innermost call: whether it goes on from an earlier one. */
BAREPROF_UNTRACED static bool bareprof_goes_on(struct bareprof_track *track, uintptr_t sp,
                                               uintptr_t masked)
{
    struct bareprof_call *call = track->top;
    for (uint32_t left = BAREPROF_TIMING_DEPTH; left != 0 && call->parent != NULL; left--) {
        if (call->sp - sp <= BAREPROF_REACH) {
            return true;
        }
        struct bareprof_call *parent = call->parent;
        if (parent != &track->root && parent->sp - call->sp > BAREPROF_REACH) {
            bareprof_split_off(track, call, masked);
        }
        call = parent;
        bareprof_breathe(masked);
    }
    return false;
}

BAREPROF_INLINE struct bareprof_track *bareprof_stack_track(uintptr_t sp, uintptr_t leaving,
                                                            uintptr_t masked)
{
    struct bareprof_track *track = bareprof_tracks.thread;
    const struct bareprof_call *top = track->top;
    bool has_calls = bareprof_has_calls(track);
    /* A region may outlive the function that began it. */
    bool close = top->sp - sp + BAREPROF_REACH <= 2 * BAREPROF_REACH;
    if (has_calls && close) {
        return track;
    }
    bool below = has_calls && sp < top->sp;
    if (bareprof_threads.told_by == ONE_STACK && (below || !has_calls)) {
        return track;
    }
    struct bareprof_track *nearest = bareprof_nearest(sp, BAREPROF_REACH, masked);
    if (nearest != NULL) {
        return nearest;
    }
    if (!has_calls && track != &bareprof_tracks.spare) {
        return track;
    }
    if (!below && has_calls &&
        (bareprof_is_region(top) ? leaving == 0 || leaving == bareprof_address_of(top)
                                 : bareprof_goes_on(track, sp, masked))) {
        return track;
    }
    nearest = bareprof_nearest(sp, UINTPTR_MAX, masked);
    return nearest != NULL ? nearest : leaving != 0 ? track : bareprof_new_fibre(masked);
}

struct bareprof_track *bareprof_find_thread(uintptr_t sp, uintptr_t leaving, uintptr_t masked)
{
    struct bareprof_track *before = bareprof_tracks.thread;
    struct bareprof_track *track = before;
    if (bareprof_threads.told_by != ANNOUNCED) {
        uint32_t task = bareprof_kernel_task(false);
        if (task != 0) {
            bareprof_threads.told_by = KERNEL_POINTER;
        }
        if (bareprof_threads.told_by != KERNEL_POINTER) {
            bareprof_threads.stack_choice = bareprof_stack_choice();
            track = bareprof_stack_track(sp, leaving, masked);
        } else if (task != before->task || before == &bareprof_tracks.spare) {
            track = bareprof_task_track(task, masked);
        }
    }
    if (track != before && (bareprof_has_calls(track) || bareprof_has_calls(before))) {
        bareprof_estimate(before);
        bareprof_estimate(track);
        bareprof_timing.notes.unannounced += bareprof_tracks.state == BAREPROF_TIMING_ON;
    }
    if (!bareprof_has_calls(track)) {
        track->root.sp = sp + BAREPROF_REACH / 2; /* so that the next outermost call is routine */
    }
    bareprof_tracks.thread = track;
    bareprof_set_levels(0);
    return track;
}

void bareprof_follow_kernel(uintptr_t masked)
{
    if (bareprof_threads.told_by == KERNEL_POINTER) {
        uint32_t task = bareprof_kernel_task(true);
        if (task != bareprof_tracks.thread->task) {
            bareprof_tracks.thread = bareprof_task_track(task, masked);
        }
    }
}

bool bareprof_thread_is_guessed(void)
{
    return bareprof_threads.told_by == FIBRES || bareprof_threads.told_by == KERNEL_POINTER;
}

void bareprof_check_thread(uint32_t ticks, uintptr_t masked)
{
    struct bareprof_track *charged = bareprof_tracks.thread;
    struct bareprof_track *seen = NULL;
    if (bareprof_threads.told_by == FIBRES) {
        uintptr_t sp = bareprof_thread_sp(bareprof_threads.stack_choice);
        seen = bareprof_nearest(sp, SAMPLE_REACH, masked);
    } else if (bareprof_threads.told_by != ANNOUNCED) {
        uint32_t task = bareprof_kernel_task(false);
        seen = task != charged->task ? bareprof_task_track(task, masked) : NULL;
    }
    if (seen != NULL && seen != charged) {
        charged->time -= ticks;
        seen->time += ticks;
        bareprof_estimate(charged);
        bareprof_estimate(seen);
        bareprof_timing.notes.unannounced += bareprof_timing.notes.unannounced == 0;
    }
}

void bareprof_timing_switch(uint32_t task, uintptr_t masked)
{
    if (bareprof_tracks.ready == BAREPROF_MAGIC) {
        struct bareprof_track *held = bareprof_hold_track();
        bareprof_breathe(masked);
        bareprof_threads.told_by = ANNOUNCED;
        bareprof_tracks.thread = bareprof_task_track(task, masked);
        bareprof_set_levels(bareprof_tracks.levels);
        bareprof_release_track(held);
    }
}

BAREPROF_COLD void bareprof_timing_retire(uint32_t task)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_tracks.ready == BAREPROF_MAGIC) {
        struct bareprof_track *held = bareprof_hold_track();
        struct bareprof_track *track = bareprof_task_track(task, masked);
        if (track != &bareprof_tracks.spare && track != bareprof_tracks.thread) {
            bareprof_abandon(track, masked);
            track->holds = 0; /* the old task may have been switched out inside a hook */
        }
        bareprof_release_track(held);
    }
    bareprof_unmask(masked);
}

#endif
