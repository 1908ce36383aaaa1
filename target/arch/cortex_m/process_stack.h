/* The stack on which a kernel's tasks run. */
#ifndef BAREPROF_ARCH_CORTEX_M_PROCESS_STACK_H
#define BAREPROF_ARCH_CORTEX_M_PROCESS_STACK_H

#include "../../include/bareprof_port.h"

static inline __attribute__((always_inline)) BAREPROF_UNTRACED uintptr_t bareprof_process_sp(void)
{
    uintptr_t sp;
    __asm__ volatile("mrs %0, psp" : "=r"(sp));
    return sp;
}

#endif
