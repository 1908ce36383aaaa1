#include "capture/recording.h"

#include <string.h>

/* How a window ended. */
enum ending {
    BY_RESET, /* the firmware forgot it */
    BY_BOOT,
};

void recording_init(struct recording *recording, struct recording_check check)
{
    *recording = (struct recording){.check = check};
    capture_init(&recording->closed);
    window_init(&recording->window);
}

void recording_free(struct recording *recording)
{
    capture_free(&recording->closed);
    window_free(&recording->window);
}

static bool is_described(const struct window *window)
{
    return window->snapshot.control.magic != 0;
}

static bool close_window(struct recording *recording, enum ending ending, struct error *error)
{
    bool ok = true;
    if (is_described(&recording->window) && (recording->wanted || ending == BY_BOOT)) {
        ok = window_add_to(&recording->window, &recording->closed, error);
        recording->windows++;
    }
    window_free(&recording->window);
    window_init(&recording->window);
    recording->wanted = false;
    if (ending == BY_BOOT) {
        recording->has_generation = false;
        recording->last_dump = recording->last_position = recording->next_position = 0;
    }
    return ok;
}

/* Opens the window that what comes next belongs to. */
static bool enter(struct recording *recording, bool rebooted, uint32_t generation,
                  struct error *error)
{
    bool ok = true;
    if (rebooted || (recording->has_generation && generation < recording->generation)) {
        ok = close_window(recording, BY_BOOT, error);
    } else if (recording->has_generation && generation != recording->generation) {
        ok = close_window(recording, BY_RESET, error);
    }
    recording->has_generation = true;
    recording->generation = generation;
    return ok;
}

static bool same_build(const struct bareprof_control *first, const struct bareprof_control *second)
{
    return memcmp(first, second, offsetof(struct bareprof_control, timer)) == 0;
}

/* Format 1 does not number its dumps, but a window's events never go down. */
static bool has_rebooted(const struct recording *recording, const struct bareprof_control *control,
                         uint32_t least_dump)
{
    const struct bareprof_control *last = &recording->window.snapshot.control;
    bool fewer_events = control->generation == last->generation &&
                        (int32_t)(control->totals.events - last->totals.events) < 0;
    return (control->version > 1 && control->dumps < least_dump) ||
           (is_described(&recording->window) && (fewer_events || !same_build(control, last)));
}

/* False with no error if the snapshot is of other firmware. */
static bool admit(struct recording *recording, const struct bareprof_control *control)
{
    bool accepted =
        recording->check.accepts == NULL ||
        same_build(control, &recording->window.snapshot.control) ||
        recording->check.accepts(recording->check.context, control, &recording->refusal);
    recording->refused += !accepted;
    return accepted;
}

/* Whether flushes that we never saw have taken samples of this window. */
static bool joined_late(const struct window *window)
{
    const struct bareprof_positions *ring = &window->snapshot.control.ring;
    return (window->ring.begun ? window->ring.first : ring->tail) != ring->start;
}

bool recording_take_dump(struct recording *recording, struct snapshot *snapshot,
                         enum bareprof_reason reason, uint32_t tables, struct error *error)
{
    const struct bareprof_control *control = &snapshot->control;
    struct window *window = &recording->window;
    if (!enter(recording, has_rebooted(recording, control, recording->last_dump + 1),
               control->generation, error)) {
        return false;
    }
    bool first = !is_described(window);
    bool follows_others =
        first && control->generation != 0 && control->dumps > recording->last_dump;
    recording->skipped_dumps += follows_others ? control->dumps - recording->last_dump - 1 : 0;
    recording->last_dump = control->dumps;
    if (!admit(recording, control)) {
        return true;
    }
    if (!window_update(window, snapshot, tables, error)) {
        return false;
    }
    window->calls_cut_short =
        reason == BAREPROF_CHECKPOINT || (tables >> BAREPROF_TABLE_ARCS & 1) == 0;
    recording->wanted |= reason != BAREPROF_CHECKPOINT;
    recording->dumps += reason == BAREPROF_DUMPED;
    if (reason != BAREPROF_FLUSHED) {
        return true;
    }
    recording->flushes++;
    if ((tables >> snapshot_sample_table(control) & 1) == 0) {
        buffer_free(&window->snapshot.tables[snapshot_sample_table(control)]);
    }
    return first && joined_late(window) ? window_begin_here(window, error)
                                        : window_hand_over(window, error);
}

bool recording_take_memory(struct recording *recording, struct snapshot *snapshot,
                           struct error *error)
{
    const struct bareprof_control *control = &snapshot->control;
    if (!admit(recording, control)) {
        *error = recording->refusal;
        return false;
    }
    bool ok = enter(recording, has_rebooted(recording, control, recording->last_dump),
                    control->generation, error) &&
              window_update(&recording->window, snapshot, UINT32_MAX, error);
    recording->window.calls_cut_short = false;
    return ok;
}

bool recording_take_ring(struct recording *recording, uint32_t generation, uint32_t position,
                         const uint8_t *bytes, size_t size, bool ends_record, struct error *error)
{
    /* Positions only grow within a boot, but a terminal may repeat a line. */
    bool went_back = (int32_t)(position - recording->next_position) < 0;
    bool repeated = position == recording->last_position && position != 0;
    bool rebooted = recording->next_position != 0 && went_back && !repeated;
    if (!enter(recording, rebooted, generation, error)) {
        return false;
    }
    recording->window.calls_cut_short = true;
    recording->last_position = position;
    recording->next_position = position + (uint32_t)(size / sizeof(uint32_t));
    return ring_reader_feed(&recording->window.ring, position, bytes, size, ends_record, error);
}

bool recording_has_profile(const struct recording *recording)
{
    return recording->windows > 0 || is_described(&recording->window);
}

bool recording_result(const struct recording *recording, struct capture *capture,
                      struct error *error)
{
    if (!recording_has_profile(recording)) {
        *error = recording->refusal;
        return recording->refused != 0 ? false : error_set(error, "no dump has come");
    }
    if (recording->windows == 0) {
        return window_result(&recording->window, capture, error);
    }
    capture_merge(capture, &recording->closed);
    return !is_described(&recording->window) || window_add_to(&recording->window, capture, error);
}
