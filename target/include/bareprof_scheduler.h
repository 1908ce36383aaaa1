/* What a scheduler tells bareprof. FreeRTOS and ThreadX need none of these calls. Without TASKS,
 * TIMING, REGIONS or TIMELINE, bareprof.h makes them nothing.
 *
 * A task is any address that is its own, and has the same name in every call. Names may be NULL. */
#ifndef BAREPROF_SCHEDULER_H
#define BAREPROF_SCHEDULER_H

#ifdef __cplusplus
extern "C" {
#endif

enum bareprof_wait {
    BAREPROF_WAIT_OTHER,
    BAREPROF_WAIT_DELAY,
    BAREPROF_WAIT_MUTEX,
    BAREPROF_WAIT_SEMAPHORE,
    BAREPROF_WAIT_QUEUE,
    BAREPROF_WAIT_EVENT
};

/* This task runs from now on, or once the handlers have returned. NULL is main. */
__attribute__((no_instrument_function)) void bareprof_task_switch(const void *task,
                                                                  const char *name);

/* This task, which was blocked or is new, can run. */
__attribute__((no_instrument_function)) void bareprof_task_ready(const void *task,
                                                                 const char *name);

/* Optional: the running task is about to block, on `object` if that is not NULL. The object's name
 * must be a constant string. Call it for every wait or for none. */
__attribute__((no_instrument_function)) void
bareprof_task_wait(enum bareprof_wait wait, const void *object, const char *name);

/* Optional: a new task, which may have the address of one that was deleted. */
__attribute__((no_instrument_function)) void bareprof_task_create(const void *task,
                                                                  const char *name);

#ifdef __cplusplus
}
#endif

#endif
