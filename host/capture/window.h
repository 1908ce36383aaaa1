/* One profile of one runtime, from its boot or a reset of the profile to the next. Its samples are
 * in three places: the ring's records, tables that were handed over, and the latest snapshot. */
#ifndef CAPTURE_WINDOW_H
#define CAPTURE_WINDOW_H

#include "capture/ring_reader.h"

struct window {
    struct snapshot snapshot; /* its `magic` is 0 until the first */
    struct ring_reader ring;
    struct capture handed_over;
    bool calls_cut_short; /* the profile went on after its tables were last read */

    /* What the profile held already, if we joined it after others had taken samples. */
    struct bareprof_totals totals_before;
    struct capture calls_before;
};

void window_init(struct window *window);
void window_free(struct window *window);

/* Takes over a newer snapshot's control block, and each table that has its bit in `tables`. */
bool window_update(struct window *window, struct snapshot *newer, uint32_t tables,
                   struct error *error);

/* For a sample table that the runtime zeroes after sending it. */
bool window_hand_over(struct window *window, struct error *error);

/* Leaves out all that came up to the latest snapshot. */
bool window_begin_here(struct window *window, struct error *error);

/* Fills an empty capture. Events that the runtime counted and that never came are `lost_events`. */
bool window_result(const struct window *window, struct capture *capture, struct error *error);

/* Adds the same to a capture that may hold other windows. */
bool window_add_to(const struct window *window, struct capture *sum, struct error *error);

/* The events of a result that the runtime's own total counts. */
uint64_t window_recorded_events(const struct capture *capture);

/* The result of a window that is one whole snapshot. That is left empty. */
bool window_of_snapshot(struct snapshot *snapshot, struct capture *capture, struct error *error);

#endif
