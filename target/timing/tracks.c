/* Stops and starts the tracks' clocks. */
#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "tracks.h"

struct bareprof_running_clock BAREPROF_PER_CORE(bareprof_clock) BAREPROF_NAMED;
struct bareprof_track_set BAREPROF_PER_CORE(bareprof_tracks);

static struct bareprof_call BAREPROF_PER_CORE(bareprof_calls)[BAREPROF_TIMING_DEPTH];

struct bareprof_track *bareprof_hold_track(void)
{
    bareprof_stop_clock();
    bareprof_tracks.current->holds++;
    return bareprof_tracks.current;
}

BAREPROF_INLINE bool bareprof_may_be_quick(const struct bareprof_track *track)
{
#ifdef BAREPROF_TIMING_IN_ASSEMBLY
    if (bareprof_clock.counter == NULL) {
        return false; /* assembly reads only a plain register */
    }
#endif
    return track->skipped == 0;
}

uint32_t bareprof_release_track(struct bareprof_track *held)
{
    struct bareprof_running_clock *clock = &bareprof_clock;
    struct bareprof_track *track = bareprof_tracks.current;
    held->holds--;
    /* Another task's clock runs already if the held one was switched out in the meantime. */
    if (bareprof_tracks.clock_runs || track->holds != 0 || track->detached != NULL ||
        bareprof_tracks.state != BAREPROF_TIMING_ON) {
        return bareprof_clock_ticks();
    }
    if (bareprof_may_be_quick(track)) {
        clock->entry_gate = BAREPROF_GATE_OPEN ^ track->handler;
        clock->exit_gate = BAREPROF_GATE_OPEN;
    }
    clock->salt = bareprof_salt(track);
    clock->top = track->top;
    bareprof_tracks.clock_runs = true;
    uint32_t ticks = bareprof_clock_ticks();
    clock->lag = ticks - track->time;
    return ticks;
}

void bareprof_breathe(uintptr_t masked)
{
    bareprof_let_in(masked);
    if (bareprof_tracks.clock_runs) {
        bareprof_stop_clock(); /* a task that came and went unannounced left it running */
    }
}

void bareprof_set_levels(uint32_t levels)
{
    bareprof_tracks.levels = levels;
    bareprof_tracks.current =
        levels != 0 ? &bareprof_tracks.handlers[levels - 1] : bareprof_tracks.thread;
}

BAREPROF_INLINE void bareprof_open_track(struct bareprof_track *track)
{
    track->root.slot = &bareprof_untimed[false];
    track->top = &track->root;
}

BAREPROF_COLD void bareprof_tracks_open(void)
{
    for (uint32_t i = 0; i < BAREPROF_TIMING_DEPTH; i++) {
        bareprof_calls[i].next = bareprof_tracks.free;
        bareprof_tracks.free = &bareprof_calls[i];
    }
    for (uint32_t index = 0; index < BAREPROF_TRACKS; index++) {
        bareprof_open_track(bareprof_track_at(index));
    }
    bareprof_open_track(&bareprof_tracks.spare);
    bareprof_tracks.spare.holds = 1;
    bareprof_tracks.current = bareprof_tracks.thread = bareprof_tracks.threads;
    bareprof_clock.multiplier = BAREPROF_HASH_MULTIPLIER;
    bareprof_clock.slots = bareprof_timing.slots;

    uintptr_t masked = bareprof_mask();
    bareprof_tracks.ready = BAREPROF_MAGIC;
    bareprof_unmask(masked);
}

#endif
