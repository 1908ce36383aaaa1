/* Tells which task, fibre or setjmp the firmware has gone on with, for any scheduler. */
#ifndef PLUGIN_TASKS_H
#define PLUGIN_TASKS_H

#include "machine.h"

#define NOTHING_RESTORED NO_INDEX

/* One that has not begun. */
struct task *tasks_create(void);

/* Gives the core to a task, or takes it away, whatever the reason. */
void tasks_run(struct task *task);
void tasks_suspend(void);

/* The running task, which has not begun, does so at `first`. */
void tasks_begin(const struct block *first);

/* Before a call through a pointer, by which a kernel's shell says what its task is. */
void tasks_before_call(const struct block *callee);

/* Code that switches contexts has stored or loaded the marker register there. */
void tasks_note_save(uint64_t address);
void tasks_note_restore(uint64_t address);

/* Whether the context that was last loaded is another task's, or a new one. */
bool tasks_switch_is_pending(void);

/* These act on what was loaded. One says whether the task or its stack changed. */
void tasks_after_handler(uint32_t restored, const struct block *last);
bool tasks_after_branch(const struct block *next);
void tasks_before_handler(void);

/* Makes sure that the running task can go on at `next`, and else looks for one that can. False if
 * there is none. */
bool tasks_find_resumer(const struct block *next);

/* Goes on with one that has not begun. */
void tasks_switch_to_new(void);

/* Whether code that was left at `at`, with that frame on top, is certain to go on at `next`. */
bool tasks_resumes_at(const struct visit *at, const struct frame *top, const struct block *next);

#endif
