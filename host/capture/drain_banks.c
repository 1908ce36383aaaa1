#include "capture/drain_banks.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "capture/drain_read.h"

enum {
    HALT_REACH_BYTES = 32
}; /* from a WFI to where interrupts are let in again */

struct bank {
    uint64_t address;
    struct buffer bytes;
};

uint32_t drain_other_bank(uint32_t bank)
{
    return bank == BAREPROF_BANK_LOW ? BAREPROF_BANK_HIGH : BAREPROF_BANK_LOW;
}

static bool read_bank(struct drain *drain, uint32_t which, struct bank *bank, struct capture *found,
                      struct error *error)
{
    enum bareprof_table_id id = snapshot_sample_table(&drain->control);
    size_t size = drain->control.tables[id].bytes / (which == BAREPROF_BANK_WHOLE ? 1 : 2);
    bank->address =
        drain_table_address(&drain->control, id) + (which == BAREPROF_BANK_HIGH ? size : 0);
    return drain_read(drain->memory, bank->address, size, NULL, &bank->bytes, error) &&
           drain_read_table(drain->memory, &drain->snapshot, BAREPROF_TABLE_TASKS, true, error) &&
           snapshot_add_samples(&drain->snapshot, bank->bytes.data, size, found, error);
}

/* Large counts are rounded at random, and the runtime's own total wraps. */
static bool counts_agree(uint64_t found, uint32_t expected)
{
    uint64_t tolerance = found < BAREPROF_COUNT_EXACT ? 0 : found / 16;
    return MIN((uint32_t)found - expected, expected - (uint32_t)found) <= tolerance;
}

static bool miscounted(uint64_t found, uint32_t expected, struct error *error)
{
    return error_set(error, "the table holds %" PRIu64 " samples where the runtime took %" PRIu32,
                     found, expected);
}

void drain_note_halt(struct drain *drain, uint64_t pc, double seconds)
{
    double period = drain_period_seconds(drain);
    if (period > 0) {
        drain->halts[drain->halt_count++ % COUNT_OF(drain->halts)] =
            (struct drain_halt){pc, (uint64_t)(seconds / period) + 1};
    }
}

/* Adds `found` to what has been gathered, less the time for which we held the CPU. */
static void keep(struct drain *drain, struct capture *found)
{
    size_t kept = 0;
    VECTOR_FOR_EACH (struct capture_sample, sample, found->samples) {
        bool masked = sample->flags & CAPTURE_SAMPLE_MASKED;
        for (size_t i = 0; masked && i < COUNT_OF(drain->halts); i++) {
            struct drain_halt *halt = &drain->halts[i];
            uint64_t ours =
                sample->pc - halt->pc < HALT_REACH_BYTES ? MIN(sample->events, halt->events) : 0;
            sample->events -= ours;
            halt->events -= ours;
        }
        if (sample->events > 0) {
            found->samples.items[kept++] = *sample;
        }
    }
    found->samples.count = kept;
    capture_merge(&drain->samples, found);
}

/* Finds the span from the first word in use to the last, and returns the part that is in use. */
static double measure(const struct bank *bank, uint64_t *address, size_t *size)
{
    size_t used = 0;
    *address = bank->address;
    *size = 0;
    for (size_t offset = 0; offset < bank->bytes.size; offset += 4) {
        if (memcmp(bank->bytes.data + offset, &(uint32_t){0}, 4) != 0) {
            *address += used == 0 ? offset : 0;
            *size = (size_t)(bank->address + offset + 4 - *address);
            used += 4;
        }
    }
    return (double)used / (double)bank->bytes.size;
}

bool drain_take_closed(struct drain *drain, uint64_t *address, size_t *size, struct error *error)
{
    uint32_t expected = drain->control.totals.closed_events - drain->taken_events;
    struct bank bank = {0};
    struct capture found;
    capture_init(&found);
    bool ok = read_bank(drain, drain_other_bank(drain->request.bank), &bank, &found, error);
    uint64_t events = capture_events(&found);
    ok = ok && (counts_agree(events, expected) || miscounted(events, expected, error));
    if (ok) {
        keep(drain, &found);
        drain->taken_events += expected;
        drain->fill = measure(&bank, address, size);
    }
    capture_free(&found);
    buffer_free(&bank.bytes);
    return ok;
}

static bool check_rest(struct drain *drain, uint64_t events, enum drain_standstill standstill,
                       struct error *error)
{
    const struct bareprof_control *control = &drain->control;
    bool pending = control->acknowledged != control->request.serial;
    uint32_t expected = control->totals.events - drain->taken_events;
    if (drain->phase == DRAIN_GATHERING && pending && drain->request.restart) {
        expected = 0;
    }
    if (counts_agree(events, expected) || (standstill == DRAIN_HALTED_IN_RUNTIME && events > 0) ||
        (control->state == BAREPROF_FAULTED && events - expected + 1 <= 2)) {
        return true;
    }
    bool drained_before =
        drain->phase < DRAIN_GATHERING && (control->bank != BAREPROF_BANK_WHOLE || control->paused);
    if (drained_before && events < expected) {
        drain->missing_events = expected - (uint32_t)events;
        return true;
    }
    return miscounted(events, expected, error);
}

bool drain_take_rest(struct drain *drain, enum drain_standstill standstill, struct error *error)
{
    uint32_t open = drain->control.bank;
    struct bank bank = {0};
    struct capture found;
    capture_init(&found);
    bool ok = read_bank(drain, open, &bank, &found, error) &&
              (open == BAREPROF_BANK_WHOLE ||
               read_bank(drain, drain_other_bank(open), &bank, &found, error)) &&
              check_rest(drain, capture_events(&found), standstill, error);
    if (ok) {
        keep(drain, &found);
    }
    capture_free(&found);
    buffer_free(&bank.bytes);
    return ok;
}
