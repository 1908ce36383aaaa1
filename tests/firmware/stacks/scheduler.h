/* A preemptive round-robin scheduler for Cortex-M3 and M4F. */
#ifndef STACKS_SCHEDULER_H
#define STACKS_SCHEDULER_H

#include <stdint.h>

struct task {
    uint32_t *sp; /* first, for the context switch */
    const char *name;
    uint32_t ticks; /* in each of its turns; 0 if the task is deleted */
};

extern struct task *volatile running_task;

#endif
