#include "capture/drain.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "capture/drain_arcs.h"
#include "capture/drain_banks.h"
#include "capture/drain_read.h"

enum {
    FIRST_SERIAL = 1,
    LAST_SERIAL = 255, /* one byte, so that no server's way of writing can tear it */
    CONFIRMATIONS = 3,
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

static bool put_request(const struct target_memory *memory, uint64_t control,
                        const struct bareprof_request *request, struct error *error)
{
    const uint32_t words[] = {request->paused, request->bank, request->rate_hz, request->restart,
                              request->serial};
    struct buffer bytes = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        buffer_put_number(&bytes, words[i], 4);
    }
    bool ok = put(memory, control + offsetof(struct bareprof_control, request), bytes.data,
                  bytes.size, error);
    buffer_free(&bytes);
    return ok;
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
        .bank = settings->split ? BAREPROF_BANK_LOW : BAREPROF_BANK_WHOLE,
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

void drain_init(struct drain *drain, const struct target_memory *memory,
                const struct drain_settings *settings, const struct bareprof_control *control,
                bool prepared)
{
    *drain = (struct drain){
        .memory = memory, .settings = *settings, .control = *control, .snapshot.control = *control};
    capture_init(&drain->samples);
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
    snapshot_free(&drain->snapshot);
    capture_free(&drain->samples);
}

static void forget(struct drain *drain)
{
    capture_free(&drain->samples);
    capture_init(&drain->samples);
    for (size_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        buffer_free(&drain->snapshot.tables[id]);
    }
    drain->taken_events = 0;
    drain->arc_bytes_searched = 0;
    drain->arcs_surveyed = false;
}

bool drain_look(struct drain *drain, bool *rebooted, struct error *error)
{
    struct bareprof_control *known = &drain->control;
    struct bareprof_control seen;
    bool reset = false;

    /* Both kinds of news cost the profile, and zeros can look like either. */
    for (unsigned reads = 0; reads == 0 || ((*rebooted || reset) && reads < CONFIRMATIONS);
         reads++) {
        if (!drain_read_control(drain->memory, drain->settings.address, &seen, error)) {
            return false;
        }
        if (memcmp(&seen, known, offsetof(struct bareprof_control, timer)) != 0) {
            return error_set(error, "the control block at 0x%08" PRIx64 " has been overwritten",
                             drain->settings.address);
        }
        *rebooted = drain->phase != DRAIN_WATCHING && seen.request.serial != drain->request.serial;
        reset = seen.generation != known->generation && drain->phase < DRAIN_RESTORING;
    }
    if (*rebooted) {
        return true;
    }
    if (reset) {
        forget(drain);
    }
    *known = seen;
    if (drain->phase < DRAIN_RESTORING) {
        drain->snapshot.control = seen;
    }
    return true;
}

static bool is_blank(const struct buffer *table)
{
    return table->size > 0 && table->data[0] == 0 &&
           memcmp(table->data, table->data + 1, table->size - 1) == 0;
}

static bool read_totals(struct drain *drain, bool still, struct error *error)
{
    if (!drain_arcs_read_all(drain, still, error) ||
        !drain_read_table(drain->memory, &drain->snapshot, BAREPROF_TABLE_TIMING, still, error)) {
        return false;
    }
    /* A table of zeros is valid, and nothing vouches for it but its being so on several visits. */
    const struct buffer *tables = drain->snapshot.tables;
    bool blank = is_blank(&tables[BAREPROF_TABLE_ARCS]) || is_blank(&tables[BAREPROF_TABLE_TIMING]);
    return !blank || ++drain->blank_reads > BLANK_READS ||
           error_set(error, "a table reads as zeros");
}

bool drain_refresh(struct drain *drain, struct error *error)
{
    return drain_arcs_refresh(drain, error) &&
           drain_read_table(drain->memory, &drain->snapshot, BAREPROF_TABLE_TIMING, false, error);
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
}

/* Of the arcs, only the slots that were found taken. */
static bool zero_what_was_read(struct drain *drain, struct error *error)
{
    struct region regions[REGION_COUNT];
    list_regions(drain, regions);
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
    return budget == 0 || ask(drain, DRAIN_GATHERING, opening_request(&drain->settings), error);
}

static bool swap_banks(struct drain *drain, struct error *error)
{
    uint64_t address = 0;
    size_t size = 0;
    struct bareprof_request swap = {.bank = drain_other_bank(drain->request.bank)};
    return (drain->request.restart || drain_take_closed(drain, &address, &size, error)) &&
           put_zeros(drain, address, size, error) && ask(drain, DRAIN_GATHERING, swap, error);
}

/* Calls without the samples that were drained would make a false profile, so they go too. */
static bool close_profile(struct drain *drain, struct error *error)
{
    bool split = drain->settings.split;
    struct bareprof_request next = {
        .bank = BAREPROF_BANK_WHOLE, .rate_hz = own_rate(drain), .restart = split};
    return read_totals(drain, true, error) && drain_take_rest(drain, DRAIN_NO_SAMPLES, error) &&
           (!split || zero_what_was_read(drain, error)) && ask(drain, DRAIN_RESTORING, next, error);
}

bool drain_advance(struct drain *drain, bool finish, struct error *error)
{
    const struct bareprof_control *control = &drain->control;
    struct bareprof_request pause = {.paused = 1, .bank = control->bank};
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
        if (finish) {
            return ask(drain, DRAIN_CLOSING, pause, error);
        }
        return !drain->settings.split || swap_banks(drain, error);
    case DRAIN_CLOSING:
        return close_profile(drain, error);
    default:
        drain->phase = DRAIN_DONE;
        return true;
    }
}

void drain_withdraw(struct drain *drain)
{
    if (drain->phase < DRAIN_RESTORING && (drain->request.paused || own_rate(drain) != 0)) {
        /* A restart that is still to be applied must stand, since the tables are already zero. */
        bool restart =
            drain->request.restart && drain->control.acknowledged != drain->request.serial;
        struct bareprof_request back = {
            .bank = restart ? BAREPROF_BANK_WHOLE : drain->control.bank,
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
        (!read_totals(drain, still, error) || !drain_take_rest(drain, standstill, error))) {
        return false;
    }
    drain_withdraw(drain);
    return true;
}

bool drain_result(const struct drain *drain, struct capture *capture, struct error *error)
{
    capture_merge(capture, &drain->samples);
    struct snapshot totals = drain->snapshot;
    if (!drain->arcs_surveyed) {
        totals.tables[BAREPROF_TABLE_ARCS].size = 0; /* a part of the graph would mislead */
    }
    return snapshot_add_totals(&totals, capture, error);
}
