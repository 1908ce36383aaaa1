/* Each task, fibre and level of interrupt has a track: a stack of calls, and a clock of its own
 * that stands still while another track runs and while the profiler does. So a call's time is the
 * difference of two readings. The running track's clock and top call are in `bareprof_clock`.
 *
 * Everything here needs interrupts masked. Work that can be long calls bareprof_breathe between
 * its steps, and leaves the tracks consistent there. */
#ifndef BAREPROF_TIMING_TRACKS_H
#define BAREPROF_TIMING_TRACKS_H

#include "quick.h"

#define BAREPROF_HANDLER_TRACKS 4u
#define BAREPROF_THREAD_TRACKS (1u + BAREPROF_TASK_SLOTS) /* main, then tasks or fibres */

struct bareprof_track {
    struct bareprof_call root; /* stands below the outermost call */
    struct bareprof_call *top;
    struct bareprof_call *detached; /* it and the calls above it are outside the table, or NULL */
    uint32_t time;                  /* its clock, while that stands */
    uint32_t holds;                 /* hooks and interrupts under way, which keep it standing */
    uint32_t handler;               /* these two say whose it is, and are 0 for main and fibres */
    uint32_t task;
    bool dispatched;  /* the hooks around its handler opened it, and will close it */
    uint32_t skipped; /* calls under way above `top` for which there was no room */
    uintptr_t skipped_sp;
};

enum bareprof_timing_state {
    BAREPROF_TIMING_OFF, /* calls are followed, but the table is left alone */
    BAREPROF_TIMING_ON,
    BAREPROF_TIMING_STALLED, /* as off, until the counter ticks again */
};

struct bareprof_track_set {
    uint32_t ready; /* BAREPROF_MAGIC. The hooks may run before RAM is initialised. */
    enum bareprof_timing_state state;
    struct bareprof_track *current; /* the innermost handler's, or else `thread` */
    struct bareprof_track *thread;
    bool clock_runs;         /* the current track's */
    uint32_t levels;         /* of `handlers`, in use */
    uint32_t timed_handlers; /* a bit for each, modulo 32, that has been seen to run timed code */
    struct bareprof_call *free; /* linked by `next` */
    struct bareprof_track handlers[BAREPROF_HANDLER_TRACKS];
    struct bareprof_track threads[BAREPROF_THREAD_TRACKS];
    struct bareprof_track spare; /* for whoever finds no track. Its clock never runs. */
};
extern struct bareprof_track_set BAREPROF_PER_CORE(bareprof_tracks);

#define BAREPROF_TRACKS (BAREPROF_HANDLER_TRACKS + BAREPROF_THREAD_TRACKS)

BAREPROF_INLINE struct bareprof_track *bareprof_track_at(uint32_t index)
{
    return index < BAREPROF_HANDLER_TRACKS
               ? &bareprof_tracks.handlers[index]
               : &bareprof_tracks.threads[index - BAREPROF_HANDLER_TRACKS];
}

BAREPROF_INLINE bool bareprof_has_calls(const struct bareprof_track *track)
{
    return track->top != &track->root || track->skipped != 0;
}

BAREPROF_INLINE uint32_t bareprof_salt(const struct bareprof_track *track)
{
    return BAREPROF_ADDRESS(track) * BAREPROF_HASH_MULTIPLIER;
}

/* Stops the current track's clock. Returns the counter's reading. */
BAREPROF_INLINE uint32_t bareprof_stop_clock(void)
{
    uint32_t ticks = bareprof_clock_ticks();
    if (bareprof_tracks.clock_runs) {
        bareprof_tracks.clock_runs = false;
        bareprof_tracks.current->time = ticks - bareprof_clock.lag;
        bareprof_tracks.current->top = bareprof_clock.top;
        bareprof_clock.entry_gate = bareprof_clock.exit_gate = 0;
    }
    return ticks;
}

/* ---- tracks.c ---- */

BAREPROF_UNTRACED void bareprof_tracks_open(void);

/* Stops the clock, and keeps that of the track that it returns from running until the release. */
BAREPROF_UNTRACED struct bareprof_track *bareprof_hold_track(void);

/* Lets the current track's clock run if nothing holds it. Returns the counter's reading. */
BAREPROF_UNTRACED uint32_t bareprof_release_track(struct bareprof_track *held);

/* Lets waiting interrupts in, unless the hook's caller had masked them. */
BAREPROF_UNTRACED void bareprof_breathe(uintptr_t masked);

/* Makes current the track of the innermost of so many handlers, or the thread's for none. */
BAREPROF_UNTRACED void bareprof_set_levels(uint32_t levels);

/* ---- calls.c ---- */

BAREPROF_INLINE uintptr_t bareprof_address_of(const struct bareprof_call *call)
{
    return call->quick != BAREPROF_CALL_WATCHED ? call->quick : call->address;
}

/* Where calls go that the table does not take: one slot for functions and one for regions. */
extern struct bareprof_timed BAREPROF_PER_CORE(bareprof_untimed)[2];

BAREPROF_INLINE bool bareprof_is_region(const struct bareprof_call *call)
{
    return call->slot == &bareprof_untimed[true] ||
           (call->slot->unfinished & BAREPROF_TIMED_REGION) != 0;
}

/* Makes the call's exit take the detour. */
BAREPROF_UNTRACED void bareprof_watch(struct bareprof_call *call);

/* Moves the call's time so far into its slot. */
BAREPROF_UNTRACED void bareprof_book(struct bareprof_call *call, uint32_t time);

/* Adds a call, which is outside the table until bareprof_settle. False if there is no room. */
BAREPROF_UNTRACED bool bareprof_begin_call(struct bareprof_track *track, uintptr_t address,
                                           bool region, uintptr_t sp, uintptr_t masked);

BAREPROF_UNTRACED void bareprof_end_call(struct bareprof_track *track);

/* Ends all calls of a track whose owner will never return from them. */
BAREPROF_UNTRACED void bareprof_abandon(struct bareprof_track *track, uintptr_t masked);

/* Brings a track's calls into the table while timing is on, and takes them out while it is not. */
BAREPROF_UNTRACED void bareprof_settle(struct bareprof_track *track, uintptr_t masked);

/* ---- threads.c ---- */

/* The track of the thread code that called a hook. `leaving` is the exit hook's address, or 0. */
BAREPROF_UNTRACED struct bareprof_track *bareprof_find_thread(uintptr_t sp, uintptr_t leaving,
                                                              uintptr_t masked);

/* At the end of a handler, which may have chosen another task. */
BAREPROF_UNTRACED void bareprof_follow_kernel(uintptr_t masked);

/* Whether tasks or fibres are known to switch unannounced. */
BAREPROF_UNTRACED bool bareprof_thread_is_guessed(void);

/* For a sample of thread code, which stands for `ticks`: gives them to the track that really ran.
 */
BAREPROF_UNTRACED void bareprof_check_thread(uint32_t ticks, uintptr_t masked);

/* ---- timing.c ---- */

/* Restarts a counter that has stopped, and keeps the calls under way out of the figures. */
BAREPROF_UNTRACED void bareprof_check_counter(uintptr_t masked);

/* What the calibration found. A reset or a host may zero the table's copy. */
struct bareprof_findings {
    struct bareprof_rate rate;
    bool fine; /* the counter moves from one reading to the next */
};
extern struct bareprof_findings BAREPROF_PER_CORE(bareprof_calibration);

#endif
