#include "capture/timeline_stream.h"

#include "base/memory.h"

/* Far more than the runtime writes between two SYNCs. */
#define MOST_WAITING 4096u
#define MOST_SAMPLE_BYTES (1u << 16)

void timeline_stream_free(struct timeline_stream *stream)
{
    timeline_free(stream->raw);
    VECTOR_FREE(stream->unplaced);
    VECTOR_FREE(stream->held);
    buffer_free(&stream->pieces);
}

static void pass_on(struct timeline_stream *stream, struct timeline_event event)
{
    if (stream->synced) {
        timeline_add(stream->raw, event);
        return;
    }
    if (stream->unplaced.count == MOST_WAITING) {
        stream->unplaced.count = 0;
    }
    VECTOR_PUSH(stream->unplaced, event);
}

static void release_held(struct timeline_stream *stream)
{
    VECTOR_FOR_EACH (const struct timeline_event, event, stream->held) {
        pass_on(stream, *event);
    }
    stream->held.count = 0;
    stream->late = 0;
}

static void add(struct timeline_stream *stream, enum timeline_event_kind kind, uint32_t subject,
                uint32_t argument)
{
    struct timeline_event event = {stream->time, kind, subject, argument};
    /* No sample may ever follow a pause or a trigger. */
    if (stream->held.count == MOST_WAITING || kind == TIMELINE_PAUSE || kind == TIMELINE_TRIGGER) {
        release_held(stream);
    }
    if (stream->held.count > 0) {
        VECTOR_PUSH(stream->held, event);
    } else {
        pass_on(stream, event);
    }
}

static uint32_t slot_subject(struct timeline_stream *stream, enum timeline_subject_kind kind,
                             enum timeline_table table, uint32_t slot)
{
    uint64_t id = TIMELINE_SLOT_ID(table, slot);
    if (slot == BAREPROF_SUBJECT_SPELLED) {
        id = (uint64_t)stream->spelled.name << 32 | stream->spelled.key;
    }
    return timeline_add_subject(stream->raw, kind, id);
}

static uint32_t task_subject(struct timeline_stream *stream, uint32_t number)
{
    return timeline_add_subject(stream->raw, TIMELINE_CONTEXT,
                                TIMELINE_SLOT_ID(TIMELINE_TABLE_TASKS, number));
}

/* The time of the events so far cannot be known, since some are missing before the next SYNC. */
static void lose_track(struct timeline_stream *stream, uint32_t lost)
{
    release_held(stream);
    stream->synced = false;
    stream->lost = lost == 0 ? 0 : lost + (uint32_t)stream->unplaced.count;
    stream->unplaced.count = 0;
    stream->time = 0;
    stream->delay = 0;
}

void timeline_stream_break(struct timeline_stream *stream)
{
    lose_track(stream, 0);
    stream->pieces.size = 0;
}

/* Places the events that came before the time was known. The last of them happened at `time`. */
static void resume(struct timeline_stream *stream, uint64_t time)
{
    release_held(stream);
    uint64_t shift = time > stream->time ? time - stream->time : 0;
    bool switches = false;
    VECTOR_FOR_EACH (const struct timeline_event, event, stream->unplaced) {
        switches |= event->kind == TIMELINE_SWITCH;
    }
    stream->synced = true;
    stream->time = stream->unplaced.count > 0 ? stream->unplaced.items[0].time + shift : time;
    if (time > 0) {
        add(stream, TIMELINE_GAP, NO_INDEX, stream->lost);
    }
    if (time > 0 && !switches) {
        add(stream, TIMELINE_RUNNING, task_subject(stream, stream->task), 0);
    }
    VECTOR_FOR_EACH (struct timeline_event, event, stream->unplaced) {
        event->time += shift;
        timeline_add(stream->raw, *event);
    }
    stream->unplaced.count = 0;
    stream->lost = 0;
}

static void take_sync(struct timeline_stream *stream, uint32_t tag, uint32_t low)
{
    uint64_t time = (uint64_t)(tag >> BAREPROF_DELTA_SHIFT) << 32 | low;
    if (stream->synced && time != stream->time) {
        lose_track(stream, 0);
    }
    stream->task = BAREPROF_SUBJECT_OF(tag);
    if (!stream->synced) {
        resume(stream, time);
    }
    stream->time = time;
}

static void take_notice(struct timeline_stream *stream, uint32_t notice)
{
    switch (notice) {
    case BAREPROF_NOTICE_STARTED:
        if (stream->raw->event_count > 0) {
            add(stream, TIMELINE_PAUSE, NO_INDEX, 0);
        }
        if (stream->synced) {
            add(stream, TIMELINE_RUNNING, task_subject(stream, stream->task), 0);
        }
        break;
    case BAREPROF_NOTICE_STOPPED:
        release_held(stream);
        break;
    case BAREPROF_NOTICE_SAMPLER:
        release_held(stream);
        VECTOR_PUSH(stream->held,
                    (struct timeline_event){
                        stream->time, TIMELINE_ENTER,
                        slot_subject(stream, TIMELINE_CONTEXT, TIMELINE_TABLE_SAMPLER, 0), 0});
        break;
    case BAREPROF_NOTICE_SLEEP:
        add(stream, TIMELINE_SLEEP, NO_INDEX, 0);
        break;
    case BAREPROF_NOTICE_WAKE:
        add(stream, TIMELINE_WAKE, NO_INDEX, 0);
        break;
    case BAREPROF_NOTICE_TRIGGER:
        add(stream, TIMELINE_TRIGGER, NO_INDEX, TIMELINE_TRIGGER_CALL);
        break;
    case BAREPROF_NOTICE_FAULT:
        add(stream, TIMELINE_TRIGGER, NO_INDEX, TIMELINE_TRIGGER_FAULT);
        break;
    case BAREPROF_NOTICE_OVER_BUDGET:
        add(stream, TIMELINE_TRIGGER, NO_INDEX, TIMELINE_TRIGGER_BUDGET);
        break;
    default:
        add(stream, TIMELINE_WAIT, NO_INDEX, notice - BAREPROF_NOTICE_WAIT);
        break;
    }
}

