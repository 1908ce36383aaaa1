/* Not runtime.h: a kernel's header may declare what its ban on floating point rejects. */
#include "tasks.h"
#include "../config.h"

#ifdef BAREPROF_TASKS

#include <stdbool.h>

#include "kernels.h"

#if BAREPROF_TASK_SLOTS < 1 ||                                                                     \
    BAREPROF_TASK_SLOTS > BAREPROF_CONTEXT_OTHER_TASK - BAREPROF_CONTEXT_FIRST_TASK
#error "BAREPROF_TASK_SLOTS must be from 1 to 63"
#endif

struct bareprof_task bareprof_tasks[BAREPROF_TASK_SLOTS];

BAREPROF_UNTRACED static bool bareprof_has_name(const struct bareprof_task *task, const char *name)
{
    for (uint32_t i = 0; i < BAREPROF_NAME_BYTES; i++) {
        if (task->name[i] != name[i]) {
            return false;
        }
        if (name[i] == '\0') {
            break;
        }
    }
    return true;
}

/* A task is a handle and a name, because a new task may get a deleted one's memory. */
uint32_t bareprof_task_context(void)
{
    uint32_t handle = (uint32_t)(uintptr_t)BAREPROF_RUNNING_TASK;
    if (handle == 0) {
        return 0;
    }
    const char *name = (const char *)BAREPROF_RUNNING_NAME;
    name = name != 0 ? name : "";

    for (uint32_t slot = 0; slot < BAREPROF_TASK_SLOTS; slot++) {
        struct bareprof_task *task = &bareprof_tasks[slot];
        if (task->handle == 0) {
            /* Volatile, so that the name is there before the handle, and no memcpy is called. */
            volatile struct bareprof_task *fresh = task;
            for (uint32_t i = 0; i < BAREPROF_NAME_BYTES && name[i] != '\0'; i++) {
                fresh->name[i] = name[i];
            }
            fresh->handle = handle;
        } else if (task->handle != handle || !bareprof_has_name(task, name)) {
            continue;
        }
        return BAREPROF_CONTEXT_FIRST_TASK + slot;
    }
    return BAREPROF_CONTEXT_OTHER_TASK;
}

#endif
