/* All that is not routine in timing: a first call, another task or handler, a jump, a stop. */
#include "../arch/interrupts.h"

#ifdef BAREPROF_TIMING

#include "calls.h"
#include "slots.h"

/* The main thread, four levels of handlers, the tasks, and one that times nothing for the rest. */
#ifdef BAREPROF_TASKS
#include "../tasks/tasks.h"
#define TRACKS (6 + BAREPROF_TASK_SLOTS)
#else
#define TRACKS 6
#endif

/* Long calls are booked as they go, so that 32 bits hold what is left, and so that a host sees
 * them in a target that was never stopped. */
#define LONG_CALL (1 << 20)
#define BOOKING_INTERVAL (1u << 22)

struct bareprof_track {
    struct bareprof_call root;
    struct bareprof_call *top;
    uint32_t time;    /* its clock, while it does not run */
    uint32_t handler; /* these two say whose it is */
    uint32_t task;
    uint32_t victim_handler; /* and these, whom its handler interrupted */
    uint32_t victim_task;
    uint32_t skipped; /* calls under way above `top` for which there was no room */
    uintptr_t skipped_sp;
};

struct bareprof_clock bareprof_clock BAREPROF_NAMED;

static struct bareprof_tracks {
    struct bareprof_track *running;
    struct bareprof_call *free; /* linked by `next` */
    bool enabled;
    uint32_t booked_at;
    struct bareprof_track all[TRACKS];
    struct bareprof_call calls[BAREPROF_TIMING_DEPTH];
} bareprof_tracks;

#define SPARE_TRACK (&bareprof_tracks.all[TRACKS - 1])
#define EACH_TRACK(track)                                                                          \
    struct bareprof_track *track =                                                                 \
        bareprof_tracks.all; /* NOLINT: a declaration takes no parentheses */                      \
    (track) <= SPARE_TRACK;                                                                        \
    (track)++

BAREPROF_INLINE uint32_t bareprof_salt(const struct bareprof_track *track)
{
    return (uint32_t)(uintptr_t)track * BAREPROF_HASH_MULTIPLIER;
}

/* Stops the running track's clock. */
BAREPROF_INLINE struct bareprof_track *bareprof_hold(void)
{
    uint32_t ticks = bareprof_clock_ticks();
    struct bareprof_track *track = bareprof_tracks.running;
    track->time = ticks - bareprof_clock.lag;
    track->top = bareprof_clock.top;
    return track;
}

/* Lets a track's clock run on, and points the hooks at it. */
BAREPROF_UNTRACED static void bareprof_release(struct bareprof_track *track)
{
    struct bareprof_clock *clock = &bareprof_clock;
    bool quick = track->skipped == 0;
#ifdef BAREPROF_TIMING_IN_ASSEMBLY
    quick = quick && !BAREPROF_COUNTER_IS_DRIVER(clock->counter); /* it can read only a register */
#endif
    uint32_t gate = bareprof_tracks.enabled && quick ? BAREPROF_GATE_OPEN : 0;
    bareprof_tracks.running = track;
    clock->exit_gate = gate;
    /* A handler's outermost call must come here, to be marked as the one that ends it. */
    clock->entry_gate =
        track->handler != 0 && track->top == &track->root ? 0 : gate ^ track->handler;
    clock->salt = bareprof_salt(track);
    clock->task = track->handler != 0 ? bareprof_running_task(false) : track->task;
    clock->top = track->top;
    clock->lag = bareprof_clock_ticks() - track->time;
}

BAREPROF_UNTRACED static struct bareprof_track *bareprof_find_track(uint32_t handler, uint32_t task)
{
    struct bareprof_track *found = SPARE_TRACK;
    for (struct bareprof_track *track = bareprof_tracks.all; track < SPARE_TRACK; track++) {
        if (track->handler == handler && track->task == task) {
            return track;
        }
        if (track->top == &track->root && track->skipped == 0 && track != bareprof_tracks.running) {
            found = track;
        }
    }
    found->handler = handler;
    found->task = task;
    return found;
}

/* Holds the clock, and returns the track of whoever called the hook. */
BAREPROF_INLINE struct bareprof_track *bareprof_hold_own(void)
{
    struct bareprof_track *before = bareprof_hold();
    uint32_t handler = bareprof_running_handler() | bareprof_clock.pretend;
    uint32_t task = handler != 0 ? 0 : bareprof_running_task(false);
    if (before->handler == handler && before->task == task) {
        return before;
    }
    uint32_t victim_handler = before->handler;
    uint32_t victim_task = before->task;
    struct bareprof_track *track = bareprof_find_track(handler, task);
    if (track->top == &track->root) {
        track->victim_handler = victim_handler;
        track->victim_task = victim_task;
    }
    return track;
}

