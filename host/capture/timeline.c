#include "capture/timeline.h"

#include "base/memory.h"

/* An event is a byte with its kind and these two flags, then LEB128 numbers: the ticks since the
 * event before, the subject and the argument. */
#define KIND_MASK 0x3fU
#define HAS_SUBJECT 0x40U
#define HAS_ARGUMENT 0x80U
#define MOST_EVENT_BYTES (1 + 10 + 5 + 5)

struct timeline *timeline_create(uint64_t hz, uint32_t core)
{
    struct timeline *timeline = memory_allocate(1, sizeof *timeline);
    timeline->hz = hz;
    timeline->core = core;
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (timeline == NULL) {
        return;
    }
    VECTOR_FREE(timeline->subjects);
    VECTOR_FREE(timeline->places);
    buffer_free(&timeline->events);
    index_map_free(&timeline->subject_index);
    index_map_free(&timeline->variety_index);
    index_map_free(&timeline->place_index);
    free(timeline);
}

uint32_t timeline_add_subject(struct timeline *timeline, enum timeline_subject_kind kind,
                              uint64_t id)
{
    uint32_t fresh = (uint32_t)timeline->subjects.count;
    uint32_t index = index_map_intern(&timeline->subject_index, id, kind, fresh);
    if (index == fresh) {
        VECTOR_PUSH(timeline->subjects, (struct timeline_subject){.id = id, .kind = kind});
    }
    return index;
}

uint32_t timeline_add_place(struct timeline *timeline, struct timeline_place place)
{
    uint64_t variety = index_map_intern(&timeline->variety_index, place.context, place.flags,
                                        (uint32_t)timeline->variety_index.count);
    uint32_t fresh = (uint32_t)timeline->places.count;
    uint32_t index =
        index_map_intern(&timeline->place_index, place.pc, variety << 32 | place.caller, fresh);
    if (index == fresh) {
        VECTOR_PUSH(timeline->places, place);
    }
    return index;
}

static uint8_t *put_leb128(uint8_t *next, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *next++ = (uint8_t)(value | 0x80);
    }
    *next++ = (uint8_t)value;
    return next;
}

static uint64_t take_leb128(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->offset < cursor->size; shift += 7) {
        uint8_t byte = cursor->data[cursor->offset++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    cursor->overrun = true;
    return 0;
}

static void pack(struct buffer *events, struct timeline_event event, uint64_t time_before)
{
    uint8_t bytes[MOST_EVENT_BYTES] = {(uint8_t)event.kind};
    uint8_t *next = put_leb128(bytes + 1, event.time - time_before);
    if (event.subject != NO_INDEX) {
        bytes[0] |= HAS_SUBJECT;
        next = put_leb128(next, event.subject);
    }
    if (event.argument != 0) {
        bytes[0] |= HAS_ARGUMENT;
        next = put_leb128(next, event.argument);
    }
    buffer_append(events, bytes, (size_t)(next - bytes));
}

struct timeline_reader timeline_read(const struct timeline *timeline)
{
    return (struct timeline_reader){cursor_over(timeline->events.data, timeline->events.size), 0};
}

bool timeline_next(struct timeline_reader *reader, struct timeline_event *event)
{
    struct cursor *cursor = &reader->cursor;
    if (cursor_left(cursor) == 0) {
        return false;
    }
    uint8_t head = cursor->data[cursor->offset++];
    event->kind = head & KIND_MASK;
    event->time = reader->time += take_leb128(cursor);
    event->subject = head & HAS_SUBJECT ? (uint32_t)take_leb128(cursor) : NO_INDEX;
    event->argument = head & HAS_ARGUMENT ? (uint32_t)take_leb128(cursor) : 0;
    return !cursor->overrun;
}

static void drop_oldest(struct timeline *timeline, uint32_t count)
{
    struct timeline_reader reader = timeline_read(timeline);
    struct timeline_event event;
    uint64_t lost = 0;
    for (uint32_t i = 0; i < count && timeline_next(&reader, &event); i++) {
        lost += event.kind == TIMELINE_GAP ? event.argument : 1;
    }
    struct buffer kept = {0};
    uint32_t argument = (uint32_t)MIN(lost, UINT32_MAX);
    pack(&kept, (struct timeline_event){reader.time, TIMELINE_GAP, NO_INDEX, argument}, 0);
    buffer_append(&kept, reader.cursor.data + reader.cursor.offset, cursor_left(&reader.cursor));
    buffer_free(&timeline->events);
    timeline->events = kept;
    timeline->event_count -= count - 1;
}

void timeline_add(struct timeline *timeline, struct timeline_event event)
{
    if (timeline->event_count == TIMELINE_MOST_EVENTS) {
        drop_oldest(timeline, TIMELINE_MOST_EVENTS / 4);
    }
    event.time = MAX(event.time, timeline->last_time);
    pack(&timeline->events, event, timeline->last_time);
    timeline->last_time = event.time;
    timeline->event_count++;
}

struct timeline *timeline_copy(const struct timeline *timeline, const uint32_t *contexts,
                               const uint32_t *frames)
{
    struct timeline *copy = timeline_create(timeline->hz, timeline->core);
    VECTOR_FOR_EACH (const struct timeline_subject, original, timeline->subjects) {
        struct timeline_subject subject = *original;
        subject.id = subject.kind == TIMELINE_CONTEXT ? contexts[subject.id] : subject.id;
        uint32_t index = timeline_add_subject(copy, subject.kind, subject.id);
        copy->subjects.items[index] = subject;
    }
    VECTOR_FOR_EACH (const struct timeline_place, original, timeline->places) {
        struct timeline_place place = *original;
        place.context = contexts[place.context];
        place.caller = place.caller == NO_INDEX ? NO_INDEX : frames[place.caller];
        timeline_add_place(copy, place);
    }
    if (timeline->events.size > 0) {
        buffer_append(&copy->events, timeline->events.data, timeline->events.size);
    }
    copy->event_count = timeline->event_count;
    copy->last_time = timeline->last_time;
    return copy;
}
