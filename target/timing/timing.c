/* Turns timing on and off, keeps interrupts out of it, and does its share of the sampler's work. */
#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "../hooks/handlers.h"
#include "tracks.h"

/* Long calls are booked as they go, so that 32 bits hold what is left, and so that a host sees
 * them in a target that was never stopped. */
#define LONG_CALL (1 << 20)
#define BOOKING_INTERVAL (1u << 22)

/* A counter has stopped if it is the same for so many readings, or if it is coarse, samples. */
#define STILL_READINGS 4u
#define STILL_SAMPLES 16u

/* What the sampler's visits tell, in ticks of the counter. */
static struct {
    uint32_t left_at;
    uint32_t gap; /* from the end of the last to the start of this one */
    uint32_t since_booking;
    uint32_t still; /* gaps of 0 in a row */
} BAREPROF_PER_CORE(bareprof_visits);

BAREPROF_COLD static void bareprof_change_state(enum bareprof_timing_state state, uintptr_t masked)
{
    bareprof_tracks.state = state;
    for (uint32_t index = 0; index < BAREPROF_TRACKS; index++) {
        bareprof_breathe(masked);
        bareprof_settle(bareprof_track_at(index), masked);
    }
}

BAREPROF_INLINE void bareprof_publish(void)
{
    struct bareprof_timing_header *header = &bareprof_timing.header;
    header->counter_ticks = bareprof_calibration.rate.counter_ticks;
    header->timer_ticks = bareprof_calibration.rate.timer_ticks;
    header->fraction_bits = bareprof_clock.by_cycles ? 0 : BAREPROF_STEADY_FRACTION;
    header->call_cost = bareprof_clock.quick.inner + bareprof_clock.quick.outer;
    bareprof_timing.notes.flags &= ~BAREPROF_TIMING_HANDLERS_APART;
    if (bareprof_handlers_hooked()) {
        bareprof_timing.notes.flags |= BAREPROF_TIMING_HANDLERS_APART;
    }
}

BAREPROF_COLD void bareprof_timing_enable(bool enable)
{
    uintptr_t masked = bareprof_mask();
    if (enable != (bareprof_tracks.state != BAREPROF_TIMING_OFF)) {
        struct bareprof_track *held = bareprof_hold_track();
        bareprof_publish();
        bareprof_change_state(enable ? BAREPROF_TIMING_ON : BAREPROF_TIMING_OFF, masked);
        bareprof_visits.left_at = bareprof_release_track(held);
    }
    bareprof_unmask(masked);
}

BAREPROF_INLINE bool bareprof_counter_ticks(void)
{
    return bareprof_calibration.fine
               ? bareprof_counter_moves(bareprof_clock.by_cycles, STILL_READINGS)
               : bareprof_visits.still < STILL_SAMPLES;
}

void bareprof_check_counter(uintptr_t masked)
{
    if (bareprof_tracks.state == BAREPROF_TIMING_ON && !bareprof_counter_ticks()) {
        bareprof_timing.notes.stalls++;
        bareprof_change_state(BAREPROF_TIMING_STALLED, masked);
    }
    if (bareprof_tracks.state == BAREPROF_TIMING_STALLED) {
        bareprof_counter_start(bareprof_clock.by_cycles);
        if (bareprof_counter_ticks()) {
            bareprof_change_state(BAREPROF_TIMING_ON, masked);
        }
    }
}

/* Whoever has calls on these tracks cannot run before the sampler has returned. */
BAREPROF_COLD static void bareprof_book_long_calls(uintptr_t masked)
{
    for (uint32_t index = 0; index < BAREPROF_TRACKS; index++) {
        bareprof_breathe(masked);
        struct bareprof_track *track = bareprof_track_at(index);
        for (struct bareprof_call *call = track->top;
             call->parent != NULL && track->detached == NULL &&
             bareprof_tracks.state == BAREPROF_TIMING_ON;
             call = call->parent) {
            if ((int32_t)(track->time - call->start) >= LONG_CALL) {
                bareprof_book(call, track->time);
            }
            bareprof_breathe(masked);
        }
    }
}

/* What the sampler finds now stands for all the time since it last looked. */
BAREPROF_INLINE void bareprof_account_for_gap(uintptr_t masked)
{
    uint32_t gap = bareprof_visits.gap;
    bareprof_visits.gap = 0;
    bareprof_visits.since_booking += gap;
    /* The sampler's is the only hold unless it broke into a hook or a handler. */
    if (bareprof_tracks.state == BAREPROF_TIMING_ON && bareprof_tracks.levels == 0 &&
        bareprof_tracks.thread->holds == 1) {
        bareprof_check_thread(gap, masked);
    }
}

