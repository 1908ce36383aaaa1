#include "../runtime.h"

#ifdef BAREPROF_TIMELINE

#include "tasks.h"

uint32_t bareprof_task_left_at[BAREPROF_OTHER_TASK + 1];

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
