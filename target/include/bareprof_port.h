/* What a timer driver supplies, and what an interrupt entry calls. See docs/porting.md. */
#ifndef BAREPROF_PORT_H
#define BAREPROF_PORT_H

#include <stdint.h>

#include "bareprof_format.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps -pg and -finstrument-functions out of a function. On a declaration it covers the
 * definition, so a driver that includes this header needs nothing more. */
#define BAREPROF_UNTRACED __attribute__((no_instrument_function))

/* ---- The timer ---- */

/* Starts the timer with its deadline at "now", enables its interrupt with bareprof_irq_enable, and
 * fills in `timer`. The interrupt may fire at once, or not until the deadline has been advanced. */
BAREPROF_UNTRACED void bareprof_timer_start(struct bareprof_timer *timer);

/* Clears the timer's interrupt flag and moves the deadline `ticks` later, and only then reads the
 * time minus the new deadline: negative if the interrupt is still to come. The timer must keep
 * counting past a deadline, since that is how time with interrupts masked is measured. */
BAREPROF_UNTRACED int32_t bareprof_timer_advance(uint32_t ticks);

/* Stops the timer, and clears its flag. It may be called when the timer is stopped already. */
BAREPROF_UNTRACED void bareprof_timer_stop(void);

/* ---- The interrupt entry ---- */

/* The CPU port's entry. On Cortex-M, put it in the vector table, or define BAREPROF_TIMER_HANDLER
 * as the name that the table has for the timer. */
void bareprof_timer_handler(void);

/* Takes one sample. `context` is 0 for thread code, or the interrupted handler as
 * bareprof_format.h numbers them. `registers` is the port's record of the interrupted registers,
 * which only builds with stacks read. */
BAREPROF_UNTRACED void bareprof_sample(uint32_t pc, uint32_t context, const void *registers);

/* Cortex-M and Cortex-A: enables the timer's interrupt, at TIMER_PRIORITY. */
BAREPROF_UNTRACED void bareprof_irq_enable(unsigned irq);

/* In builds with TIMING, REGIONS or TIMELINE, a dispatcher calls each handler through this, which
 * records it and keeps it out of timed code. A Cortex-M that has VTOR needs no dispatcher. */
typedef void bareprof_handler_fn(void);
BAREPROF_UNTRACED void bareprof_run_handler(bareprof_handler_fn *handler);

/* ---- Semihosting, in builds that define BAREPROF_SEMIHOSTING ---- */

BAREPROF_UNTRACED intptr_t bareprof_semihost(uintptr_t operation, const void *arguments);

/* Asks the debugger or emulator to end the run. Returns if there is none. */
BAREPROF_UNTRACED void bareprof_semihost_exit(int status);

#ifdef __cplusplus
}
#endif

#endif