BAREPROF_INLINE uintptr_t bareprof_address_of(const struct bareprof_call *call)
{
    return call->quick != 0 ? call->quick : call->address;
}

/* Makes the call's exit take the detour. */
BAREPROF_UNTRACED static void bareprof_watch(struct bareprof_call *call)
{
    if (call->quick != 0) {
        call->address = call->quick;
        call->quick = 0;
        call->booked = 0;
        call->state = BAREPROF_CALL_WHOLE;
    }
}

/* Moves the call's time so far into its slot. */
BAREPROF_UNTRACED static void bareprof_book(struct bareprof_call *call, uint32_t time)
{
    bareprof_watch(call);
    if (call->state == BAREPROF_CALL_WHOLE) {
        call->state = BAREPROF_CALL_BOOKED;
        call->slot->unfinished++;
    }
    int32_t ticks = (int32_t)(time - call->start);
    call->start = time;
    call->booked += ticks;
    call->slot->partial += ticks;
    bareprof_charge(call, ticks);
}

BAREPROF_UNTRACED static void bareprof_end_top(struct bareprof_track *track)
{
    struct bareprof_call *call = track->top;
    struct bareprof_timed *slot = call->slot;
    track->top = call->parent;
    if (call->quick != 0 || call->state == BAREPROF_CALL_WHOLE) {
        bareprof_pop(call, track->time);
        return;
    }
    bareprof_book(call, track->time);
    slot->depth = call->depth;
    if (call->state == BAREPROF_CALL_BOOKED) {
        int64_t ticks = call->booked;
        slot->partial -= ticks;
        slot->unfinished--;
        bareprof_count_hit(
            slot, ticks,
            (int32_t)(ticks < BAREPROF_EXTREME_EXACT
                          ? ticks
                          : BAREPROF_EXTREME_EXACT + (ticks >> BAREPROF_EXTREME_SHIFT)));
    }
}

/* Ends the calls whose stack frames lie below `sp`. */
BAREPROF_UNTRACED static void bareprof_end_below(struct bareprof_track *track, uintptr_t sp,
                                                 bool inlined)
{
    if (track->skipped_sp < sp) {
        track->skipped = 0;
    }
    while (track->top != &track->root && track->skipped == 0) {
        const struct bareprof_call *call = track->top;
        bool inside = inlined && call->parent->sp == sp && !bareprof_is_region(call->slot);
        if (call->sp > sp || (call->sp == sp && !inside)) {
            break;
        }
        track->time -= bareprof_clock.quick.inner / 2;
        bareprof_end_top(track);
        track->time -= bareprof_clock.quick.outer / 2;
    }
}

/* Room for a call above the track's top, or NULL. */
BAREPROF_UNTRACED static struct bareprof_call *bareprof_make_room(struct bareprof_track *track)
{
    struct bareprof_call *top = track->top;
    if (top->next != NULL || track == SPARE_TRACK) {
        return top->next;
    }
    for (EACH_TRACK(other)) {
        if (bareprof_tracks.free == NULL) {
            bareprof_tracks.free = other->top->next;
            other->top->next = NULL;
        }
    }
    struct bareprof_call *call = bareprof_tracks.free;
    if (call != NULL) {
        bareprof_tracks.free = call->next;
        call->next = NULL;
        call->parent = top;
        top->next = call;
    }
    return call;
}

BAREPROF_NAMED void bareprof_detour_enter(uintptr_t address, uintptr_t mark, uintptr_t sp)
{
    if (bareprof_clock.ready != BAREPROF_MAGIC) {
        return;
    }
    struct bareprof_track *track = bareprof_hold_own();
    bool enabled = bareprof_tracks.enabled;
    struct bareprof_call *call = track->skipped == 0 ? bareprof_make_room(track) : NULL;
    if (call == NULL) {
        /* The room may be held by calls that a jump left unseen. */
        bareprof_end_below(track, sp, false);
        call = track->skipped == 0 ? bareprof_make_room(track) : NULL;
    }

    track->time -= bareprof_clock.entry_detour.outer;
    if (call == NULL) {
        track->skipped_sp = track->skipped++ == 0 ? sp : track->skipped_sp;
        bareprof_timing.header.lost_depth += enabled;
    } else {
        bool region = mark == (uintptr_t)BAREPROF_REGION_MARK;
        struct bareprof_timed *slot = bareprof_untimed(region);
        if (enabled) {
            slot = bareprof_claim_slot(address, bareprof_salt(track), region);
            bareprof_timing.header.lost_slots += slot == bareprof_untimed(region);
        }
        bareprof_push(call, slot, address, sp);
        call->start = track->time;
        if (track->top == &track->root && track->handler != 0) {
            bareprof_watch(call);
        }
        track->top = call;
    }
    track->time -= bareprof_clock.entry_detour.inner;
    bareprof_release(track);
}

