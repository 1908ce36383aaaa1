#include "capture/window.h"

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/stack_table.h"
#include "capture/tables.h"

void window_init(struct window *window)
{
    *window = (struct window){0};
    ring_reader_init(&window->ring);
    capture_init(&window->handed_over);
    capture_init(&window->calls_before);
}

void window_free(struct window *window)
{
    snapshot_free(&window->snapshot);
    ring_reader_free(&window->ring);
    capture_free(&window->handed_over);
    capture_free(&window->calls_before);
}

bool window_update(struct window *window, struct snapshot *newer, uint32_t tables,
                   struct error *error)
{
    struct snapshot *snapshot = &window->snapshot;
    snapshot->control = newer->control;
    snapshot->format1 = newer->format1;
    for (size_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        if ((tables >> id & 1) != 0) {
            buffer_free(&snapshot->tables[id]);
            snapshot->tables[id] = newer->tables[id];
            newer->tables[id] = (struct buffer){0};
        }
    }
    return (tables >> BAREPROF_TABLE_RING & 1) == 0 ||
           ring_reader_feed_snapshot(&window->ring, snapshot, error);
}

static uint32_t events_counted(const struct window *window)
{
    return window->snapshot.control.totals.events - window->totals_before.events;
}

static bool add_sample_table(const struct window *window, struct capture *capture,
                             struct error *error)
{
    const struct snapshot *snapshot = &window->snapshot;
    enum bareprof_table_id id = snapshot_sample_table(&snapshot->control);
    uint32_t expected = events_counted(window) -
                        (uint32_t)(window->ring.events + capture_events(&window->handed_over));
    size_t parts = snapshot->format1.split ? 2 : 1;
    size_t size = snapshot->tables[id].size / parts;
    bool ok = true;
    for (size_t part = 0; ok && size != 0 && part < parts; part++) {
        const uint8_t *table = snapshot->tables[id].data + part * size;
        ok = id == BAREPROF_TABLE_STACKS
                 ? stack_table_decode(snapshot, table, size, capture, error)
                 : histogram_table_decode(snapshot, table, size, expected, capture, error);
    }
    return ok;
}

bool window_hand_over(struct window *window, struct error *error)
{
    bool ok = add_sample_table(window, &window->handed_over, error);
    buffer_free(&window->snapshot.tables[snapshot_sample_table(&window->snapshot.control)]);
    return ok;
}

bool window_begin_here(struct window *window, struct error *error)
{
    struct snapshot *snapshot = &window->snapshot;
    ring_reader_free(&window->ring);
    ring_reader_init(&window->ring);
    buffer_free(&snapshot->tables[snapshot_sample_table(&snapshot->control)]);
    window->totals_before = snapshot->control.totals;
    return snapshot->tables[BAREPROF_TABLE_ARCS].size == 0 ||
           arc_table_decode(snapshot, &window->calls_before, error);
}

static bool add_calls(const struct window *window, struct capture *capture, struct error *error)
{
    struct capture all;
    capture_init(&all);
    all.facts = capture->facts;
    bool ok = arc_table_decode(&window->snapshot, &all, error);
    VECTOR_FOR_EACH (const struct capture_arc, arc, window->calls_before.arcs) {
        capture_add_arc(&all, (struct capture_arc){arc->caller, arc->callee, 0 - arc->calls});
    }
    VECTOR_FOR_EACH (const struct capture_arc, arc, all.arcs) {
        if ((int64_t)arc->calls > 0) {
            capture_add_arc(capture, *arc);
        }
    }
    capture->facts = all.facts;
    capture->facts.lost_calls -= MIN(window->calls_before.facts.lost_calls, all.facts.lost_calls);
    capture->facts.features |= window->calls_cut_short ? CAPTURE_CALLS_CUT_SHORT : 0;
    capture_free(&all);
    return ok;
}

static void add_rivals(const struct snapshot *snapshot, struct capture *capture)
{
    const struct buffer *bits = &snapshot->tables[BAREPROF_TABLE_RIVALS];
    for (uint32_t number = 1; number < MIN(bits->size * 8, BAREPROF_CONTEXT_RIVAL); number++) {
        if ((bits->data[number / 8] >> number % 8 & 1) != 0) {
            capture_add_rival(capture, (struct capture_rival){number, snapshot->control.core});
        }
    }
}

static uint64_t cost_of(const struct bareprof_totals *totals)
{
    return (uint64_t)totals->cost_high << 32 | totals->cost;
}

