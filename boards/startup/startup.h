/* Between the start-up code that all boards share and that of a CPU family. */
#ifndef BOARD_STARTUP_H
#define BOARD_STARTUP_H

#include <bareprof.h>

/* Null when the runtime is not linked. */
#pragma weak bareprof_start
#pragma weak bareprof_fault
#pragma weak bareprof_stack_overflow
#pragma weak _mcleanup

/* Sets up RAM, starts the profiler and runs main. The family calls it once there is a stack. */
__attribute__((noreturn)) void board_start(void);

/* Ends the profile, then waits for a debugger. The family calls it on a stack that is sound, with
 * the old stack pointer or the address that could not be reached. */
__attribute__((noreturn)) void board_fault(uintptr_t pc, uintptr_t stack);

/* The family's part of the start, once RAM is set up. Interrupts are enabled when it returns. */
void board_init_cpu(void);

/* The C library's part, before constructors run. */
void board_init_libc(void);

/* In the clocks.c of a board that has one. */
void board_init_clocks(void);

#endif
