/* The state of a replay, which replay.c and scheduling.c share. */
#ifndef ANALYSIS_TIMELINE_REPLAYER_H
#define ANALYSIS_TIMELINE_REPLAYER_H

#include "analysis/timeline/history.h"

struct open_pass {
    uint64_t start;
    uint64_t awake_before; /* the owner's `awake` at the start */
    uint32_t track;
    uint32_t owner;
};

/* What is known of a task or handler since the last gap. */
struct context_state {
    bool seen;
    uint64_t awake; /* its time on the core */
    VECTOR(struct open_pass) regions;

    bool working; /* `work` is open */
    struct open_pass work;
    bool waiting; /* `wait` is open */
    struct history_wait wait;
    bool readied; /* its last wait is over, and it has not run since */
    bool has_left;
    uint64_t left_at;
};

struct replayer {
    struct history *history;
    uint64_t now;
    uint32_t thread; /* the task that has the core when no handler does */
    bool asleep;
    bool has_tasks;
    bool *says_waits;             /* for each track */
    struct context_state *states; /* likewise */
    VECTOR(uint32_t) seen;        /* the tracks whose state a gap must clear */
    VECTOR(struct open_pass) handlers;
    size_t first_doubtful_run; /* from here on, a handler whose start was lost may be running */
    bool masked;
    struct history_mask mask;
};

struct context_state *replayer_state(struct replayer *replayer, uint32_t track);
struct open_pass replayer_open(struct replayer *replayer, uint32_t track, uint32_t owner);
void replayer_close(struct replayer *replayer, const struct open_pass *open, uint64_t end);

/* For a pass whose end will not be seen. */
void replayer_cut(struct replayer *replayer, const struct open_pass *open);

#endif
