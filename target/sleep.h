/* A sample must not end a sleep: firmware that does a pass for each wake-up would do more work. So
 * where the timer has woken the core from a plain wfi, the runtime sleeps on in its place. */
#ifndef BAREPROF_SLEEP_H
#define BAREPROF_SLEEP_H

#include "runtime.h"

/* With interrupts masked: sleeps until another interrupt is pending, and counts the events that
 * pass. It also returns for a host's request, and after a second. */
BAREPROF_UNTRACED void bareprof_sleep(void);

/* With interrupts masked, once that interrupt has been served: keeps the next event off the
 * instruction after the wfi, where it would look like another sleep. */
BAREPROF_UNTRACED void bareprof_wake(void);

#endif
