/* The timeline of each core: handlers, tasks, sleep, masks, calls, and where the code was between.
 * Each function tells of the running core, at its present time. */
#ifndef PLUGIN_TRACE_H
#define PLUGIN_TRACE_H

#include "machine.h"

/* Says where the instructions since the last event went. Returns how many more may run before it
 * should be called again. */
uint64_t trace_sample(void);

/* Before the running task or handler gives way to that context. A task that has not begun has
 * NO_INDEX. */
void trace_enter(uint32_t context);
void trace_exit(void);
void trace_switch(uint32_t context);

/* The core has slept from then until now. */
void trace_sleep(uint64_t began);

/* At the last instruction that ran. */
void trace_mask(bool masked);

/* A call has begun. The function's `traced` turns false if it is called too often to go on. */
void trace_begin(struct function *function);
void trace_end(const struct function *function);

/* Hands the timelines over, so this is for the last result. */
void trace_finish(struct capture *capture);

#endif
