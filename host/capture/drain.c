#include "capture/drain.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "capture/drain_arcs.h"
#include "capture/drain_read.h"
#include "capture/drain_ring.h"

enum {
    FIRST_SERIAL = 1,
    LAST_SERIAL = 255, /* one byte, so that no server's way of writing can tear it */
    CONFIRMATIONS = 3,
    SHORT_LOOKS = 15, /* between two at all of the control block */
    BLANK_READS = 5,
    WRITE_ATTEMPTS = 3,
    CLEARED_BYTES_A_STEP = 16384,
};

static bool put(const struct target_memory *memory, uint64_t address, const void *data, size_t size,
                struct error *error)
{
    for (unsigned attempt = 0; attempt < WRITE_ATTEMPTS; attempt++) {
        if (size == 0 || memory->write(memory->context, address, data, size, error)) {
            return true;
        }
    }
    return false;
}

static bool put_zeros(struct drain *drain, uint64_t address, size_t size, struct error *error)
{
    void *zeros = memory_allocate(size, 1);
    drain->write_failed = !put(drain->memory, address, zeros, size, error);
    free(zeros);
    return !drain->write_failed;
}

static bool put_words(const struct target_memory *memory, uint64_t address, const uint32_t *words,
                      size_t count, struct error *error)
{
    struct buffer bytes = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_put_number(&bytes, words[i], 4);
    }
    bool ok = put(memory, address, bytes.data, bytes.size, error);
    buffer_free(&bytes);
    return ok;
}

static bool put_request(const struct target_memory *memory, uint64_t control,
                        const struct bareprof_request *request, struct error *error)
{
    const uint32_t words[] = {request->mode, request->rate_hz, request->restart, request->serial};
    return put_words(memory, control + offsetof(struct bareprof_control, request), words,
                     COUNT_OF(words), error);
}

/* Gives the runtime all the room up to the head that was last seen. */
static bool put_tail(struct drain *drain, struct error *error)
{
    const struct bareprof_positions *ring = &drain->control.ring;
    uint64_t address = drain->settings.address + offsetof(struct bareprof_control, ring.tail);
    drain->write_failed =
        ring->tail != ring->head && !put_words(drain->memory, address, &ring->head, 1, error);
    return !drain->write_failed;
}

static bool ask(struct drain *drain, enum drain_phase phase, struct bareprof_request request,
                struct error *error)
{
    const struct bareprof_control *control = &drain->control;
    request.serial =
        drain->phase == DRAIN_WATCHING ? control->request.serial : drain->request.serial;
    do {
        request.serial = request.serial % LAST_SERIAL + 1;
    } while (request.serial == control->acknowledged);
    drain->request = request;
    drain->phase = phase;
    drain->write_failed = !put_request(drain->memory, drain->settings.address, &request, error);
    return !drain->write_failed;
}

static struct bareprof_request opening_request(const struct drain_settings *settings)
{
    return (struct bareprof_request){
        .mode = settings->use_ring ? BAREPROF_TO_RING : BAREPROF_TO_TABLE,
        .rate_hz = settings->rate_hz,
        .restart = 1,
        .serial = FIRST_SERIAL,
    };
}

bool drain_prepare(const struct target_memory *memory, const struct drain_settings *settings,
                   struct error *error)
{
    struct bareprof_request request = opening_request(settings);
    return put_request(memory, settings->address, &request, error);
}

double drain_period_seconds(const struct drain *drain)
{
    const struct bareprof_control *control = &drain->control;
    uint32_t hz = control->timer.hz;
    return hz == 0 ? 0 : (double)control->periods[control->rate_slot] / hz;
}

void drain_init(struct drain *drain, struct target_memory *memory,
                const struct drain_settings *settings, const struct bareprof_control *control,
                bool prepared)
{
    *drain = (struct drain){.memory = memory, .settings = *settings, .control = *control};
    window_init(&drain->window);
    drain->window.snapshot.control = *control;
    if (prepared && control->request.serial == FIRST_SERIAL) {
        drain->request = opening_request(settings);
        drain->phase = DRAIN_GATHERING;
    } else {
        drain->own_rate_slot = control->rate_slot;
    }
}

/* What to ask for to undo our rate; 0 if there is nothing to undo. */
static uint32_t own_rate(const struct drain *drain)
{
    uint32_t period = drain->control.periods[drain->own_rate_slot];
    bool changed = drain->settings.rate_hz != 0 && drain->phase >= DRAIN_GATHERING;
    return changed && period != 0 ? drain->control.timer.hz / period : 0;
}

