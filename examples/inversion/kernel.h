/* A very small preemptive kernel for Cortex-M, with a tick of 1 ms. It stands in for an RTOS. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdint.h>

struct task {
    const char *name;
    void (*run)(void);

    /* The kernel's own. */
    uint32_t *sp;
    enum {
        TASK_READY,
        TASK_SLEEPS,
        TASK_WAITS
    } state;
    uint32_t wakes_at;
};

struct mutex {
    struct task *owner;
    struct task *waiter;
};

extern volatile uint32_t kernel_ticks;

/* The most urgent task comes first. The last must never block. There are four at most. */
__attribute__((noreturn)) void kernel_run(struct task *all, unsigned count);

void sleep_until(uint32_t tick);

/* For two tasks. The owner does not inherit the waiter's priority. */
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

#endif
