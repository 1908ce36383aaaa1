/* The table of tasks. It is the only state here, so it may be zeroed while nothing is recorded. */
#ifndef BAREPROF_TASKS_H
#define BAREPROF_TASKS_H

#include "../runtime.h"

#define BAREPROF_TASK_HINT_BITS 7u

extern struct bareprof_task BAREPROF_PER_CORE(bareprof_tasks)[BAREPROF_TASK_SLOTS];

/* The slot in which a task was last found, by a hash of its handle. */
extern uint8_t BAREPROF_PER_CORE(bareprof_task_hints)[1u << BAREPROF_TASK_HINT_BITS];

BAREPROF_INLINE uint8_t *bareprof_task_hint(uint32_t handle)
{
    return &bareprof_task_hints[handle * BAREPROF_HASH_MULTIPLIER >>
                                (32 - BAREPROF_TASK_HINT_BITS)];
}

/* The task's slot, which it takes now if it has none; BAREPROF_TASK_SLOTS if the table is full. A
 * task is a handle and a name, because a new task may get a deleted one's memory. */
BAREPROF_UNTRACED uint32_t bareprof_find_task(uint32_t handle, const char *name);

/* The context of the thread code that the timer interrupted: a task, or 0 before there is one. */
BAREPROF_UNTRACED uint32_t bareprof_task_context(void);

#endif
