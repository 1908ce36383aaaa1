/* What control.c does for the rest of the runtime. */
#ifndef BAREPROF_CONTROL_H
#define BAREPROF_CONTROL_H

#include "runtime.h"

/* Applies the host's request, if there is a new one. The profile must be running, and the timer
 * interrupt held off. */
BAREPROF_UNTRACED void bareprof_obey(bool in_sampler);

#endif
