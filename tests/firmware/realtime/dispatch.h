/* For the families whose interrupts are dispatched in software, on the running task's stack. */
#ifndef RT_DISPATCH_H
#define RT_DISPATCH_H

#include <bareprof_port.h>

#include "kernel.h"

/* Calls the handler of a line, or the tick's for RT_LINES. `number` is the hardware's name for it.
 * At level 0 interrupts stay masked. */
void rt_serve(unsigned line, uint32_t number);

/* Switches tasks, if that was asked for and nothing stands in the way. Interrupts are masked. */
void rt_leave_interrupt(void);

/* Whether a critical section holds lower levels off. */
bool port_is_raised(void);

/* The port's dispatcher, which its interrupt entry calls. */
void port_dispatch(void);

#endif
