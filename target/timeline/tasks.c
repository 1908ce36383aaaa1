#include "../runtime.h"

#ifdef BAREPROF_TIMELINE

#include "tasks.h"

uint32_t BAREPROF_PER_CORE(bareprof_task_left_at)[BAREPROF_OTHER_TASK + 1];

uint32_t bareprof_number_task(uint32_t handle, const char *name, uintptr_t masked)
{
    if (handle == 0) {
        return 0;
    }
    bareprof_unmask(masked);
    uint32_t number = bareprof_find_task(handle, name) + 1;
    struct bareprof_passes *passes = &bareprof_timeline.tasks[number];
    if (number != BAREPROF_OTHER_TASK && passes->key != handle) {
        bareprof_apply_budget(passes, bareprof_tasks[number - 1].name, BAREPROF_NAME_BYTES);
        passes->key = handle;
    }
    bareprof_mask();
    return number;
}

void bareprof_ready_again(uint32_t number)
{
    struct bareprof_passes *passes = &bareprof_timeline.tasks[number];
    uint32_t left_at = bareprof_task_left_at[number];
    bool has_run = left_at - passes->start <= bareprof_stream.now - passes->start;
    /* A kernel also says so of a ready task whose priority has changed. */
    bool had_blocked =
        !bareprof_timeline.header.reports_waits && has_run && number != bareprof_stream.task;
    if ((had_blocked || number == BAREPROF_OTHER_TASK) &&
        bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_READY, number))) {
        bareprof_count_pass(passes, left_at);
        passes->start = bareprof_stream.now;
    }
}

BAREPROF_COLD void bareprof_timeline_create(uint32_t handle, const char *name)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_recording()) {
        uint32_t number = bareprof_number_task(handle, name, masked);
        bareprof_timeline.tasks[number].state = BAREPROF_TASK_WAITS;
    }
    bareprof_unmask(masked);
}

#endif
