#include "analysis/timeline/replay.h"

#include "analysis/timeline/scheduling.h"
#include "base/memory.h"
#include "base/sort.h"

/* How many open passes an end may skip, as after a longjmp, in search of its own. */
#define MOST_SKIPPED 256U

struct replay {
    struct replayer replayer;
    const struct timeline *timeline;
    const uint32_t *tracks;
};

/* NO_INDEX unless the event names a track of one of these kinds. */
static uint32_t track_of(const struct replay *replay, const struct timeline_event *event,
                         enum history_track_kind first, enum history_track_kind last)
{
    if (event->subject == NO_INDEX) {
        return NO_INDEX;
    }
    uint32_t track = replay->tracks[event->subject];
    uint32_t kind = replay->replayer.history->tracks.items[track].kind;
    return kind >= first && kind <= last ? track : NO_INDEX;
}

static uint32_t on_core(const struct replayer *replayer)
{
    size_t depth = replayer->handlers.count;
    return depth > 0 ? replayer->handlers.items[depth - 1].track : replayer->thread;
}

static void start_run(struct replayer *replayer, uint32_t track)
{
    struct history *history = replayer->history;
    if (history->runs.count > 0 &&
        history->runs.items[history->runs.count - 1].start == replayer->now) {
        history->runs.count--;
        replayer->first_doubtful_run = MIN(replayer->first_doubtful_run, history->runs.count);
    }
    const struct history_run *last =
        history->runs.count > 0 ? &history->runs.items[history->runs.count - 1] : NULL;
    if (last == NULL || last->track != track || last->asleep != replayer->asleep) {
        VECTOR_PUSH(history->runs, (struct history_run){replayer->now, track, replayer->asleep});
    }
}

/* How many passes stay open once `track`'s has ended, or NO_INDEX if it is not open. */
static uint32_t find_open(const struct open_pass *passes, size_t count, uint32_t track)
{
    for (size_t i = count; i > 0 && count - i < MOST_SKIPPED; i--) {
        if (track == NO_INDEX || passes[i - 1].track == track) {
            return (uint32_t)(i - 1);
        }
    }
    return NO_INDEX;
}

static void end_region(struct replayer *replayer, uint32_t region)
{
    struct context_state *state = replayer_state(replayer, on_core(replayer));
    uint32_t found = find_open(state->regions.items, state->regions.count, region);
    if (found != NO_INDEX) {
        replayer_close(replayer, &state->regions.items[found], replayer->now);
        state->regions.count = found;
    }
}

/* The recording began inside this handler, so what seemed to be the task's time was not. */
static void exit_unseen_handler(struct replayer *replayer, uint32_t handler)
{
    struct history *history = replayer->history;
    for (size_t i = replayer->first_doubtful_run; i < history->runs.count; i++) {
        struct history_run *run = &history->runs.items[i];
        if (run->track != NO_INDEX && history->tracks.items[run->track].kind != HISTORY_HANDLER) {
            run->track = handler != NO_INDEX ? handler : UNKNOWN_TRACK;
        }
    }
    replayer->first_doubtful_run = history->runs.count;
}

static void exit_handler(struct replayer *replayer, uint32_t handler)
{
    uint32_t found = find_open(replayer->handlers.items, replayer->handlers.count, handler);
    if (found == NO_INDEX) {
        exit_unseen_handler(replayer, handler);
        return;
    }
    const struct open_pass *open = &replayer->handlers.items[found];
    replayer_close(replayer, open, replayer->now);
    replayer_state(replayer, open->track)->regions.count = 0;
    replayer->handlers.count = found;
}

/* A mask delays no interrupt while the core sleeps, so a sleep parts it in two. */
static void record_mask(struct replayer *replayer, uint32_t place)
{
    if (replayer->masked && !replayer->asleep) {
        replayer->mask.end = replayer->now;
        replayer->mask.unmasked_at = place;
        VECTOR_PUSH(replayer->history->masks, replayer->mask);
    }
}

static void fall_asleep(struct replayer *replayer)
{
    record_mask(replayer, NO_INDEX);
    scheduling_sleep(replayer);
    replayer->asleep = true;
}

static void wake(struct replayer *replayer)
{
    if (replayer->asleep) {
        replayer->asleep = false;
        replayer->mask.start = replayer->now;
        scheduling_wake(replayer);
    }
}

