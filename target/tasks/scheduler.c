/* What a scheduler tells the profiler, passed on to timing and the timeline. */
#include "../runtime.h"

#if defined(BAREPROF_TASKS) || defined(BAREPROF_HOOKED)

#include "../arch/hooks.h"
#include "../timeline/events.h"
#include "../timing/timing.h"
#include "kernel.h"

BAREPROF_NAMED void bareprof_task_switch(const void *task, const char *name)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked)) {
        bareprof_announced.task = task;
        bareprof_announced.name = name;
        bareprof_timeline_switch(BAREPROF_ADDRESS(task), name, masked);
        bareprof_timing_switch(BAREPROF_ADDRESS(task), masked);
    }
    bareprof_unmask(masked);
}

BAREPROF_NAMED void bareprof_task_ready(const void *task, const char *name)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked)) {
        bareprof_timeline_ready(BAREPROF_ADDRESS(task), name, masked);
    }
    bareprof_unmask(masked);
}

BAREPROF_NAMED void bareprof_task_wait(enum bareprof_wait wait, const void *object,
                                       const char *name)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked)) {
        bareprof_timeline_wait(wait, BAREPROF_ADDRESS(object), BAREPROF_ADDRESS(name), masked);
    }
    bareprof_unmask(masked);
}

BAREPROF_NAMED BAREPROF_COLD void bareprof_task_create(const void *task, const char *name)
{
    uintptr_t masked = bareprof_mask();
    bool hooked = bareprof_may_hook(masked);
    bareprof_unmask(masked);
    if (hooked) {
        bareprof_timing_retire(BAREPROF_ADDRESS(task));
        bareprof_timeline_create(BAREPROF_ADDRESS(task), name);
    }
}

#endif