BAREPROF_NAMED void bareprof_detour_exit(uintptr_t address)
{
    if (bareprof_clock.ready != BAREPROF_MAGIC) {
        return;
    }
    struct bareprof_track *track = bareprof_hold_own();
    track->time -= bareprof_clock.quick.inner + bareprof_clock.interrupt.inner;
    if (track->skipped != 0) {
        track->skipped--;
    } else {
        /* Calls above the match were left by a jump. With no match, this one began before the
         * start. */
        struct bareprof_call *call = track->top;
        while (call != &track->root && bareprof_address_of(call) != address) {
            call = call->parent;
        }
        while (call != &track->root && track->top != call->parent) {
            bareprof_end_top(track);
        }
    }
    track->time -= bareprof_clock.quick.outer;

    if (track->handler != 0 && track->top == &track->root && track->skipped == 0) {
        uint32_t task = track->victim_task != 0 ? bareprof_running_task(true) : 0;
        bareprof_tracks.running = track;
        track = bareprof_find_track(track->victim_handler, task);
        track->time -= bareprof_clock.interrupt.outer;
    }
    bareprof_release(track);
}

void bareprof_timing_jump(uintptr_t sp, bool inlined)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_clock.ready == BAREPROF_MAGIC) {
        struct bareprof_track *track = bareprof_hold_own();
        bareprof_end_below(track, sp, inlined);
        bareprof_release(track);
    }
    bareprof_unmask(masked);
}

/* Calls go on being followed while timing is off, in slots that are outside the table. */
BAREPROF_UNTRACED static void bareprof_detach(struct bareprof_track *track)
{
    for (struct bareprof_call *call = track->top; call != &track->root; call = call->parent) {
        bareprof_book(call, track->time);
        call->state = BAREPROF_CALL_BROKEN;
        call->slot->depth = call->depth;
        call->slot = bareprof_untimed(bareprof_is_region(call->slot));
    }
}

BAREPROF_UNTRACED static void bareprof_attach(struct bareprof_track *track)
{
    for (struct bareprof_call *call = &track->root; call != track->top;) {
        call = call->next;
        bareprof_watch(call);
        call->state = BAREPROF_CALL_BROKEN;
        call->slot = bareprof_claim_slot(call->address, bareprof_salt(track),
                                         bareprof_is_region(call->slot));
        call->depth = call->slot->depth++;
        call->start = track->time;
    }
}

void bareprof_timing_enable(bool enable)
{
    if (enable == bareprof_tracks.enabled) {
        return;
    }
    struct bareprof_track *running = bareprof_hold();
    bareprof_tracks.enabled = enable;
    for (EACH_TRACK(track)) {
        (enable ? bareprof_attach : bareprof_detach)(track);
    }
    bareprof_publish_calibration();
    bareprof_release(running);
}

uint32_t bareprof_timing_suspend(void)
{
    return bareprof_clock_ticks() - bareprof_clock.lag;
}

void bareprof_timing_resume(uint32_t time)
{
    if (bareprof_tracks.enabled && time - bareprof_tracks.booked_at >= BOOKING_INTERVAL) {
        bareprof_tracks.booked_at = time;
        bareprof_hold()->time = time;
        for (EACH_TRACK(track)) {
            for (struct bareprof_call *call = track->top; call != &track->root;
                 call = call->parent) {
                if ((int32_t)(track->time - call->start) >= LONG_CALL) {
                    bareprof_book(call, track->time);
                }
            }
        }
    }
    bareprof_clock.lag = bareprof_clock_ticks() - time + bareprof_clock.sampler;
}

void bareprof_tracks_open(void)
{
    for (uint32_t i = 0; i < BAREPROF_TIMING_DEPTH; i++) {
        bareprof_tracks.calls[i].next = bareprof_tracks.free;
        bareprof_tracks.free = &bareprof_tracks.calls[i];
    }
    for (EACH_TRACK(track)) {
        track->root.slot = bareprof_untimed(false);
        track->top = &track->root;
    }
    bareprof_clock.multiplier = BAREPROF_HASH_MULTIPLIER;
    bareprof_clock.slots = bareprof_timing.slots;
    bareprof_release(bareprof_tracks.all);
    bareprof_clock.ready = BAREPROF_MAGIC;
}

#endif
