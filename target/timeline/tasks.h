/* Switches and waits. A task's pass runs from when it became ready to its next wait, unless that is
 * for a mutex. Under a scheduler that reports no waits, it ends where the task last ran.
 *
 * Interrupts must be masked, and `masked` is what bareprof_mask returned. */
#ifndef BAREPROF_TIMELINE_TASKS_H
#define BAREPROF_TIMELINE_TASKS_H

#include "../tasks/tasks.h"
#include "passes.h"

/* The `state` of a task's passes. */
enum bareprof_task_state {
    BAREPROF_TASK_WAITS = BAREPROF_NO_PASS,
    BAREPROF_TASK_IN_PASS,
    BAREPROF_TASK_ON_MUTEX,
};

/* The counter when each task was last switched out. */
extern uint32_t bareprof_task_left_at[BAREPROF_OTHER_TASK + 1];

/* Finds or takes the task's slot, and lets interrupts in meanwhile. */
BAREPROF_UNTRACED uint32_t bareprof_number_task(uint32_t handle, const char *name,
                                                uintptr_t masked);

/* This one needs no mask. */
BAREPROF_UNTRACED void bareprof_timeline_create(uint32_t handle, const char *name);

/* A task's passes have its handle as their key, once it has its number and its budget. */
BAREPROF_INLINE uint32_t bareprof_task_number(uint32_t handle, const char *name, uintptr_t masked)
{
    uint32_t number = *bareprof_task_hint(handle) + 1u;
    return BAREPROF_SELDOM(bareprof_timeline.tasks[number].key != handle || handle == 0)
               ? bareprof_number_task(handle, name, masked)
               : number;
}

BAREPROF_INLINE void bareprof_timeline_switch(uint32_t handle, const char *name, uintptr_t masked)
{
    if (!bareprof_recording()) {
        return;
    }
    uint32_t number = bareprof_task_number(handle, name, masked);
    uint32_t before = bareprof_stream.task;
    if (number != before) {
        bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_SWITCH, number));
        bareprof_task_left_at[before] = bareprof_stream.now;
        bareprof_stream.task = number;
    }
}

BAREPROF_INLINE void bareprof_timeline_ready(uint32_t handle, const char *name, uintptr_t masked)
{
    if (!bareprof_recording()) {
        return;
    }
    uint32_t number = bareprof_task_number(handle, name, masked);
    struct bareprof_passes *passes = &bareprof_timeline.tasks[number];
    bool in_pass = passes->state == BAREPROF_TASK_IN_PASS && number != BAREPROF_OTHER_TASK;
    /* A kernel also says so of a ready task whose priority has changed. */
    if (BAREPROF_SELDOM(in_pass) &&
        ((bareprof_timeline.header.flags & BAREPROF_TIMELINE_WAITS) != 0 ||
         number == bareprof_stream.task ||
         bareprof_task_left_at[number] - passes->start > bareprof_stream.now - passes->start)) {
        return;
    }
    if (!bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_READY, number))) {
        return;
    }
    uint32_t now = bareprof_stream.now;
    if (BAREPROF_SELDOM(in_pass)) {
        bareprof_count_pass(passes, bareprof_task_left_at[number]);
    }
    passes->start = passes->state == BAREPROF_TASK_ON_MUTEX ? passes->start : now;
    passes->state = BAREPROF_TASK_IN_PASS;
}

BAREPROF_INLINE void bareprof_timeline_wait(enum bareprof_wait wait, uint32_t object, uint32_t name)
{
    if (!bareprof_recording()) {
        return;
    }
    uint32_t index = bareprof_timeline_home(object);
    const struct bareprof_label *slot = &bareprof_timeline.labels[index];
    if (object == 0 || (slot->key == object && slot->name == name && slot->wait == wait)) {
        bareprof_emit(object == 0
                          ? BAREPROF_EVENT(BAREPROF_KIND_NOTICE, BAREPROF_NOTICE_WAIT + wait)
                          : BAREPROF_EVENT(BAREPROF_KIND_WAIT, index));
    } else {
        const struct bareprof_label label = {object, name, wait};
        bareprof_label_slowly(BAREPROF_KIND_WAIT, &label, 0);
    }
    bareprof_timeline.header.flags |= BAREPROF_TIMELINE_WAITS;

    struct bareprof_passes *passes = &bareprof_timeline.tasks[bareprof_stream.task];
    if (passes->state != BAREPROF_TASK_WAITS) {
        passes->state = wait == BAREPROF_WAIT_MUTEX ? BAREPROF_TASK_ON_MUTEX : BAREPROF_TASK_WAITS;
        if (wait != BAREPROF_WAIT_MUTEX) {
            bareprof_count_pass(passes, bareprof_stream.now);
        }
    }
}

#endif
