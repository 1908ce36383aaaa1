/* Sampled call stacks: what the timer interrupt calls in a build with BAREPROF_STACKS. */
#ifndef BAREPROF_STACKS_H
#define BAREPROF_STACKS_H

#include "../arch/stacks.h"
#include "../include/bareprof_stacks_format.h"
#include "../ring.h"

/* The last stack: the events, the PC, the callers and the root. The events are the recorder's to
 * fill in. So is one word after the root; the rest must stay as they are. */
#define BAREPROF_STACK_WORDS (BAREPROF_STACK_CALLERS + BAREPROF_STACK_DEPTH + 2)
extern uint32_t BAREPROF_PER_CORE(bareprof_stack_words)[BAREPROF_STACK_WORDS + BAREPROF_RING_GROUP];

/* Walks the interrupted stack into that buffer, and returns the number of its words. `pc` may carry
 * BAREPROF_PC_MASKED. `registers` is a struct bareprof_registers, or NULL. Handlers may preempt the
 * walk, but a task switch may not. */
BAREPROF_UNTRACED uint32_t bareprof_stack_take(uint32_t pc, uint32_t tag, const void *registers);

/* Adds the stack in the buffer to the tree, which is the whole sample table. The buffer is left as
 * it was, so the same stack can be added again with other events. */
BAREPROF_UNTRACED void bareprof_stack_keep(void);

#endif
