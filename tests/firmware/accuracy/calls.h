#ifndef CALLS_H
#define CALLS_H

#include "scenario.h"

/* Makes calls while two nested interrupts make the same ones. */
void call_under_interrupts(void);

/* Starts a task as an RTOS would, and exits when it is done. */
__attribute__((noreturn)) void run_task(void);

#endif
