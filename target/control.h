/* What control.c does for the rest of the runtime. */
#ifndef BAREPROF_CONTROL_H
#define BAREPROF_CONTROL_H

#include "runtime.h"

/* For the timer interrupt: applies the host's request, if there is a new one. */
BAREPROF_UNTRACED void bareprof_obey(void);

#endif
