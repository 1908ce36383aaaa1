#include <math.h>

#include "bareprof_timing_format.h"
#include "base/cursor.h"
#include "base/memory.h"
#include "capture/counter_rate.h"
#include "capture/tables.h"

static double take_ticks(struct cursor *cursor)
{
    return (double)(int64_t)cursor_u64(cursor);
}

static double take_extreme(struct cursor *cursor)
{
    int32_t extreme = (int32_t)cursor_u32(cursor);
    if (extreme < BAREPROF_EXTREME_EXACT) {
        return MAX(extreme, 0);
    }
    return ldexp(extreme - BAREPROF_EXTREME_EXACT, BAREPROF_EXTREME_SHIFT);
}

static void decode_slot(const struct snapshot *snapshot, struct cursor *cursor, double unit,
                        struct capture *capture)
{
    bool used = cursor_u32(cursor) != 0;
    cursor_u32(cursor);
    uint64_t whole_calls = cursor_u64(cursor);
    double sum = unit * take_ticks(cursor);
    struct capture_timing timing = {.minimum = unit * take_extreme(cursor)};
    timing.maximum = unit * take_extreme(cursor);
    double children = unit * take_ticks(cursor);
    double nested = unit * take_ticks(cursor);
    double partial = unit * take_ticks(cursor);
    uint32_t unfinished = cursor_u32(cursor);
    uint32_t address = cursor_u32(cursor);
    if (!used) {
        return;
    }

    bool region = (unfinished & BAREPROF_TIMED_REGION) != 0;
    timing.kind = region ? CAPTURE_TIMED_REGION : CAPTURE_TIMED_FUNCTION;
    timing.address = snapshot_code_address(snapshot, address) | (region ? address & 1 : 0);
    timing.hits = whole_calls + (unfinished & ~BAREPROF_TIMED_REGION);
    timing.own = fmax(sum + partial - children, 0);
    /* In a target that was not stopped, children may have ended since their caller was booked. */
    timing.total = fmax(fmax(sum + partial, children) - nested, timing.own);
    if (whole_calls > 0) {
        /* Calls whose time is an estimate are in the mean, and in neither extreme. */
        timing.mean = fmax(sum / (double)whole_calls, 0);
        timing.minimum = fmin(timing.minimum, timing.mean);
        timing.maximum = fmax(timing.maximum, timing.mean);
    } else {
        timing.mean = timing.minimum = timing.maximum = timing.total / (double)MAX(timing.hits, 1);
    }
    capture_add_timing(capture, timing);
}

/* Format 1 has none. */
static void decode_notes(const struct buffer *table, struct capture_facts *facts)
{
    size_t size = sizeof(struct bareprof_timing_notes);
    if (table->size % sizeof(struct bareprof_timed) !=
        (sizeof(struct bareprof_timing_header) + size) % sizeof(struct bareprof_timed)) {
        return;
    }
    struct cursor cursor = cursor_over(table->data + table->size - size, size);
    cursor_u64(&cursor);
    facts->timing_lost_counter = cursor_u64(&cursor);
    facts->timing_stalls = cursor_u32(&cursor);
    facts->timing_unannounced = cursor_u32(&cursor);
    uint32_t flags = cursor_u32(&cursor);
    facts->features |= flags & BAREPROF_TIMING_HANDLERS_APART ? 0 : CAPTURE_HANDLERS_UNHOOKED;
    facts->features |= flags & BAREPROF_TIMING_UNPRIVILEGED ? CAPTURE_TIMING_UNPRIVILEGED : 0;
}

bool timing_table_decode(const struct snapshot *snapshot, struct capture *capture,
                         struct error *error)
{
    const struct buffer *table = &snapshot->tables[BAREPROF_TABLE_TIMING];
    struct cursor cursor = cursor_over(table->data, table->size);
    struct capture_facts *facts = &capture->facts;
    uint32_t counter_ticks = cursor_u32(&cursor);
    uint32_t timer_ticks = cursor_u32(&cursor);
    uint32_t call_cost = cursor_u32(&cursor);
    uint32_t fraction_bits = cursor_u32(&cursor) % 32;
    facts->timing_hz =
        counter_rate(counter_ticks >> fraction_bits, timer_ticks, snapshot->control.timer.hz);
    facts->timing_lost_slots = cursor_u64(&cursor);
    facts->timing_lost_depth = cursor_u64(&cursor);
    facts->features |= CAPTURE_HAS_TIMING;
    if (cursor.overrun) {
        return error_set(error, "the timing table is damaged: %zu bytes is not a size it can have",
                         table->size);
    }

    decode_notes(table, facts);

    /* With no rate, the counter stood still, and the table holds no times. */
    while (facts->timing_hz != 0 && cursor_left(&cursor) >= sizeof(struct bareprof_timed)) {
        decode_slot(snapshot, &cursor, ldexp(1, -(int)fraction_bits), capture);
    }
    VECTOR_FOR_EACH (const struct capture_timing, timing, capture->timings) {
        facts->timing_hook_ticks += timing->hits * call_cost >> fraction_bits;
    }
    return true;
}
