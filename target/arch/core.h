/* The number of the core that runs, where the build can know it. Assembly includes this too. */
#ifndef BAREPROF_ARCH_CORE_H
#define BAREPROF_ARCH_CORE_H

#include "../config.h"

#if BAREPROF_CORES > 1
#if defined(BAREPROF_CORTEX_M) && !defined(BAREPROF_CORE_ADDRESS)
#error "On Cortex-M, BAREPROF_CORES needs BAREPROF_CORE_ADDRESS: a register with the core's number"
#elif defined(__arm__) && !defined(BAREPROF_CORTEX_M)
#error "On Cortex-A, bareprof profiles one core: leave BAREPROF_CORES out"
#elif defined(__riscv) && !defined(__riscv_atomic) && defined(BAREPROF_CALLS)
#error "On RISC-V, BAREPROF_CALLS with BAREPROF_CORES needs the A extension"
#endif
#endif

#if defined(BAREPROF_CORE_ADDRESS) && defined(BAREPROF_CORTEX_M)
#define BAREPROF_CORE_IS_IN_MEMORY 1
#endif
#if defined(__riscv) || (defined(__arm__) && !defined(BAREPROF_CORTEX_M))
#define BAREPROF_CORE_IS_IN_REGISTER 1 /* which only privileged code may read */
#endif
#if defined(BAREPROF_CORE_IS_IN_MEMORY) || defined(BAREPROF_CORE_IS_IN_REGISTER)
#define BAREPROF_KNOWS_CORE 1
#endif

#ifndef __ASSEMBLER__

#include <stdint.h>

/* Not volatile: the runtime's code stays on one core, so one reading serves a whole function. */
static inline __attribute__((always_inline, no_instrument_function)) uint32_t
bareprof_core_number(void)
{
    uintptr_t number = 0;
#if defined(BAREPROF_CORE_IS_IN_MEMORY)
    __asm__("ldr %0, [%1]" : "=l"(number) : "l"(BAREPROF_CORE_ADDRESS));
#elif defined(__riscv)
    __asm__("csrr %0, mhartid" : "=r"(number));
#elif defined(BAREPROF_CORE_IS_IN_REGISTER)
    /* MPIDR. Volatile, so that it is not moved ahead of a test of privileges. */
    __asm__ volatile("mrc p15, 0, %0, c0, c0, 5" : "=r"(number));
#endif
    return (uint32_t)number;
}

#elif defined(BAREPROF_CORE_IS_IN_MEMORY)

/* clang-format off */
.macro core_number result
    ldr     \result, =BAREPROF_CORE_ADDRESS
    ldr     \result, [\result]
.endm

/* Turns a core's number into the address of its item of an array. */
.macro item_of_core number, array, bytes, scratch
    ldr     \scratch, =\bytes
    muls    \number, \scratch, \number
    ldr     \scratch, =\array
    adds    \number, \scratch
.endm

#endif
#endif
