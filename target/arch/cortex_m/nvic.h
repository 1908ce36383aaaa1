/* The sampling timer as the NVIC sees it. */
#ifndef BAREPROF_ARCH_NVIC_H
#define BAREPROF_ARCH_NVIC_H

#include "../../runtime.h"

#define BAREPROF_SYSTICK_EXCEPTION 15u

/* Gives an exception TIMER_PRIORITY, and takes it for the timer's. */
BAREPROF_UNTRACED void bareprof_claim_exception(uint32_t exception);

/* The time minus the deadline, read in a way that cannot lose the timer's interrupt. */
BAREPROF_UNTRACED int32_t bareprof_timer_peek(void);

#endif
