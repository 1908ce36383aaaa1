/* The timer interrupt's side of the runtime. Call these with interrupts masked. */
#ifndef BAREPROF_SAMPLER_H
#define BAREPROF_SAMPLER_H

#include "runtime.h"

/* Starts the timer, or restarts it, at the chosen rate. */
BAREPROF_UNTRACED void bareprof_sampler_start(void);

/* Counts time that has passed with interrupts masked against `pc`, then stops the timer. */
BAREPROF_UNTRACED void bareprof_sampler_stop(uint32_t pc);

/* Chooses the rate for the next start. False if it is out of range, or there is no slot left. */
BAREPROF_UNTRACED bool bareprof_sampler_choose_rate(uint32_t hz);

/* Sends samples to the bank that the control block names. */
BAREPROF_UNTRACED void bareprof_sampler_open_bank(void);

/* Applies the host's request, if there is a new one. The profile must be running. */
BAREPROF_UNTRACED void bareprof_sampler_obey(void);

/* Zeroes the events and frees the slots of earlier rates, once the tables have been zeroed. */
BAREPROF_UNTRACED void bareprof_sampler_forget(void);

#endif
