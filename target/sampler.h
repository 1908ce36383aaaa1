/* The timer interrupt's side of the runtime. Call these with interrupts masked. */
#ifndef BAREPROF_SAMPLER_H
#define BAREPROF_SAMPLER_H

#include "runtime.h"

/* Starts the timer, or restarts it, at the chosen rate. */
BAREPROF_UNTRACED void bareprof_sampler_start(void);

/* Ends the sampling if the driver has found that the application took the timer. */
BAREPROF_UNTRACED void bareprof_sampler_check_timer(void);

/* For the timer interrupt: goes on at the chosen rate, with no restart. */
BAREPROF_UNTRACED void bareprof_sampler_retune(void);

/* Notes the handlers that the timer cannot preempt, if a late event has asked for that. It is long,
 * and needs no mask. */
BAREPROF_UNTRACED void bareprof_sampler_seek_rivals(void);

/* Counts time that has passed with interrupts masked against `pc`, then stops the timer. */
BAREPROF_UNTRACED void bareprof_sampler_stop(uint32_t pc);

/* Begins a new profile, once the tables have been zeroed. */
BAREPROF_UNTRACED void bareprof_sampler_forget(void);

/* Between these two, the time of the calling task or handler is the profiler's own. */
BAREPROF_UNTRACED void bareprof_sampler_begin_flush(void);
BAREPROF_UNTRACED void bareprof_sampler_end_flush(void);
BAREPROF_UNTRACED bool bareprof_sampler_flushing(void);

/* Counts events that passed in a sleep. They belong where the last sample did. */
BAREPROF_UNTRACED void bareprof_sampler_slept(uint32_t events);

#endif
