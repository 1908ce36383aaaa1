/* A timeline, understood: who had the core when, and how long each piece of work took. Times are in
 * ticks of `hz`. Nothing here spans a gap. */
#ifndef ANALYSIS_TIMELINE_HISTORY_H
#define ANALYSIS_TIMELINE_HISTORY_H

#include "analysis/call_nodes.h"

enum history_track_kind {
    HISTORY_REGION,
    HISTORY_FUNCTION,
    HISTORY_TASK,
    HISTORY_MAIN,
    HISTORY_UNKNOWN, /* whichever task ran between a gap and the next switch */
    HISTORY_HANDLER,
    HISTORY_LABEL,
    HISTORY_OBJECT,
    HISTORY_TRACK_KINDS
};

/* One time through a region, a function or a handler. For a task it runs from ready to the next
 * wait that is not for a mutex, and for a main loop from waking to sleeping. */
struct history_pass {
    uint64_t start;
    uint64_t end;
    uint64_t running; /* how much of it the owner had the core */
    uint32_t owner;   /* the track of the task or handler in which it ran */
};

struct history_wait {
    uint64_t start;
    uint64_t ready;
    uint64_t resumed; /* HISTORY_NEVER where `ready` or this was not seen */
    uint32_t object;  /* a track, or NO_INDEX */
    uint32_t reason;  /* enum timeline_wait */
};

#define HISTORY_NEVER UINT64_MAX

struct history_point {
    uint64_t time;
    int32_t value;
};

struct history_spread {
    uint64_t count;
    uint64_t minimum;
    uint64_t p99; /* by nearest rank */
    uint64_t maximum;
    double mean;
};

struct history_track {
    const char *name;
    uint32_t kind;
    uint32_t context; /* in the capture, or NO_INDEX */
    uint32_t row;     /* of a function, or NO_INDEX */
    bool profiler;    /* the handler that takes samples */

    VECTOR(struct history_pass) passes; /* by start */
    VECTOR(struct history_pass) cut;    /* the known part of those whose end was not seen */
    VECTOR(struct history_wait) waits;
    VECTOR(struct history_point) marks;
    VECTOR(struct history_point) values;

    uint64_t running; /* for a task or handler, its time on the core, awake or not */
    uint64_t idle;    /* part of `running`, as told by sleeps or by samples */
    struct history_spread elapsed;
    struct history_spread latency; /* from ready to running */
    uint64_t longest_latency_at;
    double period; /* from start to start; 0 unless that is regular */
    double jitter; /* the furthest that any one strayed from it */

    /* As in timeline_subject. */
    uint64_t budget;
    bool counted;
    uint64_t counted_passes;
    uint64_t counted_over;
    uint64_t counted_longest;
};

/* It lasts until the next one starts. */
struct history_run {
    uint64_t start;
    uint32_t track; /* NO_INDEX in a gap */
    bool asleep;
};

struct history_place {
    uint64_t pc;
    uint32_t node; /* in `tree` */
    uint32_t row;  /* as a sample here is charged; NO_INDEX in the profiler's own code */
    uint32_t context;
};

struct history_sample {
    uint64_t time;
    uint32_t place;
    uint32_t ticks;
};

/* Either place may be NO_INDEX. Without the first, the stretch began at `start` or before. */
struct history_mask {
    uint64_t start;
    uint64_t end;
    uint32_t masked_at;
    uint32_t unmasked_at;
};

struct history_gap {
    uint64_t start;
    uint64_t end;
    uint32_t lost; /* 0 if that is not known */
    bool paused;   /* by the firmware, so nothing is missing */
};

struct history_trigger {
    uint64_t time;
    uint32_t cause; /* enum timeline_trigger */
    uint32_t track; /* or NO_INDEX */
};

struct history {
    uint64_t hz;
    uint32_t core;
    uint64_t start; /* these two leave out a gap before or after all that is known */
    uint64_t end;
    uint64_t known; /* the time from start to end that is in no gap */
    uint64_t event_count;
    uint64_t lost_events;
    size_t loss_count; /* the gaps that are not pauses */
    bool turns;        /* nothing says when tasks wait, so a task's pass is one turn on the core */
    bool every_sleep;  /* a runtime sees only the sleeps in which a sample falls */

    VECTOR(struct history_track) tracks;
    VECTOR(uint32_t) ranking; /* tracks: those over their budget; then by kind, the longest first */
    VECTOR(struct history_run) runs;
    VECTOR(struct history_sample) samples;
    VECTOR(struct history_place) places;
    VECTOR(struct history_mask) masks;
    VECTOR(struct history_gap) gaps;
    VECTOR(struct history_trigger) triggers;
    struct call_tree tree; /* of the places, with tasks, handlers and inlined functions */
};

void history_free(struct history *history);

static inline double history_seconds(const struct history *history, double ticks)
{
    return ticks / (double)history->hz;
}

static inline uint64_t history_elapsed(const struct history_pass *pass)
{
    return pass->end - pass->start;
}

static inline bool history_is_context(const struct history_track *track)
{
    return track->kind >= HISTORY_TASK && track->kind <= HISTORY_HANDLER;
}

uint64_t history_run_end(const struct history *history, const struct history_run *run);

/* The longest pass, or NULL. `*cut` says whether its end was not seen. */
const struct history_pass *history_worst(const struct history_track *track, bool *cut);

#endif
