#include <math.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/tables.h"

/* Each reading of the two clocks may be off by about this many of its ticks. */
#define READING_ERROR 8.0

/* The counter's rate was measured, but clocks run at round rates: take the roundest that fits. */
static uint64_t counter_hz(uint32_t counter_ticks, uint32_t timer_ticks, uint32_t timer_hz)
{
    if (counter_ticks == 0 || timer_ticks == 0 || timer_hz == 0) {
        return 0;
    }
    double hz = (double)timer_hz * counter_ticks / timer_ticks;
    double error = hz * fmin(READING_ERROR / counter_ticks + READING_ERROR / timer_ticks, 0.01);
    uint64_t unit = 1000000000;
    while (unit > 1 && fabs(round(hz / (double)unit) * (double)unit - hz) > error) {
        unit /= 10;
    }
    return (uint64_t)fmin(round(hz / (double)unit) * (double)unit, 1e18);
}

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
        timing.mean = fmin(fmax(sum / (double)whole_calls, timing.minimum), timing.maximum);
    } else {
        timing.mean = timing.minimum = timing.maximum = timing.total / (double)MAX(timing.hits, 1);
    }
    capture_add_timing(capture, timing);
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
        counter_hz(counter_ticks >> fraction_bits, timer_ticks, snapshot->control.timer.hz);
    facts->timing_lost_slots = cursor_u64(&cursor);
    facts->timing_lost_depth = cursor_u64(&cursor);
    facts->features |= CAPTURE_HAS_TIMING;
    if (cursor.overrun) {
        return error_set(error, "the timing table is damaged: %zu bytes is not a size it can have",
                         table->size);
    }

    /* With no rate, the counter stood still, and the table holds no times. */
    while (facts->timing_hz != 0 && cursor_left(&cursor) >= sizeof(struct bareprof_timed)) {
        decode_slot(snapshot, &cursor, ldexp(1, -(int)fraction_bits), capture);
    }
    VECTOR_FOR_EACH (const struct capture_timing, timing, capture->timings) {
        facts->timing_hook_ticks += timing->hits * call_cost >> fraction_bits;
    }
    return true;
}
