#include "capture/recording.h"

#include <string.h>

#include "base/memory.h"

/* How a window ended. */
enum ending {
    BY_RESET, /* the firmware forgot it */
    BY_BOOT,
};

void recording_init(struct recording *recording, struct recording_check check)
{
    *recording = (struct recording){.check = check};
    capture_init(&recording->closed);
    for (size_t i = 0; i < COUNT_OF(recording->cores); i++) {
        window_init(&recording->cores[i].window);
    }
}

void recording_free(struct recording *recording)
{
    capture_free(&recording->closed);
    for (size_t i = 0; i < COUNT_OF(recording->cores); i++) {
        window_free(&recording->cores[i].window);
    }
}

static bool is_described(const struct window *window)
{
    return window->snapshot.control.magic != 0;
}

static bool close_window(struct recording *recording, struct recorded_core *core,
                         enum ending ending, struct error *error)
{
    bool ok = true;
    if (is_described(&core->window) && (core->wanted || ending == BY_BOOT)) {
        ok = window_add_to(&core->window, &recording->closed, error);
        core->windows++;
    }
    window_free(&core->window);
    window_init(&core->window);
    core->wanted = false;
    if (ending == BY_BOOT) {
        core->has_generation = false;
        core->last_dump = core->last_position = core->next_position = 0;
    }
    return ok;
}

/* Opens the window that what comes next belongs to. */
static bool enter(struct recording *recording, struct recorded_core *core, bool rebooted,
                  uint32_t generation, struct error *error)
{
    bool ok = true;
    if (rebooted || (core->has_generation && generation < core->generation)) {
        ok = close_window(recording, core, BY_BOOT, error);
    } else if (core->has_generation && generation != core->generation) {
        ok = close_window(recording, core, BY_RESET, error);
    }
    core->has_generation = true;
    core->generation = generation;
    return ok;
}

static bool same_build(const struct bareprof_control *first, const struct bareprof_control *second)
{
    return memcmp(first, second, offsetof(struct bareprof_control, timer)) == 0;
}

/* Format 1 does not number its dumps, but a window's events never go down. */
static bool has_rebooted(const struct recorded_core *core, const struct bareprof_control *control,
                         uint32_t least_dump)
{
    const struct bareprof_control *last = &core->window.snapshot.control;
    bool fewer_events = control->generation == last->generation &&
                        (int32_t)(control->totals.events - last->totals.events) < 0;
    return (control->version > 1 && control->dumps < least_dump) ||
           (is_described(&core->window) && (fewer_events || !same_build(control, last)));
}

/* False with no error if the snapshot is of other firmware. */
static bool admit(struct recording *recording, const struct bareprof_control *control)
{
    struct recorded_core *core = &recording->cores[control->core];
    if (!same_build(control, &core->last_checked)) {
        core->last_checked = *control;
        core->accepted =
            recording->check.accepts == NULL ||
            recording->check.accepts(recording->check.context, control, &recording->refusal);
    }
    recording->refused += !core->accepted;
    return core->accepted;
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
    struct recorded_core *core = &recording->cores[control->core];
    struct window *window = &core->window;
    if (!enter(recording, core, has_rebooted(core, control, core->last_dump + 1),
               control->generation, error)) {
        return false;
    }
    bool first = !is_described(window);
    bool follows_others = first && control->generation != 0 && control->dumps > core->last_dump;
    recording->skipped_dumps += follows_others ? control->dumps - core->last_dump - 1 : 0;
    core->last_dump = control->dumps;
    if (!admit(recording, control)) {
        return true;
    }
    if (!window_update(window, snapshot, tables, error)) {
        return false;
    }
    window->calls_cut_short =
        reason == BAREPROF_CHECKPOINT || (tables >> BAREPROF_TABLE_ARCS & 1) == 0;
    core->wanted |= reason != BAREPROF_CHECKPOINT;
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
    struct recorded_core *core = &recording->cores[control->core];
    if (!admit(recording, control)) {
        *error = recording->refusal;
        return false;
    }
    bool ok = enter(recording, core, has_rebooted(core, control, core->last_dump),
                    control->generation, error) &&
              window_update(&core->window, snapshot, UINT32_MAX, error);
    core->window.calls_cut_short = false;
    return ok;
}

bool recording_take_ring(struct recording *recording, uint32_t number, uint32_t generation,
                         uint32_t position, const uint8_t *bytes, size_t size, bool ends_record,
                         struct error *error)
{
    struct recorded_core *core = &recording->cores[number];

    /* Positions only grow within a boot, but a terminal may repeat a line. */
    bool went_back = (int32_t)(position - core->next_position) < 0;
    bool repeated = position == core->last_position && position != 0;
    bool rebooted = core->next_position != 0 && went_back && !repeated;
    if (!enter(recording, core, rebooted, generation, error)) {
        return false;
    }
    core->window.calls_cut_short = true;
    core->last_position = position;
    core->next_position = position + (uint32_t)(size / sizeof(uint32_t));
    return ring_reader_feed(&core->window.ring, position, bytes, size, ends_record, error);
}

bool recording_has_ring_words(const struct recording *recording)
{
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(recording->cores); i++) {
        any |= recording->cores[i].window.ring.begun;
    }
    return any;
}

bool recording_calls_cut_short(const struct recording *recording)
{
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(recording->cores); i++) {
        any |= recording->cores[i].window.calls_cut_short;
    }
    return any;
}

unsigned recording_windows(const struct recording *recording, uint32_t core)
{
    return recording->cores[core].windows + is_described(&recording->cores[core].window);
}

static unsigned all_windows(const struct recording *recording)
{
    unsigned windows = 0;
    for (uint32_t core = 0; core < COUNT_OF(recording->cores); core++) {
        windows += recording_windows(recording, core);
    }
    return windows;
}

bool recording_has_profile(const struct recording *recording)
{
    return all_windows(recording) > 0;
}

bool recording_result(const struct recording *recording, struct capture *capture,
                      struct error *error)
{
    if (!recording_has_profile(recording)) {
        *error = recording->refusal;
        return recording->refused != 0 ? false : error_set(error, "no dump has come");
    }
    if (all_windows(recording) == 1 && is_described(&recording->cores[0].window)) {
        return window_result(&recording->cores[0].window, capture, error);
    }
    capture_merge(capture, &recording->closed);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(recording->cores); i++) {
        const struct window *window = &recording->cores[i].window;
        ok = !is_described(window) || window_add_to(window, capture, error);
    }
    return ok;
}
