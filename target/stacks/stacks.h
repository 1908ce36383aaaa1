/* Sampled call stacks: what the timer interrupt calls in a build with BAREPROF_STACKS. */
#ifndef BAREPROF_STACKS_H
#define BAREPROF_STACKS_H

#include "../arch/stacks.h"
#include "../include/bareprof_stacks_format.h"

/* Walks the interrupted stack into a static buffer, and returns its `*count` words: the events, the
 * PC, the callers and the root. The events are the caller's to fill in. So is one spare word after
 * the root; the rest must stay as they are. `pc` may carry BAREPROF_PC_MASKED. `registers` is a
 * struct bareprof_registers, or NULL. Handlers may preempt the walk, but a task switch may not. */
BAREPROF_UNTRACED uint32_t *bareprof_stack_take(uint32_t pc, uint32_t tag, const void *registers,
                                                uint32_t *count);

/* Adds the stack in the buffer to the tree, which is the whole sample table. The buffer is left as
 * it was, so the same stack can be added again with other events. */
BAREPROF_UNTRACED void bareprof_stack_keep(void);

#endif
