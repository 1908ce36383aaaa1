/* What the conformance firmware needs of a CPU family. A new family adds a branch to cpu.c. */
#ifndef CONFORMANCE_CPU_H
#define CONFORMANCE_CPU_H

#include <stdint.h>

/* A timer other than the profiler's, whose handler calls on_tick. */
void ticker_start(uint32_t nanoseconds);
void ticker_stop(void);
void on_tick(void);

void mask_interrupts(void);
void unmask_interrupts(void);
void wait_for_interrupt(void);

/* A naked function, which returns its argument plus one. */
int naked_successor(int number);

#endif
