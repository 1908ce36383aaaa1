/* Which task a sample belongs to, in a build with BAREPROF_TASKS. */
#ifndef BAREPROF_TASKS_H
#define BAREPROF_TASKS_H

#include "../include/bareprof_port.h"

/* How many tasks a profile tells apart, deleted ones included: 24 bytes of RAM each, 63 at most. */
#ifndef BAREPROF_TASK_SLOTS
#define BAREPROF_TASK_SLOTS 16
#endif

extern struct bareprof_task bareprof_tasks[BAREPROF_TASK_SLOTS];

/* The context of the thread code that the timer interrupted: a task, or 0 before there is one. The
 * table is its only state, so it may be zeroed while no sample is being taken. */
BAREPROF_UNTRACED uint32_t bareprof_task_context(void);

#endif
