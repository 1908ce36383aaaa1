/* The running task, as a known kernel's own variables have it, or else as it was announced. */
#ifndef BAREPROF_TASKS_KERNEL_H
#define BAREPROF_TASKS_KERNEL_H

#include <stdbool.h>

#include "../include/bareprof_port.h"
#include "../per_core.h"

/* The arguments of the last bareprof_task_switch. */
extern struct bareprof_announcement {
    const void *task;
    const char *name;
} BAREPROF_PER_CORE(bareprof_announced);

/* Its handle, or 0. `switching`: the kernel may have chosen it, and not yet changed to its stack.
 */
BAREPROF_UNTRACED uint32_t bareprof_kernel_task(bool switching);

/* Its name, or NULL. There must be a task. */
BAREPROF_UNTRACED const char *bareprof_kernel_task_name(void);

#endif
