#include "capture/timeline_table.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "capture/counter_rate.h"

#define SLOT_OF(id) ((uint32_t)(id)&0xffffu)
#define TABLE_OF(id) ((uint32_t)(id) >> 16)

/* A subject of the stream, as the timeline has it. */
struct named {
    uint32_t subject; /* NO_INDEX: the tables are older than its slot */
    uint32_t wait;    /* of an object that has a slot */
};

struct decoder {
    const struct snapshot *snapshot;
    const struct timeline *raw;
    struct capture *capture;
    struct timeline *timeline;
    struct bareprof_timeline_header header;
    uint32_t task_count;
    double timer_tick; /* in the timeline's ticks */
    struct named *subjects;
    uint32_t *places;
    uint32_t *periods; /* of each place */
};

/* Copies `size` bytes of words from the table, or zeroes where it has none. */
static void read_words(const struct decoder *decoder, size_t offset, void *to, size_t size)
{
    const struct buffer *table = &decoder->snapshot->tables[BAREPROF_TABLE_TIMELINE];
    struct cursor cursor = cursor_over(table->data, table->size);
    cursor_seek(&cursor, offset);
    for (size_t done = 0; done < size; done += sizeof(uint32_t)) {
        uint32_t word = cursor_u32(&cursor);
        memcpy((char *)to + done, &word, sizeof word);
    }
}

static size_t offset_of(const struct decoder *decoder, enum timeline_table table, uint32_t slot)
{
    size_t passes = decoder->header.slots * sizeof(struct bareprof_passes);
    size_t labels = decoder->header.slots * sizeof(struct bareprof_label);
    size_t start = sizeof decoder->header;
    if (table == TIMELINE_TABLE_LABELS) {
        return start + passes + slot * sizeof(struct bareprof_label);
    }
    return start + (table == TIMELINE_TABLE_TASKS ? passes + labels : 0) +
           slot * sizeof(struct bareprof_passes);
}

static struct bareprof_passes read_passes(const struct decoder *decoder, enum timeline_table table,
                                          uint32_t slot)
{
    struct bareprof_passes passes;
    read_words(decoder, offset_of(decoder, table, slot), &passes, sizeof passes);
    return passes;
}

static uint64_t data_address(const struct decoder *decoder, uint32_t word)
{
    return (uint64_t)decoder->snapshot->control.address_high << 32 | word;
}

static uint32_t context_subject(struct decoder *decoder, uint32_t number)
{
    uint32_t context = snapshot_context(decoder->snapshot, number, decoder->capture);
    return timeline_add_subject(decoder->timeline, TIMELINE_CONTEXT, context);
}

static uint32_t task_subject(struct decoder *decoder, uint32_t number)
{
    if (number == 0 || number + 1 >= decoder->task_count) {
        return context_subject(decoder, number == 0 ? 0 : BAREPROF_CONTEXT_OTHER_TASK);
    }
    return read_passes(decoder, TIMELINE_TABLE_TASKS, number).key == 0
               ? NO_INDEX
               : context_subject(decoder, BAREPROF_CONTEXT_FIRST_TASK + number - 1);
}

/* Numbers that no chip has stand for themselves, so that any key is a handler or a region. */
static bool is_handler(uint32_t key)
{
    return BAREPROF_HANDLER_KEY(key) <= UINT16_MAX;
}

static uint32_t pass_subject(struct decoder *decoder, uint32_t key)
{
    if (is_handler(key)) {
        return context_subject(decoder,
                               MIN(BAREPROF_HANDLER_KEY(key), BAREPROF_CONTEXT_OTHER_HANDLER));
    }
    return timeline_add_subject(decoder->timeline, TIMELINE_REGION, data_address(decoder, key));
}

static struct named name_subject(struct decoder *decoder, const struct timeline_subject *raw)
{
    struct bareprof_label label = {(uint32_t)raw->id, (uint32_t)(raw->id >> 32), 0};
    if (raw->id >= TIMELINE_SLOT_ID(0, 0)) {
        enum timeline_table table = TABLE_OF(raw->id);
        if (table == TIMELINE_TABLE_TASKS) {
            return (struct named){task_subject(decoder, SLOT_OF(raw->id)), 0};
        }
        label = (struct bareprof_label){0};
        if (table == TIMELINE_TABLE_SAMPLER) {
            label.key = BAREPROF_HANDLER_KEY(decoder->header.sampler);
        } else if (table < TIMELINE_TABLE_TASKS && SLOT_OF(raw->id) < decoder->header.slots) {
            read_words(decoder, offset_of(decoder, table, SLOT_OF(raw->id)), &label,
                       table == TIMELINE_TABLE_LABELS ? sizeof label : sizeof label.key);
        }
    }
    if (label.key == 0) {
        return (struct named){NO_INDEX, 0};
    }
    if (raw->kind == TIMELINE_CONTEXT || raw->kind == TIMELINE_REGION) {
        bool fits = is_handler(label.key) == (raw->kind == TIMELINE_CONTEXT);
        uint32_t subject = fits ? pass_subject(decoder, label.key) : NO_INDEX;
        if (fits && raw->id == TIMELINE_SLOT_ID(TIMELINE_TABLE_SAMPLER, 0)) {
            memcpy(decoder->timeline->subjects.items[subject].name, TIMELINE_PROFILER,
                   sizeof TIMELINE_PROFILER);
        }
        return (struct named){subject, 0};
    }
    uint32_t subject =
        timeline_add_subject(decoder->timeline, raw->kind, data_address(decoder, label.key));
    if (label.name != 0) {
        decoder->timeline->subjects.items[subject].name_address = data_address(decoder, label.name);
    }
    return (struct named){subject, label.wait};
}

