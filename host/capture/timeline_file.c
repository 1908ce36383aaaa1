/* A timeline as a section of the capture file. */
#include <string.h>

#include "base/memory.h"
#include "capture/timeline.h"

/* Differences and sums of times then cannot overflow. */
#define LATEST_TIME (UINT64_C(1) << 62)

void timeline_encode(const struct timeline *timeline, struct buffer *bytes)
{
    buffer_put_number(bytes, timeline->hz, 8);
    buffer_put_number(bytes, timeline->core, 4);

    buffer_put_number(bytes, timeline->subjects.count, 4);
    VECTOR_FOR_EACH (const struct timeline_subject, subject, timeline->subjects) {
        buffer_put_number(bytes, subject->kind, 4);
        buffer_put_number(bytes, subject->id, 8);
        memcpy(buffer_extend(bytes, TIMELINE_NAME_BYTES), subject->name, strlen(subject->name) + 1);
        buffer_put_number(bytes, subject->name_address, 8);
        buffer_put_number(bytes, subject->budget, 8);
        buffer_put_number(bytes, subject->counted, 4);
        buffer_put_number(bytes, subject->passes, 8);
        buffer_put_number(bytes, subject->passes_over, 8);
        buffer_put_number(bytes, subject->longest, 8);
    }

    buffer_put_number(bytes, timeline->places.count, 4);
    VECTOR_FOR_EACH (const struct timeline_place, place, timeline->places) {
        buffer_put_number(bytes, place->pc, 8);
        buffer_put_number(bytes, place->context, 4);
        buffer_put_number(bytes, place->caller, 4);
        buffer_put_number(bytes, place->flags, 4);
    }

    buffer_put_number(bytes, timeline->events.size, 8);
    if (timeline->events.size > 0) {
        buffer_append(bytes, timeline->events.data, timeline->events.size);
    }
}

static bool decode_subjects(struct cursor *cursor, struct timeline *timeline, size_t context_count)
{
    for (uint32_t i = 0, count = cursor_u32(cursor); i < count; i++) {
        struct timeline_subject subject = {.kind = cursor_u32(cursor)};
        subject.id = cursor_u64(cursor);
        const uint8_t *name = cursor_take(cursor, TIMELINE_NAME_BYTES);
        subject.name_address = cursor_u64(cursor);
        subject.budget = cursor_u64(cursor);
        subject.counted = cursor_u32(cursor) != 0;
        subject.passes = cursor_u64(cursor);
        subject.passes_over = cursor_u64(cursor);
        subject.longest = cursor_u64(cursor);
        if (cursor->overrun || subject.kind >= TIMELINE_SUBJECT_KINDS ||
            (subject.kind == TIMELINE_CONTEXT && subject.id >= context_count) ||
            timeline_add_subject(timeline, subject.kind, subject.id) != i) {
            return false;
        }
        memcpy(subject.name, name, TIMELINE_NAME_BYTES - 1);
        timeline->subjects.items[i] = subject;
    }
    return true;
}

static bool decode_places(struct cursor *cursor, struct timeline *timeline, size_t context_count,
                          size_t frame_count)
{
    for (uint32_t i = 0, count = cursor_u32(cursor); i < count; i++) {
        struct timeline_place place = {.pc = cursor_u64(cursor)};
        place.context = cursor_u32(cursor);
        place.caller = cursor_u32(cursor);
        place.flags = cursor_u32(cursor);
        if (cursor->overrun || place.context >= context_count ||
            (place.caller != NO_INDEX && place.caller >= frame_count) ||
            timeline_add_place(timeline, place) != i) {
            return false;
        }
    }
    return true;
}

static bool is_sound(const struct timeline *timeline, const struct timeline_event *event)
{
    bool placed = event->kind == TIMELINE_MASK || event->kind == TIMELINE_UNMASK ||
                  event->kind == TIMELINE_SAMPLE;
    size_t choices = placed ? timeline->places.count : timeline->subjects.count;
    return event->kind < TIMELINE_EVENT_KINDS && event->time >= timeline->last_time &&
           event->time < LATEST_TIME && (event->subject == NO_INDEX || event->subject < choices);
}

static bool decode_events(struct cursor *cursor, struct timeline *timeline)
{
    uint64_t size = cursor_u64(cursor);
    const uint8_t *packed = cursor_take(cursor, size);
    if (packed == NULL) {
        return false;
    }
    buffer_append(&timeline->events, packed, (size_t)size);
    struct timeline_reader reader = timeline_read(timeline);
    for (struct timeline_event event; timeline_next(&reader, &event);) {
        if (!is_sound(timeline, &event) || ++timeline->event_count > TIMELINE_MOST_EVENTS) {
            return false;
        }
        timeline->last_time = event.time;
    }
    return !reader.cursor.overrun;
}

struct timeline *timeline_decode(struct cursor *cursor, size_t context_count, size_t frame_count)
{
    uint64_t hz = cursor_u64(cursor);
    struct timeline *timeline = timeline_create(hz, cursor_u32(cursor));
    if (hz == 0 || !decode_subjects(cursor, timeline, context_count) ||
        !decode_places(cursor, timeline, context_count, frame_count) ||
        !decode_events(cursor, timeline)) {
        timeline_free(timeline);
        return NULL;
    }
    return timeline;
}
