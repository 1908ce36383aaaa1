#include "recorder.h"

#include "timeline/events.h"
#ifdef BAREPROF_STACKS
#include "stacks/stacks.h"
#endif

#ifndef BAREPROF_OFF

BAREPROF_NAMED volatile uint32_t BAREPROF_PER_CORE(bareprof_ring)[BAREPROF_RING_WORDS];
BAREPROF_NAMED struct bareprof_entry BAREPROF_PER_CORE(bareprof_samples)[BAREPROF_SAMPLE_BYTES / 8];
struct bareprof_recorder_state BAREPROF_PER_CORE(bareprof_recorder);

/* Other handlers may preempt a recording, and reset the profile. */
static volatile enum bareprof_table_state {
    BAREPROF_TABLE_AT_REST,
    BAREPROF_TABLE_CHANGING,
    BAREPROF_TABLE_TO_EMPTY /* once it has stopped changing */
} BAREPROF_PER_CORE(bareprof_table_use);

/* With a timeline, other handlers write to the ring too, and a sample needs its place in time. */
#ifdef BAREPROF_TIMELINE
#define bareprof_put_sample bareprof_timeline_sample
#else
#define bareprof_put_sample(words, count, now) ((void)(now), bareprof_ring_put(words, count))
#endif

#ifdef BAREPROF_STACKS

static struct bareprof_last_sample {
    uint32_t count; /* of bareprof_stack_words */
} BAREPROF_PER_CORE(bareprof_last);

BAREPROF_INLINE void bareprof_take(uint32_t pc, uint32_t tag, const void *registers)
{
    bareprof_last.count = bareprof_stack_take(pc, tag, registers);
}

BAREPROF_INLINE bool bareprof_send(uint32_t events, bool now)
{
    uint32_t *words = bareprof_stack_words;
    uint32_t count = bareprof_last.count;
    words[BAREPROF_STACK_EVENTS] = events;
    words[count] = count << BAREPROF_KIND_BITS | BAREPROF_KIND_STACK;
    return bareprof_put_sample(words, count + 1, now);
}

BAREPROF_INLINE void bareprof_keep(uint32_t events)
{
    bareprof_stack_words[BAREPROF_STACK_EVENTS] = events;
    bareprof_stack_keep();
}

#else

static struct bareprof_last_sample {
    uint32_t pc;
    uint32_t tag;
} BAREPROF_PER_CORE(bareprof_last);

BAREPROF_INLINE void bareprof_take(uint32_t pc, uint32_t tag, const void *registers)
{
    (void)registers;
    bareprof_last.pc = pc;
    bareprof_last.tag = tag;
}

BAREPROF_INLINE bool bareprof_send(uint32_t events, bool now)
{
    uint32_t kind = events == 1 ? BAREPROF_KIND_SAMPLE : BAREPROF_KIND_SAMPLES;
    const uint32_t record[] = {events, bareprof_last.pc,
                               bareprof_last.tag << BAREPROF_KIND_BITS | kind};
    return bareprof_put_sample(record + 2 - BAREPROF_SIZE_OF(kind), BAREPROF_SIZE_OF(kind) + 1,
                               now);
}

/* A late event keeps out of its line's entry, or masked time and the code around the unmask would
 * draw lots for each other's samples. */
BAREPROF_INLINE void bareprof_keep(uint32_t events)
{
    if (events == 1 && (bareprof_last.pc & BAREPROF_PC_MASKED) == 0) {
        bareprof_histogram_add_one(bareprof_last.pc, bareprof_last.tag, bareprof_random());
        return;
    }
    while (events > 0) {
        uint32_t part = events < BAREPROF_MOST_EVENTS ? events : BAREPROF_MOST_EVENTS;
        bareprof_histogram_add(bareprof_last.pc, bareprof_last.tag, part, bareprof_random());
        events -= part;
    }
}

#endif

BAREPROF_UNTRACED static void bareprof_record_last(uint32_t events, bool now)
{
    volatile struct bareprof_totals *totals = &bareprof_control.totals;
    if (bareprof_send(events, now)) {
        totals->events += events;
        return;
    }
    if (bareprof_recorder.freezes != 0) {
        totals->lost_events += events;
        return;
    }
    bareprof_table_use = BAREPROF_TABLE_CHANGING;
    totals->events += events;
    bareprof_recorder.tabled += events;
    bareprof_keep(events);
    bool to_empty = bareprof_table_use == BAREPROF_TABLE_TO_EMPTY;
    bareprof_table_use = BAREPROF_TABLE_AT_REST;
    if (to_empty) {
        bareprof_recorder_empty();
    }
}

void bareprof_record(uint32_t pc, uint32_t tag, uint32_t events, const void *registers)
{
    bareprof_take(pc, tag, registers);
    bareprof_record_last(events, true);
}

void bareprof_record_again(uint32_t events)
{
    bareprof_record_last(events, false);
}

BAREPROF_COLD void bareprof_recorder_empty(void)
{
    if (bareprof_table_use != BAREPROF_TABLE_AT_REST) {
        bareprof_table_use = BAREPROF_TABLE_TO_EMPTY;
        return;
    }
    bareprof_recorder.freezes++;
    bareprof_zero_table(BAREPROF_SAMPLE_TABLE);
    bareprof_recorder_forget();
    bareprof_recorder.freezes--;
}

BAREPROF_COLD void bareprof_recorder_forget(void)
{
    bareprof_recorder.tabled = 0;
#ifndef BAREPROF_STACKS
    bareprof_histogram_forget();
#endif
}

#endif