void drain_free(struct drain *drain)
{
    window_free(&drain->window);
    index_map_free(&drain->familiar);
    drain_halts_free(&drain->halts);
}

void drain_note_halt(struct drain *drain, uint64_t pc, double seconds)
{
    double period = drain_period_seconds(drain);
    if (period > 0) {
        drain_halts_add(&drain->halts, pc, (uint64_t)(seconds / period) + 1);
    }
}

/* Whether the runtime has yet to begin the profile that we have made room for. */
static bool is_opening(const struct drain *drain)
{
    return drain->phase == DRAIN_GATHERING && drain->control.acknowledged != drain->request.serial;
}

/* While we read the ring, the runtime heeds only a boot's first reset, which ends its warm-up. */
static void follow_reset(struct drain *drain)
{
    window_free(&drain->window);
    window_init(&drain->window);
    drain->arc_bytes_searched = 0;
    drain->arcs_surveyed = false;
}

/* Most visits find nothing new but samples, and need only a part of the control block. */
static bool look_briefly(struct drain *drain, struct bareprof_control *seen)
{
    const struct bareprof_control *known = &drain->control;
    struct error ignored;
    *seen = *known;
    return drain->phase == DRAIN_GATHERING && drain->short_looks++ < SHORT_LOOKS &&
           drain_watch_control(drain->memory, drain->settings.address, seen, &ignored) &&
           memcmp(seen, known, offsetof(struct bareprof_control, ring)) == 0 &&
           seen->ring.start == known->ring.start &&
           seen->ring.head - seen->ring.tail <= known->tables[BAREPROF_TABLE_RING].bytes / 4 &&
           seen->ring.head - known->ring.head <= known->tables[BAREPROF_TABLE_RING].bytes / 4;
}

static bool look_closely(struct drain *drain, struct bareprof_control *seen, bool *rebooted,
                         struct error *error)
{
    const struct bareprof_control *known = &drain->control;
    bool reset = false;
    drain->short_looks = 0;

    /* Both kinds of news cost the profile, and zeros can look like either. */
    for (unsigned reads = 0; reads == 0 || ((*rebooted || reset) && reads < CONFIRMATIONS);
         reads++) {
        if (!drain_read_control(drain->memory, drain->settings.address, seen, error)) {
            return false;
        }
        if (memcmp(seen, known, offsetof(struct bareprof_control, timer)) != 0 ||
            memcmp(seen->tables, known->tables, sizeof known->tables) != 0) {
            return error_set(error, "the control block at 0x%08" PRIx64 " has been overwritten",
                             drain->settings.address);
        }
        *rebooted = drain->phase != DRAIN_WATCHING && seen->request.serial != drain->request.serial;
        reset = seen->generation != known->generation;
    }

    /* Only a reboot takes the head back to zero. To follow it would lose the place in the ring. */
    bool went_back = seen->ring.head == 0 && (int32_t)known->ring.head > 0;
    return !went_back || *rebooted || drain->phase == DRAIN_WATCHING ||
           error_set(error, "the ring's head reads as zero");
}

bool drain_look(struct drain *drain, bool *rebooted, struct error *error)
{
    struct bareprof_control seen;
    if (!look_briefly(drain, &seen) && !look_closely(drain, &seen, rebooted, error)) {
        return false;
    }
    if (*rebooted) {
        return true;
    }
    if (drain->phase < DRAIN_RESTORING) {
        if (seen.generation != drain->control.generation) {
            follow_reset(drain);
        }
        drain->window.snapshot.control = seen;
    }
    drain->control = seen;
    return true;
}

static bool is_blank(const struct buffer *table)
{
    return table->size > 0 && table->data[0] == 0 &&
           memcmp(table->data, table->data + 1, table->size - 1) == 0;
}

static bool read_table(struct drain *drain, enum bareprof_table_id id, bool still,
                       struct error *error)
{
    return drain_read_table(drain->memory, &drain->window.snapshot, id, still, error);
}

/* What the samples refer to. */
static bool read_names(struct drain *drain, struct error *error)
{
    return read_table(drain, BAREPROF_TABLE_TASKS, true, error) &&
           read_table(drain, BAREPROF_TABLE_RIVALS, true, error);
}

static bool read_totals(struct drain *drain, bool still, struct error *error)
{
    if (!drain_arcs_read_all(drain, still, error) ||
        !read_table(drain, BAREPROF_TABLE_TIMING, still, error) ||
        !read_table(drain, BAREPROF_TABLE_TIMELINE, still, error)) {
        return false;
    }
    /* A table of zeros is valid, and nothing vouches for it but its being so on several visits. */
    const struct buffer *tables = drain->window.snapshot.tables;
    bool blank = is_blank(&tables[BAREPROF_TABLE_ARCS]) || is_blank(&tables[BAREPROF_TABLE_TIMING]);
    return !blank || ++drain->blank_reads > BLANK_READS ||
           error_set(error, "a table reads as zeros");
}