static void add_counts(struct decoder *decoder, uint32_t index, struct bareprof_passes passes)
{
    if (index == NO_INDEX) {
        return;
    }
    struct timeline_subject *subject = &decoder->timeline->subjects.items[index];
    subject->counted = true;
    subject->passes += passes.count;
    subject->passes_over += passes.over;
    subject->longest = MAX(subject->longest, passes.longest);
    subject->budget = MAX(subject->budget, passes.budget);
}

static void add_whole_run(struct decoder *decoder)
{
    for (uint32_t slot = 0; slot < decoder->header.slots; slot++) {
        struct bareprof_passes passes = read_passes(decoder, TIMELINE_TABLE_PASSES, slot);
        if (passes.key != 0) {
            add_counts(decoder, pass_subject(decoder, passes.key), passes);
        }
    }
    for (uint32_t number = 1; number + 1 < decoder->task_count; number++) {
        struct bareprof_passes passes = read_passes(decoder, TIMELINE_TABLE_TASKS, number);
        add_counts(decoder, task_subject(decoder, number), passes);
    }
}

static bool name_places(struct decoder *decoder, const uint32_t *frames, struct error *error)
{
    for (size_t i = 0; i < decoder->raw->places.count; i++) {
        const struct timeline_place *raw = &decoder->raw->places.items[i];
        struct capture_sample sample;
        if (!snapshot_sample(decoder->snapshot, (uint32_t)raw->pc, raw->context, decoder->capture,
                             &sample, error)) {
            return false;
        }
        uint32_t caller = raw->caller == NO_INDEX ? NO_INDEX : frames[raw->caller];
        decoder->periods[i] = sample.period;
        decoder->places[i] =
            timeline_add_place(decoder->timeline, (struct timeline_place){sample.pc, sample.context,
                                                                          caller, sample.flags});
    }
    return true;
}

/* Under a scheduler that reports no waits, a task that becomes ready had blocked when it last ran.
 * Returns for each event whether it is such a switch. */
static bool *find_silent_waits(const struct timeline *raw)
{
    bool *blocks = memory_allocate(raw->event_count + 1, sizeof *blocks);
    size_t *left_at = memory_allocate(raw->subjects.count + 1, sizeof *left_at);
    size_t since = 1;
    uint32_t running = NO_INDEX;
    struct timeline_reader reader = timeline_read(raw);
    struct timeline_event event;
    for (size_t number = 1; timeline_next(&reader, &event); number++) {
        if (event.kind == TIMELINE_GAP || event.kind == TIMELINE_PAUSE) {
            since = number;
            running = NO_INDEX;
        } else if (event.kind == TIMELINE_READY && left_at[event.subject] >= since) {
            blocks[left_at[event.subject] - 1] = true;
        } else if (event.kind == TIMELINE_SWITCH || event.kind == TIMELINE_RUNNING) {
            if (running != NO_INDEX && event.kind == TIMELINE_SWITCH) {
                left_at[running] = number;
            }
            running = event.subject;
        }
    }
    free(left_at);
    return blocks;
}

static uint32_t from_timer_ticks(const struct decoder *decoder, double ticks)
{
    return (uint32_t)fmin(round(ticks * decoder->timer_tick), UINT32_MAX);
}

/* `ended` is the subject of the last pass to end, which is the one that a trigger is about. */
static void name_event(const struct decoder *decoder, struct timeline_event *event, uint32_t ended)
{
    if (event->kind == TIMELINE_MASK) {
        event->time -= MIN(event->time, from_timer_ticks(decoder, event->argument));
        event->argument = 0;
    } else if (event->kind == TIMELINE_SAMPLE || event->kind == TIMELINE_UNMASK) {
        event->argument =
            from_timer_ticks(decoder, (double)event->argument * decoder->periods[event->subject]);
        event->subject = decoder->places[event->subject];
    } else if (event->kind == TIMELINE_TRIGGER) {
        event->subject = event->argument == TIMELINE_TRIGGER_BUDGET ? ended : NO_INDEX;
    } else if (event->subject != NO_INDEX) {
        struct named named = decoder->subjects[event->subject];
        event->subject = named.subject;
        event->argument += event->kind == TIMELINE_WAIT ? named.wait : 0;
        /* What has no name cannot be shown, and nothing may be computed across it. */
        if (named.subject == NO_INDEX) {
            *event = (struct timeline_event){event->time, TIMELINE_GAP, NO_INDEX, 1};
        }
    }
    if (event->kind == TIMELINE_WAIT && event->argument >= TIMELINE_WAITS) {
        event->argument = TIMELINE_WAIT_OTHER;
    }
}

