/* Apart from the rest, because a kernel's header may declare what runtime.h's ban on floating point
 * rejects. */
#include "../config.h"
#include "../include/bareprof_port.h"

#if defined(BAREPROF_TIMING) && defined(BAREPROF_TASKS)

#include <stdbool.h>

#include "../tasks/kernels.h"

BAREPROF_UNTRACED uint32_t bareprof_running_task(bool switching);

uint32_t bareprof_running_task(bool switching)
{
    (void)switching;
#ifdef BAREPROF_CURRENT_TCB
    if (switching) {
        return (uint32_t)(uintptr_t)BAREPROF_CURRENT_TCB;
    }
#endif
    return (uint32_t)(uintptr_t)BAREPROF_RUNNING_TASK;
}

#endif