/* The samples may reach further than the snapshot's totals, or some may be missing. */
static void account_for_events(const struct window *window, struct capture *capture)
{
    const struct bareprof_totals *totals = &window->snapshot.control.totals;
    struct capture_facts *facts = &capture->facts;
    uint64_t held = capture_events(capture);
    int32_t missing = (int32_t)(events_counted(window) - (uint32_t)held);
    facts->lost_events = totals->lost_events - window->totals_before.lost_events;
    facts->lost_events += missing > 1 ? (uint64_t)missing : 0; /* one may have been under way */

    if (window->snapshot.control.version == 1) {
        facts->handler_ticks = format1_handler_ticks(&window->snapshot.format1, capture);
        return;
    }
    double counted = (double)held + missing;
    double cost = (double)(cost_of(totals) - cost_of(&window->totals_before));
    double held_cost = counted > 0 ? cost * (double)held / counted : cost;
    capture_add_handler_ticks(capture, window->snapshot.control.core,
                              (uint64_t)MIN(held_cost, 0x1p63));
    facts->features |= CAPTURE_HANDLER_APART;
    facts->longest_late_ticks = totals->longest_late;
    uint64_t longest = window->snapshot.control.timer.longest; /* 0 if the timer was taken */
    facts->timer_range_ticks = longest != 0 ? 2 * (longest + 1) : 0;
}

static void add_preempting_handlers(const struct window *window, struct capture *capture)
{
    const struct bareprof_control *control = &window->snapshot.control;
    uint32_t events = control->totals.preempting_events - window->totals_before.preempting_events;
    struct capture_context handlers = {
        .kind = CAPTURE_HANDLER, .id = BAREPROF_CONTEXT_OTHER_HANDLER, .core = control->core};
    if (events != 0 && capture->facts.period != 0) {
        capture_add_sample(capture, (struct capture_sample){
                                        .context = capture_add_context(capture, &handlers),
                                        .caller = NO_INDEX,
                                        .period = (uint32_t)capture->facts.period,
                                        .flags = CAPTURE_SAMPLE_IN_ANY_HANDLER,
                                        .events = events,
                                    });
    }
}

static void describe(const struct snapshot *snapshot, struct capture_facts *facts)
{
    const struct bareprof_control *control = &snapshot->control;
    facts->timer_hz = control->timer.hz;
    facts->period = control->periods[control->rate_slot];
    facts->sample_table_bytes = control->tables[snapshot_sample_table(control)].bytes;
    facts->features |=
        control->timer.hz == 0 || control->timer.longest == 0 ? CAPTURE_TIMER_TAKEN : 0;
    facts->features |= control->tables[BAREPROF_TABLE_STACKS].bytes != 0 ? CAPTURE_HAS_STACKS : 0;
    facts->features |= control->tables[BAREPROF_TABLE_TASKS].bytes != 0 ? CAPTURE_HAS_TASKS : 0;
    facts->features |= control->left_out ? CAPTURE_CORE_LEFT_OUT : 0;
    if (control->state == BAREPROF_FAULTED) {
        facts->features |= CAPTURE_FAULTED;
        facts->fault_pc = snapshot_code_address(snapshot, control->fault_pc);
        facts->fault_kind = control->fault_pc & BAREPROF_FAULT_OVERFLOW ? CAPTURE_FAULT_OVERFLOW
                                                                        : CAPTURE_FAULT_UNKNOWN;
    }
}

bool window_result(const struct window *window, struct capture *capture, struct error *error)
{
    const struct snapshot *snapshot = &window->snapshot;
    capture_merge(capture, &window->handed_over);
    if (!ring_reader_result(&window->ring, snapshot, capture, error) ||
        !add_sample_table(window, capture, error)) {
        return false;
    }
    describe(snapshot, &capture->facts);
    account_for_events(window, capture);
    add_preempting_handlers(window, capture);
    add_rivals(snapshot, capture);
    return (snapshot->tables[BAREPROF_TABLE_ARCS].size == 0 || add_calls(window, capture, error)) &&
           (snapshot->tables[BAREPROF_TABLE_TIMING].size == 0 ||
            timing_table_decode(snapshot, capture, error));
}

uint64_t window_recorded_events(const struct capture *capture)
{
    uint64_t events = 0;
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        events += sample->flags & CAPTURE_SAMPLE_IN_ANY_HANDLER ? 0 : sample->events;
    }
    return events;
}

bool window_add_to(const struct window *window, struct capture *sum, struct error *error)
{
    struct capture own;
    capture_init(&own);
    bool ok = window_result(window, &own, error);
    if (ok) {
        capture_merge(sum, &own);
    }
    capture_free(&own);
    return ok;
}

bool window_of_snapshot(struct snapshot *snapshot, struct capture *capture, struct error *error)
{
    struct window window;
    window_init(&window);
    bool ok = window_update(&window, snapshot, UINT32_MAX, error) &&
              window_result(&window, capture, error);
    window_free(&window);
    return ok;
}