bool drain_refresh(struct drain *drain, struct error *error)
{
    return drain_arcs_refresh(drain, error) &&
           read_table(drain, BAREPROF_TABLE_TIMING, false, error) &&
           read_table(drain, BAREPROF_TABLE_TIMELINE, false, error) && read_names(drain, error);
}

/* The samples must add up to the runtime's own count, which wraps. Large counts are rounded. */
static bool check_samples(struct drain *drain, enum drain_standstill standstill,
                          struct error *error)
{
    const struct bareprof_control *control = &drain->window.snapshot.control;
    struct capture found;
    capture_init(&found);
    bool decoded = window_result(&drain->window, &found, error);
    uint64_t held = window_recorded_events(&found);
    capture_free(&found);

    uint32_t counted = control->totals.events;
    uint32_t gap = MIN((uint32_t)held - counted, counted - (uint32_t)held);

    /* A fault may have cut a sample short, but two reads that are spoiled alike look the same. */
    bool cut_short =
        control->state == BAREPROF_FAULTED && gap == 1 && ++drain->short_counts >= CONFIRMATIONS;
    uint64_t tolerance = held < BAREPROF_COUNT_EXACT ? cut_short : held / 16;
    bool read_by_others = drain->phase < DRAIN_GATHERING && control->mode != BAREPROF_TO_TABLE;
    return decoded &&
           (gap <= tolerance || (standstill == DRAIN_HALTED_IN_RUNTIME && held > 0) ||
            (read_by_others && held < counted) ||
            error_set(error, "the table holds %" PRIu64 " samples where the runtime took %" PRIu32,
                      held, counted));
}

/* All the samples of a profile that stands still. */
static bool read_rest(struct drain *drain, enum drain_standstill standstill, struct error *error)
{
    struct bareprof_control *control = &drain->window.snapshot.control;
    if (is_opening(drain)) {
        control->totals = (struct bareprof_totals){0};
        return true;
    }
    if (!drain_ring_read(drain, control->ring.head, error)) {
        return false;
    }
    bool all_by_ring = (uint32_t)drain->window.ring.events == control->totals.events;
    bool ok = (all_by_ring || read_table(drain, snapshot_sample_table(control), true, error)) &&
              read_names(drain, error) && check_samples(drain, standstill, error);
    if (!ok) {
        buffer_free(&drain->window.snapshot.tables[snapshot_sample_table(control)]);
    }
    return ok;
}

struct region {
    uint64_t address;
    size_t size;
};

enum {
    SAMPLES,
    ARC_SLOTS,
    ARC_HEADER,
    TIMINGS,
    TIMELINE,
    REGION_COUNT
};

static struct region table_from(const struct drain *drain, enum bareprof_table_id id, size_t start)
{
    size_t size = drain->control.tables[id].bytes;
    return (struct region){drain_table_address(&drain->control, id) + start,
                           size - MIN(size, start)};
}

/* What a fresh profile needs zeroed. Names of tasks stay, as does the multiplier of the arcs' hash.
 */
static void list_regions(const struct drain *drain, struct region regions[REGION_COUNT])
{
    regions[SAMPLES] = table_from(drain, snapshot_sample_table(&drain->control), 0);
    regions[ARC_SLOTS] =
        table_from(drain, BAREPROF_TABLE_ARCS, sizeof(struct bareprof_arcs_header));
    regions[ARC_HEADER] = table_from(drain, BAREPROF_TABLE_ARCS, 0);
    regions[ARC_HEADER].size =
        MIN(regions[ARC_HEADER].size, offsetof(struct bareprof_arcs_header, multiplier));
    regions[TIMINGS] = table_from(drain, BAREPROF_TABLE_TIMING, 0);
    regions[TIMELINE] = table_from(drain, BAREPROF_TABLE_TIMELINE, 0);
}

/* Of the arcs, only the slots that were found taken. The sample table was read if it was used. */
static bool zero_what_was_read(struct drain *drain, struct error *error)
{
    struct region regions[REGION_COUNT];
    list_regions(drain, regions);
    regions[SAMPLES].size =
        drain->window.snapshot.tables[snapshot_sample_table(&drain->control)].size;
    bool ok = true;
    for (size_t start = 0, size = 0; ok && drain_arcs_next_span(drain, &start, &size);) {
        ok = put_zeros(drain, regions[ARC_HEADER].address + start, size, error);
    }
    for (size_t i = 0; ok && i < REGION_COUNT; i++) {
        ok = i == ARC_SLOTS || put_zeros(drain, regions[i].address, regions[i].size, error);
    }
    return ok;
}