void bareprof_timing_slept(void)
{
    if (bareprof_thread_is_guessed()) {
        uintptr_t masked = bareprof_mask();
        uint32_t suspended = bareprof_timing_suspend();
        bareprof_account_for_gap(masked);
        bareprof_timing_resume(suspended);
        bareprof_unmask(masked);
    }
}

void bareprof_timing_attend(void)
{
    uintptr_t masked = bareprof_mask();
    bareprof_visits.still = bareprof_visits.gap == 0 ? bareprof_visits.still + 1 : 0;
    bareprof_check_counter(masked);
    bareprof_breathe(masked);
    bareprof_account_for_gap(masked);
    if (bareprof_tracks.state == BAREPROF_TIMING_ON && bareprof_thread_unprivileged()) {
        bareprof_timing.notes.flags |= BAREPROF_TIMING_UNPRIVILEGED;
    }
    if (bareprof_tracks.state == BAREPROF_TIMING_ON &&
        bareprof_visits.since_booking >= BOOKING_INTERVAL) {
        bareprof_visits.since_booking = 0;
        bareprof_publish();
        bareprof_book_long_calls(masked);
    }
    bareprof_unmask(masked);
}

/* The held track is passed on as its offset, which fits 32 bits on every core. */
#define NOT_HELD 0u    /* before the first start */
#define LEVEL_SHIFT 24 /* above it: one more than the level that a handler was given, or 0 */

BAREPROF_INLINE uint32_t bareprof_hold_current(void)
{
    bareprof_tracks.current->holds++;
    return (uint32_t)((char *)bareprof_tracks.current - (char *)&bareprof_tracks);
}

BAREPROF_INLINE uint32_t bareprof_release_offset(uint32_t offset, uint32_t unseen)
{
    bool ran = bareprof_tracks.clock_runs;
    uint32_t ticks = bareprof_release_track((void *)((char *)&bareprof_tracks + offset));
    bareprof_clock.lag += ran ? 0 : unseen;
    return ticks;
}

uint32_t bareprof_timing_suspend(void)
{
    if (bareprof_tracks.ready != BAREPROF_MAGIC) {
        return NOT_HELD;
    }
    uintptr_t masked = bareprof_mask();
    bareprof_visits.gap += bareprof_stop_clock() - bareprof_visits.left_at;
    uint32_t suspended = bareprof_hold_current();
    bareprof_unmask(masked);
    return suspended;
}

void bareprof_timing_resume(uint32_t suspended)
{
    if (suspended == NOT_HELD) {
        return;
    }
    uintptr_t masked = bareprof_mask();
    bareprof_visits.left_at = bareprof_release_offset(suspended, bareprof_clock.sampler);
    bareprof_unmask(masked);
}

/* A handler that has timed code gets its track at once, so that its calls are routine. One that may
 * switch tasks unannounced does not, since its outermost exit is where that is noticed. */
BAREPROF_INLINE uint32_t bareprof_open_level(uint32_t handler)
{
    uint32_t level = bareprof_tracks.levels;
    struct bareprof_track *track = &bareprof_tracks.handlers[level % BAREPROF_HANDLER_TRACKS];
    if (handler == 0 || level == BAREPROF_HANDLER_TRACKS || bareprof_has_calls(track) ||
        bareprof_thread_is_guessed()) {
        return 0;
    }
    track->handler = handler;
    track->dispatched = true;
    track->root.sp = BAREPROF_ENTRY_SP + BAREPROF_REACH / 4;
    track->holds++;
    bareprof_set_levels(level + 1);
    bareprof_release_track(track);
    return (level + 1) << LEVEL_SHIFT;
}

uint32_t bareprof_timing_interrupt(uint32_t handler)
{
    if (bareprof_tracks.ready != BAREPROF_MAGIC) {
        return NOT_HELD;
    }
    bareprof_stop_clock();
    uint32_t interrupted = bareprof_hold_current();
    if ((bareprof_tracks.timed_handlers >> handler % 32 & 1) != 0) {
        interrupted |= bareprof_open_level(handler);
    }
    return interrupted;
}

void bareprof_timing_return(uint32_t interrupted)
{
    uint32_t opened = interrupted >> LEVEL_SHIFT;
    if (opened != 0 && opened <= bareprof_tracks.levels) {
        bareprof_stop_clock();
        bareprof_set_levels(opened - 1);
    }
    if (interrupted != NOT_HELD) {
        bareprof_release_offset(interrupted % (1u << LEVEL_SHIFT), bareprof_clock.handler);
    }
}

#endif
