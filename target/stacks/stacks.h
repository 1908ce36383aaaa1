/* Sampled call stacks: what the timer interrupt calls in a build with BAREPROF_STACKS. */
#ifndef BAREPROF_STACKS_H
#define BAREPROF_STACKS_H

#include "../include/bareprof_port.h"
#include "../include/bareprof_stacks_format.h"

/* The interrupted registers, as each port's interrupt entry records them. */
#if defined(__riscv)
struct bareprof_registers {
    uintptr_t ra, t0, s0, sp;
};
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
struct bareprof_registers {
    uint32_t handler_sp; /* at entry to the handler */
    uint32_t r4_to_r11[8];
    uint32_t exc_return;
};
#else
struct bareprof_registers {
    uint32_t r7, r11, sp; /* sp and lr are those of the interrupted mode */
    uint32_t r0, r1, r2, r3, r12, lr;
};
#endif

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