static void add_events(struct decoder *decoder)
{
    bool *blocks = decoder->header.reports_waits ? NULL : find_silent_waits(decoder->raw);
    uint32_t ended = NO_INDEX;
    struct timeline_reader reader = timeline_read(decoder->raw);
    struct timeline_event event;
    for (size_t index = 0; timeline_next(&reader, &event); index++) {
        if (blocks != NULL && blocks[index]) {
            timeline_add(decoder->timeline, (struct timeline_event){event.time, TIMELINE_WAIT,
                                                                    NO_INDEX, TIMELINE_WAIT_OTHER});
        }
        name_event(decoder, &event, ended);
        ended = event.kind == TIMELINE_END ? event.subject : NO_INDEX;
        timeline_add(decoder->timeline, event);
    }
    free(blocks);
}

/* The run may have gone on beyond the last event that came. */
static void add_last_gap(struct decoder *decoder, const struct timeline_stream *stream,
                         uint32_t position)
{
    const struct bareprof_timeline_header *header = &decoder->header;
    uint32_t high = header->time_high & UINT32_MAX >> BAREPROF_DELTA_SHIFT; /* as in a SYNC */
    uint64_t end = (uint64_t)high << 32 | header->time;
    bool counted = header->lost != 0 && header->lost_at == position;
    if (counted || !stream->synced || end > stream->time) {
        uint32_t lost = counted && stream->synced ? header->lost : 0;
        timeline_add(decoder->timeline, (struct timeline_event){end, TIMELINE_GAP, NO_INDEX, lost});
    }
}

bool timeline_table_decode(const struct snapshot *snapshot, const struct timeline_stream *stream,
                           const uint32_t *frames, uint32_t position, struct capture *capture,
                           struct error *error)
{
    static const struct timeline no_events;
    struct decoder decoder = {snapshot, stream->raw != NULL ? stream->raw : &no_events, capture,
                              .timeline = NULL};
    const struct bareprof_timeline_header *header = &decoder.header;
    read_words(&decoder, 0, &decoder.header, sizeof decoder.header);
    uint32_t timer_hz = snapshot->control.timer.hz;
    uint64_t hz = counter_rate(header->counter_ticks, header->timer_ticks, timer_hz);
    if (hz == 0) {
        return true; /* it has not begun, or its clock stands still */
    }
    size_t size = snapshot->tables[BAREPROF_TABLE_TIMELINE].size;
    if (header->slots > BAREPROF_SUBJECT_SPELLED ||
        offset_of(&decoder, TIMELINE_TABLE_TASKS, 2) > size) {
        return error_set(error, "the timeline's table is damaged: %zu bytes cannot hold %u slots",
                         size, (unsigned)header->slots);
    }
    size_t tasks =
        (size - offset_of(&decoder, TIMELINE_TABLE_TASKS, 0)) / sizeof(struct bareprof_passes);
    decoder.task_count =
        (uint32_t)MIN(tasks, BAREPROF_CONTEXT_OTHER_TASK - BAREPROF_CONTEXT_FIRST_TASK + 2);
    decoder.timer_tick = (double)hz / timer_hz;
    decoder.timeline = timeline_create(hz, snapshot->control.core);
    VECTOR_PUSH(capture->timelines, decoder.timeline);
    capture->facts.features |=
        (header->flags & BAREPROF_TIMELINE_HANDLERS ? 0 : CAPTURE_HANDLERS_UNHOOKED) |
        (header->flags & BAREPROF_TIMELINE_CROWDED ? CAPTURE_TIMELINE_CROWDED : 0);

    const struct timeline *raw = decoder.raw;
    decoder.subjects = memory_allocate(raw->subjects.count + 1, sizeof *decoder.subjects);
    decoder.places = memory_allocate(raw->places.count + 1, sizeof *decoder.places);
    decoder.periods = memory_allocate(raw->places.count + 1, sizeof *decoder.periods);
    for (size_t i = 0; i < raw->subjects.count; i++) {
        decoder.subjects[i] = name_subject(&decoder, &raw->subjects.items[i]);
    }
    bool ok = name_places(&decoder, frames, error);
    if (ok) {
        add_whole_run(&decoder);
        add_events(&decoder);
        add_last_gap(&decoder, stream, position);
    }
    free(decoder.subjects);
    free(decoder.places);
    free(decoder.periods);
    return ok;
}