static void forget_everything(struct replayer *replayer)
{
    record_mask(replayer, NO_INDEX);
    VECTOR_FOR_EACH (const struct open_pass, open, replayer->handlers) {
        replayer_cut(replayer, open);
    }
    VECTOR_FOR_EACH (const uint32_t, track, replayer->seen) {
        struct context_state *state = &replayer->states[*track];
        VECTOR_FOR_EACH (const struct open_pass, open, state->regions) {
            replayer_cut(replayer, open);
        }
        scheduling_forget(replayer, *track);
        VECTOR_FREE(state->regions);
        *state = (struct context_state){0};
    }
    replayer->seen.count = replayer->handlers.count = 0;
    replayer->asleep = replayer->masked = false;
    replayer->thread = replayer->has_tasks ? UNKNOWN_TRACK : MAIN_TRACK;
}

static void cross_gap(struct replayer *replayer, const struct timeline_event *event)
{
    struct history *history = replayer->history;
    bool paused = event->kind == TIMELINE_PAUSE;
    uint32_t lost = paused ? 0 : event->argument;
    forget_everything(replayer);
    start_run(replayer, NO_INDEX);
    VECTOR_PUSH(history->gaps, (struct history_gap){replayer->now, event->time, lost, paused});
    history->lost_events += lost;
    history->loss_count += !paused;
    replayer->first_doubtful_run = history->runs.count;
    replayer->now = event->time;
}

static void follow_task(struct replay *replay, const struct timeline_event *event)
{
    struct replayer *replayer = &replay->replayer;
    uint32_t task = track_of(replay, event, HISTORY_TASK, HISTORY_MAIN);
    if (task == NO_INDEX) {
        return;
    }
    if (event->kind == TIMELINE_READY) {
        scheduling_ready(replayer, task);
    } else if (event->kind == TIMELINE_RUNNING) {
        replayer->thread = task;
    } else {
        /* Whose regions those were is not known, so their ends could not be told from others'. */
        replayer->states[UNKNOWN_TRACK].regions.count = 0;
        scheduling_switch(replayer, task);
    }
}

static void follow_point(struct replay *replay, const struct timeline_event *event)
{
    uint32_t label = track_of(replay, event, HISTORY_LABEL, HISTORY_LABEL);
    if (label == NO_INDEX) {
        return;
    }
    struct history_track *track = &replay->replayer.history->tracks.items[label];
    struct history_point point = {event->time, (int32_t)event->argument};
    if (event->kind == TIMELINE_MARK) {
        VECTOR_PUSH(track->marks, point);
    } else {
        VECTOR_PUSH(track->values, point);
    }
}

static void follow_place(struct replayer *replayer, const struct timeline_event *event)
{
    if (event->kind == TIMELINE_UNMASK) {
        record_mask(replayer, event->subject);
        replayer->masked = false;
    } else if (event->kind == TIMELINE_MASK && !replayer->masked) {
        replayer->mask = (struct history_mask){.start = event->time, .masked_at = event->subject};
        replayer->masked = true;
    } else if (event->kind == TIMELINE_SAMPLE && event->subject != NO_INDEX) {
        VECTOR_PUSH(replayer->history->samples,
                    (struct history_sample){event->time, event->subject, event->argument});
    }
}

static void enter_handler(struct replayer *replayer, uint32_t handler)
{
    wake(replayer);
    if (handler != NO_INDEX) {
        struct open_pass open = replayer_open(replayer, handler, handler);
        VECTOR_PUSH(replayer->handlers, open);
    }
}

static void begin_region(struct replayer *replayer, uint32_t region)
{
    if (region != NO_INDEX) {
        struct open_pass open = replayer_open(replayer, region, on_core(replayer));
        VECTOR_PUSH(replayer->states[open.owner].regions, open);
    }
}

