/* An RTOS with nothing to do runs its idle task, which need not sleep. All of that task's time is
 * idle, as in the kernel's own statistics. */
#ifndef ANALYSIS_IDLE_TASKS_H
#define ANALYSIS_IDLE_TASKS_H

#include "analysis/builder.h"

/* Fills the builder's idle functions, contexts and loop. */
void idle_tasks_find(struct builder *builder);

/* By its task; in a profile without tasks, by its function or one of its callers. */
bool idle_tasks_hold(const struct builder *builder, const struct capture_sample *sample);

#endif
