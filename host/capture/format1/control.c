#include "capture/format1/control.h"

#include "base/cursor.h"
#include "base/memory.h"

enum {
    TABLES = 5,
    REQUEST_WORDS = 5
};

void format1_convert_control(const uint8_t bytes[FORMAT1_CONTROL_BYTES],
                             struct bareprof_control *control, struct format1_rest *rest)
{
    struct cursor cursor = cursor_over(bytes, FORMAT1_CONTROL_BYTES);
    *control = (struct bareprof_control){.table_count = TABLES};
    uint32_t *const head[] = {&control->magic,        &control->version,    &control->address,
                              &control->address_high, &control->anchor,     &control->code[0].start,
                              &control->code[0].end,  &control->code[0].sum};
    for (size_t i = 0; i < COUNT_OF(head); i++) {
        *head[i] = cursor_u32(&cursor);
    }
    for (size_t id = 0; id < TABLES; id++) {
        control->tables[id].address = cursor_u32(&cursor);
        control->tables[id].bytes = cursor_u32(&cursor);
    }
    uint32_t *const middle[] = {&control->timer.hz,   &control->timer.longest, &control->state,
                                &control->fault_pc,   &control->generation,    &control->periods[0],
                                &control->periods[1], &control->periods[2],    &control->periods[3],
                                &control->rate_slot};
    for (size_t i = 0; i < COUNT_OF(middle); i++) {
        *middle[i] = cursor_u32(&cursor);
    }

    control->fault_pc &= ~BAREPROF_FAULT_OVERFLOW; /* here that is the Thumb bit */
    cursor_u32(&cursor);                           /* paused */
    rest->split = cursor_u32(&cursor) != 0;
    control->mode = rest->split ? BAREPROF_TO_RING : BAREPROF_TO_TABLE;
    cursor_take(&cursor, (1 + REQUEST_WORDS) * sizeof(uint32_t));
    control->totals.events = cursor_u32(&cursor);
    cursor_u32(&cursor); /* the events at the last request */
    uint32_t timed_samples = cursor_u32(&cursor);
    rest->sample_cost = (double)cursor_u32(&cursor) / MAX(timed_samples, 1);
}

/* The handler ran once for an event, but once for a whole run of late ones. */
uint64_t format1_handler_ticks(const struct format1_rest *rest, const struct capture *capture)
{
    double all_ticks = 0;
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        all_ticks += (double)sample->events * sample->period;
    }
    double ticks = (double)capture_samples_taken(capture) * rest->sample_cost;
    return (uint64_t)MIN(ticks, MIN(all_ticks, 0x1p63));
}