static void follow(struct replay *replay, const struct timeline_event *event)
{
    struct replayer *replayer = &replay->replayer;
    switch (event->kind) {
    case TIMELINE_ENTER:
        enter_handler(replayer, track_of(replay, event, HISTORY_HANDLER, HISTORY_HANDLER));
        break;
    case TIMELINE_EXIT:
        exit_handler(replayer, track_of(replay, event, HISTORY_HANDLER, HISTORY_HANDLER));
        break;
    case TIMELINE_SWITCH:
    case TIMELINE_RUNNING:
    case TIMELINE_READY:
        follow_task(replay, event);
        break;
    case TIMELINE_WAIT:
        scheduling_wait(replayer, track_of(replay, event, HISTORY_OBJECT, HISTORY_OBJECT),
                        event->argument);
        break;
    case TIMELINE_BEGIN:
        begin_region(replayer, track_of(replay, event, HISTORY_REGION, HISTORY_FUNCTION));
        break;
    case TIMELINE_END:
        if (event->subject == NO_INDEX || replay->tracks[event->subject] != UNKNOWN_TRACK) {
            end_region(replayer, track_of(replay, event, HISTORY_REGION, HISTORY_FUNCTION));
        }
        break;
    case TIMELINE_MARK:
    case TIMELINE_VALUE:
        follow_point(replay, event);
        break;
    case TIMELINE_SLEEP:
        fall_asleep(replayer);
        break;
    case TIMELINE_WAKE:
        wake(replayer);
        break;
    case TIMELINE_TRIGGER: {
        uint32_t cause = event->argument < TIMELINE_TRIGGERS ? event->argument : 0;
        uint32_t track = track_of(replay, event, HISTORY_REGION, HISTORY_HANDLER);
        VECTOR_PUSH(replayer->history->triggers,
                    (struct history_trigger){event->time, cause, track});
        break;
    }
    default:
        follow_place(replayer, event);
    }
}

/* What the source tells of tasks decides what a task's pass is. */
static void survey(struct replay *replay)
{
    struct replayer *replayer = &replay->replayer;
    struct history *history = replayer->history;
    struct timeline_reader reader = timeline_read(replay->timeline);
    uint32_t thread = UNKNOWN_TRACK;
    bool scheduled = false;
    for (struct timeline_event event; timeline_next(&reader, &event);) {
        bool is_gap = event.kind == TIMELINE_GAP || event.kind == TIMELINE_PAUSE;
        history->start = history->event_count++ == 0 ? event.time : history->start;
        history->end = is_gap ? MAX(history->end, history->start) : event.time;
        if (event.kind == TIMELINE_SWITCH || event.kind == TIMELINE_RUNNING) {
            uint32_t task = track_of(replay, &event, HISTORY_TASK, HISTORY_MAIN);
            thread = task != NO_INDEX ? task : thread;
            replayer->has_tasks |= task != NO_INDEX && task != MAIN_TRACK;
        } else if (is_gap) {
            thread = UNKNOWN_TRACK;
        }
        replayer->says_waits[thread] |= event.kind == TIMELINE_WAIT;
        scheduled |= event.kind == TIMELINE_WAIT || event.kind == TIMELINE_READY;
    }
    history->turns = replayer->has_tasks && !scheduled;
}

void history_replay(struct history *history, const struct timeline *timeline,
                    const uint32_t *tracks)
{
    struct replay replay = {{.history = history, .thread = MAIN_TRACK}, timeline, tracks};
    struct replayer *replayer = &replay.replayer;
    replayer->states = memory_allocate(history->tracks.count, sizeof *replayer->states);
    replayer->says_waits = memory_allocate(history->tracks.count, sizeof(bool));
    survey(&replay);
    replayer->now = history->start;

    struct timeline_reader reader = timeline_read(timeline);
    for (struct timeline_event event; timeline_next(&reader, &event);) {
        if (event.kind == TIMELINE_GAP || event.kind == TIMELINE_PAUSE) {
            cross_gap(replayer, &event);
        } else {
            uint64_t awake = replayer->asleep ? 0 : event.time - replayer->now;
            replayer_state(replayer, on_core(replayer))->awake += awake;
            replayer->now = event.time;
            follow(&replay, &event);
        }
        start_run(replayer, on_core(replayer));
        scheduling_resume(replayer, on_core(replayer));
    }
    forget_everything(replayer);
    history->runs.count = VECTOR_COUNT_UP_TO(history->runs, history->end);
    VECTOR_FREE(replayer->seen);
    VECTOR_FREE(replayer->handlers);
    free(replayer->states);
    free(replayer->says_waits);
}