/* In steps, since the CPU may be halted meanwhile. */
static bool open_profile(struct drain *drain, struct error *error)
{
    struct region regions[REGION_COUNT];
    list_regions(drain, regions);
    size_t done = drain->bytes_cleared;
    size_t budget = CLEARED_BYTES_A_STEP;
    for (size_t i = 0; i < REGION_COUNT; i++) {
        size_t skipped = MIN(done, regions[i].size);
        size_t size = MIN(regions[i].size - skipped, budget);
        if (!put_zeros(drain, regions[i].address + skipped, size, error)) {
            return false;
        }
        drain->bytes_cleared += size;
        done -= skipped;
        budget -= size;
    }
    return budget == 0 || (put_tail(drain, error) &&
                           ask(drain, DRAIN_GATHERING, opening_request(&drain->settings), error));
}

/* Calls without the samples that were drained would make a false profile, so they go too. */
static bool close_profile(struct drain *drain, struct error *error)
{
    bool drained = drain->settings.use_ring;
    struct bareprof_request next = {
        .mode = BAREPROF_TO_TABLE, .rate_hz = own_rate(drain), .restart = drained};
    return read_totals(drain, true, error) && read_rest(drain, DRAIN_NO_SAMPLES, error) &&
           (!drained || zero_what_was_read(drain, error)) &&
           ask(drain, DRAIN_RESTORING, next, error);
}

static bool empty_ring(struct drain *drain, struct error *error)
{
    return !drain->settings.use_ring ||
           (drain_ring_read(drain, drain->control.ring.head, error) && put_tail(drain, error));
}

bool drain_advance(struct drain *drain, bool finish, struct error *error)
{
    const struct bareprof_control *control = &drain->control;
    struct bareprof_request pause = {.mode = BAREPROF_PAUSED};
    if (drain->phase == DRAIN_WATCHING) {
        return ask(drain, DRAIN_CLEARING, pause, error);
    }
    if (control->acknowledged != drain->request.serial) {
        return true;
    }
    switch (drain->phase) {
    case DRAIN_CLEARING:
        return open_profile(drain, error);
    case DRAIN_GATHERING:
        return empty_ring(drain, error) && (!finish || ask(drain, DRAIN_CLOSING, pause, error));
    case DRAIN_CLOSING:
        return close_profile(drain, error);
    default:
        drain->phase = DRAIN_DONE;
        return true;
    }
}

void drain_withdraw(struct drain *drain)
{
    bool paused = drain->request.mode == BAREPROF_PAUSED;
    if (drain->phase < DRAIN_RESTORING && (paused || own_rate(drain) != 0)) {
        /* A restart that is still to be applied must stand, since the tables are already zero. And
         * a profile that we have taken samples from must not pass for a whole one. */
        bool restart = is_opening(drain);
        bool drained = drain->phase >= DRAIN_GATHERING && drain->settings.use_ring && !restart;
        struct bareprof_request back = {
            .mode = drained ? BAREPROF_TO_RING : BAREPROF_TO_TABLE,
            .rate_hz = own_rate(drain),
            .restart = restart,
        };
        struct error ignored;
        ask(drain, DRAIN_DONE, back, &ignored);
    }
    drain->phase = DRAIN_DONE;
}

bool drain_read_as_it_stands(struct drain *drain, enum drain_standstill standstill,
                             struct error *error)
{
    bool still = standstill != DRAIN_NO_SAMPLES || drain->control.state != BAREPROF_RUNNING;
    if (drain->phase < DRAIN_RESTORING &&
        (!read_totals(drain, still, error) || !read_rest(drain, standstill, error))) {
        return false;
    }
    drain_withdraw(drain);
    return true;
}

bool drain_result(const struct drain *drain, struct capture *capture, struct error *error)
{
    struct capture sum;
    capture_init(&sum);
    struct window window = drain->window;
    if (!drain->arcs_surveyed) {
        window.snapshot.tables[BAREPROF_TABLE_ARCS].size =
            0; /* a part of the graph would mislead */
    }
    bool ok = window_result(&window, &sum, error);
    drain_halts_remove(&drain->halts, &sum, capture);
    capture_free(&sum);
    return ok;
}
