/* Between the kernel and a CPU family. */
#ifndef RT_PORT_H
#define RT_PORT_H

#include <stdbool.h>
#include <stdint.h>

/* Interrupts that software raises. Their levels run from 0, which is the sampling timer's, to 3. */
#define RT_LINES 3
#define RT_CEILING_LEVEL 2 /* port_raise holds off this level and those below it */
#define RT_STACK_WORDS 1024
#define RT_INLINE __attribute__((always_inline, no_instrument_function))

#if defined(__riscv)
#include "riscv.h"
#elif __ARM_ARCH_PROFILE == 'M'
#include "cortex_m.h"
#else
#include "cortex_a.h"
#endif

/* Sets up the clock, the alarm and the lines, and unmasks interrupts. */
void port_start(void);

/* A counter that wraps at 2^32. */
extern const uint32_t port_clock_khz;
uint32_t port_clock(void);

/* Clears the tick's interrupt, and has it come again so many counts from now, or a little later. */
void port_alarm(uint32_t counts);

/* Saves the caller's registers and stack pointer, and goes on where `to` was saved. */
void port_swap(void **from, void *to);

/* What port_swap, or a preemptive switch, needs in order to start `entry` on a stack. */
void *port_new_fibre(uint32_t *top, void (*entry)(void));
void *port_new_task(uint32_t *top, void (*entry)(void));

/* Switches to the most urgent task that has work, as soon as no handler is running. */
void port_reschedule(void);

uintptr_t port_semihost(uintptr_t operation, const void *argument);

/* ---- What a port calls ---- */

void rt_reset(void);
void rt_fault(uintptr_t pc);
void tick_handler(void);
void line0_handler(void);
void line1_handler(void);
void line2_handler(void);

/* Saves the running task's stack pointer, and returns that of the task to run. */
void *rt_switch(void *sp);

/* The same through port_swap, where handlers run on the tasks' stacks. Interrupts are masked. */
void rt_preempt(void);

#endif
