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
extern uint32_t BAREPROF_PER_CORE(bareprof_task_left_at)[BAREPROF_OTHER_TASK + 1];

/* Finds or takes the task's slot, and lets interrupts in meanwhile. */
BAREPROF_UNTRACED uint32_t bareprof_number_task(uint32_t handle, const char *name,
                                                uintptr_t masked);

/* This one needs no mask. */
BAREPROF_UNTRACED void bareprof_timeline_create(uint32_t handle, const char *name);

/* A task's passes have its handle as their key, once it has its number and its budget. While
 * nothing is recorded, no task takes a slot. */
BAREPROF_INLINE uint32_t bareprof_task_number(uint32_t handle, const char *name, uintptr_t masked)
{
    uint32_t number = *bareprof_task_hint(handle) + 1u;
    if (BAREPROF_SELDOM(bareprof_timeline.tasks[number].key != handle || handle == 0)) {
        return bareprof_recording() ? bareprof_number_task(handle, name, masked) : 0;
    }
    return number;
}

BAREPROF_INLINE void bareprof_timeline_switch(uint32_t handle, const char *name, uintptr_t masked)
{
    uint32_t number = bareprof_task_number(handle, name, masked);
    uint32_t before = bareprof_stream.task;
    if (number != before && bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_SWITCH, number))) {
        bareprof_task_left_at[before] = bareprof_stream.now;
        bareprof_stream.task = number;
    }
}

/* For a task that is said to be ready in the middle of a pass. */
BAREPROF_UNTRACED void bareprof_ready_again(uint32_t number);

BAREPROF_INLINE void bareprof_timeline_ready(uint32_t handle, const char *name, uintptr_t masked)
{
    uint32_t number = bareprof_task_number(handle, name, masked);
    struct bareprof_passes *passes = &bareprof_timeline.tasks[number];
    uint32_t state = passes->state;
    if (BAREPROF_SELDOM(state == BAREPROF_TASK_IN_PASS)) {
        bareprof_ready_again(number);
    } else if (bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_READY, number))) {
        passes->state = BAREPROF_TASK_IN_PASS;
        if (state == BAREPROF_TASK_WAITS) {
            passes->start = bareprof_stream.now;
        }
    }
}

BAREPROF_INLINE void bareprof_timeline_wait(enum bareprof_wait wait, uint32_t object, uint32_t name,
                                            uintptr_t masked)
{
    uint32_t index = bareprof_timeline_home(object);
    const struct bareprof_label *slot = &bareprof_timeline.labels[index];
    uint32_t event = object == 0 ? BAREPROF_EVENT(BAREPROF_KIND_NOTICE, BAREPROF_NOTICE_WAIT + wait)
                                 : BAREPROF_EVENT(BAREPROF_KIND_WAIT, index);
    bool known = object == 0 || (slot->key == object && slot->name == name && slot->wait == wait);
    if (!(known ? bareprof_emit(event)
                : bareprof_label_slowly(BAREPROF_KIND_WAIT, object, name, wait, masked))) {
        return;
    }
    bareprof_timeline.header.reports_waits = true;

    struct bareprof_passes *passes = &bareprof_timeline.tasks[bareprof_stream.task];
    if (passes->state == BAREPROF_TASK_WAITS) {
        return;
    }
    if (wait == BAREPROF_WAIT_MUTEX) {
        passes->state = BAREPROF_TASK_ON_MUTEX;
    } else {
        passes->state = BAREPROF_TASK_WAITS;
        bareprof_count_pass(passes, bareprof_stream.now);
    }
}

#endif
