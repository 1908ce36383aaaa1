/* Sampled call stacks: what the timer interrupt calls in a build with BAREPROF_STACKS. */
#ifndef BAREPROF_STACKS_H
#define BAREPROF_STACKS_H

#include "../include/bareprof_port.h"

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

/* Walks the interrupted stack and adds `events` to it in `bank`, which is the sample table or half
 * of it. `pc` may carry BAREPROF_PC_MASKED. `registers` is a struct bareprof_registers, or NULL. */
BAREPROF_UNTRACED void bareprof_stacks_add(void *bank, uint32_t bytes, uint32_t pc, uint32_t tag,
                                           uint32_t events, const void *registers);

#endif
