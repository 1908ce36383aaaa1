#include "analysis/timeline/scheduling.h"

#include "base/memory.h"
#include "capture/timeline.h"

static bool is_task(const struct replayer *replayer, uint32_t track)
{
    return replayer->history->tracks.items[track].kind == HISTORY_TASK;
}

static void start_work(struct replayer *replayer, uint32_t track)
{
    struct context_state *state = replayer_state(replayer, track);
    state->work = replayer_open(replayer, track, track);
    state->working = true;
}

static void finish_work(struct replayer *replayer, uint32_t track, uint64_t end)
{
    struct context_state *state = replayer_state(replayer, track);
    if (state->working) {
        replayer_close(replayer, &state->work, MAX(end, state->work.start));
    }
    state->working = false;
}

/* A task that waits for a mutex is in the middle of its work. */
static void start_wait(struct replayer *replayer, uint32_t task, struct history_wait wait)
{
    struct context_state *state = replayer_state(replayer, task);
    state->wait = wait;
    state->waiting = true;
    if (wait.reason != TIMELINE_WAIT_MUTEX) {
        finish_work(replayer, task, wait.start);
    }
}

static void record_wait(struct replayer *replayer, uint32_t task)
{
    struct context_state *state = replayer_state(replayer, task);
    state->waiting = false;
    state->wait.ready = replayer->now;
    state->wait.resumed = HISTORY_NEVER;
    VECTOR_PUSH(replayer->history->tracks.items[task].waits, state->wait);
}

static void end_wait(struct replayer *replayer, uint32_t task)
{
    record_wait(replayer, task);
    struct context_state *state = replayer_state(replayer, task);
    if (!state->working && state->wait.reason != TIMELINE_WAIT_MUTEX) {
        start_work(replayer, task);
    }
}

void scheduling_wait(struct replayer *replayer, uint32_t object, uint32_t reason)
{
    if (is_task(replayer, replayer->thread)) {
        struct history_wait wait = {.start = replayer->now, .object = object};
        wait.reason = reason < TIMELINE_WAITS ? reason : TIMELINE_WAIT_OTHER;
        start_wait(replayer, replayer->thread, wait);
    }
}

void scheduling_ready(struct replayer *replayer, uint32_t task)
{
    if (!is_task(replayer, task)) {
        return;
    }
    /* Where waits go untold, a task that becomes ready has waited since it left the core. Where
     * they are told, a kernel may say "ready" of a ready task whose priority it changes. */
    struct context_state *state = replayer_state(replayer, task);
    if (!replayer->says_waits[task] && state->has_left && !state->readied) {
        start_wait(replayer, task,
                   (struct history_wait){.start = state->left_at, .object = NO_INDEX});
    }
    if (state->waiting) {
        end_wait(replayer, task);
        state->readied = true;
    }
}

void scheduling_switch(struct replayer *replayer, uint32_t task)
{
    uint32_t before = replayer->thread;
    if (task == before) {
        return;
    }
    struct context_state *leaving = replayer_state(replayer, before);
    leaving->has_left = true;
    leaving->left_at = replayer->now;
    replayer->thread = task;

    struct context_state *coming = replayer_state(replayer, task);
    coming->has_left = false;
    if (coming->waiting) {
        end_wait(replayer, task);
    }
    if (replayer->history->turns) {
        finish_work(replayer, before, replayer->now);
        if (is_task(replayer, task)) {
            start_work(replayer, task);
        }
    }
}

void scheduling_resume(struct replayer *replayer, uint32_t track)
{
    struct context_state *state = replayer_state(replayer, track);
    if (state->readied) {
        struct history_track *task = &replayer->history->tracks.items[track];
        task->waits.items[task->waits.count - 1].resumed = replayer->now;
        state->readied = false;
    }
}

void scheduling_sleep(struct replayer *replayer)
{
    if (!replayer->has_tasks) {
        finish_work(replayer, replayer->thread, replayer->now);
    }
}

void scheduling_wake(struct replayer *replayer)
{
    if (!replayer->has_tasks && replayer->history->every_sleep) {
        start_work(replayer, replayer->thread);
    }
}

void scheduling_forget(struct replayer *replayer, uint32_t track)
{
    struct context_state *state = replayer_state(replayer, track);

    /* Off the core, a task whose waits go untold may have finished its work. */
    bool may_be_done = state->has_left && !state->readied && !replayer->says_waits[track];
    if (state->working && !may_be_done) {
        replayer_cut(replayer, &state->work);
    }
    if (state->waiting) {
        record_wait(replayer, track);
    }
}
