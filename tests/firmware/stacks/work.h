#ifndef STACKS_WORK_H
#define STACKS_WORK_H

#include <stdint.h>

/* Neither inlined, cloned nor merged with a twin. */
#ifdef __clang__
#define APART __attribute__((noinline, used))
#else
#define APART __attribute__((noipa))
#endif

/* After a call, so that it is no tail call. */
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

static inline __attribute__((always_inline)) void count_down(uint32_t turns)
{
    do {
        __asm__ volatile("" : "+r"(turns));
    } while (--turns != 0);
}

#endif
