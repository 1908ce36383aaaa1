#include "tasks.h"

#ifdef BAREPROF_TASKS

#include "../arch/interrupts.h"
#include "kernel.h"

struct bareprof_task BAREPROF_PER_CORE(bareprof_tasks)[BAREPROF_TASK_SLOTS];
uint8_t BAREPROF_PER_CORE(bareprof_task_hints)[1u << BAREPROF_TASK_HINT_BITS];

BAREPROF_INLINE bool bareprof_is_task(const struct bareprof_task *task, uint32_t handle,
                                      const char *name)
{
    if (task->handle != handle) {
        return false;
    }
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

/* Volatile, so that the name is there before the handle, and no memcpy is called. */
BAREPROF_INLINE void bareprof_claim_task(volatile struct bareprof_task *task, uint32_t handle,
                                         const char *name)
{
    uintptr_t masked = bareprof_mask();
    if (task->handle == 0) {
        for (uint32_t i = 0; i < BAREPROF_NAME_BYTES && name[i] != '\0'; i++) {
            task->name[i] = name[i];
        }
        task->handle = handle;
    }
    bareprof_unmask(masked);
}

BAREPROF_COLD static uint32_t bareprof_search_tasks(uint32_t handle, const char *name)
{
    for (uint32_t slot = 0; slot < BAREPROF_TASK_SLOTS; slot++) {
        if (bareprof_tasks[slot].handle == 0) {
            bareprof_claim_task(&bareprof_tasks[slot], handle, name);
        }
        if (bareprof_is_task(&bareprof_tasks[slot], handle, name)) {
            *bareprof_task_hint(handle) = (uint8_t)slot;
            return slot;
        }
    }
    return BAREPROF_TASK_SLOTS;
}

uint32_t bareprof_find_task(uint32_t handle, const char *name)
{
    uint32_t slot = *bareprof_task_hint(handle);
    name = name != NULL ? name : "";
    return bareprof_is_task(&bareprof_tasks[slot], handle, name)
               ? slot
               : bareprof_search_tasks(handle, name);
}

uint32_t bareprof_task_context(void)
{
    uint32_t handle = bareprof_kernel_task(false);
    if (handle == 0) {
        return 0;
    }
    uint32_t slot = bareprof_find_task(handle, bareprof_kernel_task_name());
    return slot < BAREPROF_TASK_SLOTS ? BAREPROF_CONTEXT_FIRST_TASK + slot
                                      : BAREPROF_CONTEXT_OTHER_TASK;
}

#endif
