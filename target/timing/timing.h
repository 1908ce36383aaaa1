/* Exact timing of functions and regions: what the rest of the runtime calls. */
#ifndef BAREPROF_TIMING_H
#define BAREPROF_TIMING_H

#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "../include/bareprof_timing_format.h"

struct bareprof_timing_table {
    struct bareprof_timing_header header;
    struct bareprof_timed slots[BAREPROF_TIMING_SLOTS];
    struct bareprof_timing_notes notes;
};
extern struct bareprof_timing_table BAREPROF_PER_CORE(bareprof_timing);

/* These work in short masked steps, so call them with interrupts enabled where that is possible. */

/* Starts the counter, and measures its rate and the hooks' cost. Once, before the sampler runs. */
BAREPROF_UNTRACED void bareprof_timing_calibrate(void);

/* While disabled, the table is left alone and may be zeroed. */
BAREPROF_UNTRACED void bareprof_timing_enable(bool enable);

/* Once for each sample, between the suspend and the resume. */
BAREPROF_UNTRACED void bareprof_timing_attend(void);

/* For a sleep that stood in for samples, and outside any suspend. It is short. */
BAREPROF_UNTRACED void bareprof_timing_slept(void);

/* The task with this handle runs from now on, or once the handlers have returned. 0 is none.
 * `masked` is what the caller's bareprof_mask returned. */
BAREPROF_UNTRACED void bareprof_timing_switch(uint32_t task, uintptr_t masked);

/* A new task has this handle, so the calls that an older one left unfinished are over. */
BAREPROF_UNTRACED void bareprof_timing_retire(uint32_t task);

/* Around the sampler and around a handler, so that no function is charged for them. They nest, and
 * the first of a pair returns what the second takes. A handler's need interrupts masked, and take
 * its number; 0 if no code of its own is about to run. */
BAREPROF_UNTRACED uint32_t bareprof_timing_suspend(void);
BAREPROF_UNTRACED void bareprof_timing_resume(uint32_t suspended);
BAREPROF_UNTRACED uint32_t bareprof_timing_interrupt(uint32_t handler);
BAREPROF_UNTRACED void bareprof_timing_return(uint32_t interrupted);

#else

#define bareprof_timing_enable(enable) ((void)(enable))
#define bareprof_timing_attend() ((void)0)
#define bareprof_timing_slept() ((void)0)
#define bareprof_timing_switch(task, masked) ((void)(task))
#define bareprof_timing_retire(task) ((void)(task))
#define bareprof_timing_suspend() 0
#define bareprof_timing_resume(suspended) ((void)(suspended))
#define bareprof_timing_interrupt(handler) ((void)(handler), 0u)
#define bareprof_timing_return(interrupted) ((void)(interrupted))

#endif

#endif