static void take_sample(struct timeline_stream *stream, uint32_t flags,
                        const struct timeline_place *sample, uint32_t events)
{
    stream->pieces.size = 0;
    if (sample == NULL || (flags & BAREPROF_SAMPLED_NOW) == 0) {
        return;
    }
    uint32_t place = timeline_add_place(stream->raw, *sample);
    uint64_t time = stream->held.count > 0 ? stream->held.items[0].time : stream->time;
    if (stream->late != 0) {
        pass_on(stream, (struct timeline_event){time, TIMELINE_MASK, NO_INDEX, stream->late});
        pass_on(stream, (struct timeline_event){time, TIMELINE_UNMASK, place, 0});
    }
    pass_on(stream, (struct timeline_event){time, TIMELINE_SAMPLE, place, events});
    release_held(stream);
}

static void take_event(struct timeline_stream *stream, uint32_t tag, struct cursor *payload)
{
    uint32_t slot = BAREPROF_SUBJECT_OF(tag);
    switch (BAREPROF_KIND_OF(tag)) {
    case BAREPROF_KIND_ENTER:
        add(stream, TIMELINE_ENTER,
            slot_subject(stream, TIMELINE_CONTEXT, TIMELINE_TABLE_PASSES, slot), 0);
        break;
    case BAREPROF_KIND_EXIT:
        add(stream, TIMELINE_EXIT, NO_INDEX, 0);
        break;
    case BAREPROF_KIND_BEGIN:
    case BAREPROF_KIND_END:
        add(stream, BAREPROF_KIND_OF(tag) == BAREPROF_KIND_END ? TIMELINE_END : TIMELINE_BEGIN,
            slot_subject(stream, TIMELINE_REGION, TIMELINE_TABLE_PASSES, slot), 0);
        break;
    case BAREPROF_KIND_SWITCH:
        add(stream, TIMELINE_SWITCH, task_subject(stream, slot), 0);
        break;
    case BAREPROF_KIND_READY:
        add(stream, TIMELINE_READY, task_subject(stream, slot), 0);
        break;
    case BAREPROF_KIND_WAIT:
        add(stream, TIMELINE_WAIT,
            slot_subject(stream, TIMELINE_OBJECT, TIMELINE_TABLE_LABELS, slot),
            slot == BAREPROF_SUBJECT_SPELLED ? stream->spelled.wait : 0);
        break;
    case BAREPROF_KIND_MARK:
    case BAREPROF_KIND_VALUE:
        add(stream, BAREPROF_KIND_OF(tag) == BAREPROF_KIND_MARK ? TIMELINE_MARK : TIMELINE_VALUE,
            slot_subject(stream, TIMELINE_LABEL, TIMELINE_TABLE_LABELS, slot), cursor_u32(payload));
        break;
    case BAREPROF_KIND_NOTICE:
        take_notice(stream, slot);
        break;
    default:
        break;
    }
}

static void take_piece(struct timeline_stream *stream, uint32_t tag, const struct cursor *payload)
{
    bool first = (tag & BAREPROF_PIECE_FIRST) != 0;
    if (first || stream->pieces.size > MOST_SAMPLE_BYTES) {
        stream->pieces.size = 0;
    }
    if (first || stream->pieces.size > 0) {
        buffer_append(&stream->pieces, payload->data, payload->size);
    }
}

void timeline_stream_take(struct timeline_stream *stream, uint32_t tag, struct cursor payload,
                          const struct timeline_place *sample, uint32_t events)
{
    if (stream->raw == NULL) {
        stream->raw = timeline_create(0, 0);
    }
    switch (BAREPROF_KIND_OF(tag)) {
    case BAREPROF_KIND_GAP:
        lose_track(stream, tag >> BAREPROF_KIND_BITS);
        return;
    case BAREPROF_KIND_SYNC:
        take_sync(stream, tag, cursor_u32(&payload));
        return;
    case BAREPROF_KIND_DELAY:
        stream->delay = cursor_u32(&payload);
        return;
    case BAREPROF_KIND_LATE:
        stream->late = cursor_u32(&payload);
        return;
    case BAREPROF_KIND_SUBJECT:
        stream->spelled.key = cursor_u32(&payload);
        stream->spelled.name = cursor_u32(&payload);
        stream->spelled.wait = BAREPROF_SUBJECT_OF(tag);
        return;
    case BAREPROF_KIND_PIECE:
        take_piece(stream, tag, &payload);
        return;
    default:
        break;
    }
    stream->time += (uint64_t)stream->delay + (tag >> BAREPROF_DELTA_SHIFT);
    stream->delay = 0;
    if (BAREPROF_KIND_OF(tag) == BAREPROF_KIND_SAMPLED) {
        take_sample(stream, BAREPROF_SUBJECT_OF(tag), sample, events);
    } else {
        take_event(stream, tag, &payload);
    }
    stream->spelled = (struct bareprof_label){0};
}
