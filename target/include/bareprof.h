/* bareprof: the calls that firmware makes. Define BAREPROF_OFF and they compile to nothing. */
#ifndef BAREPROF_H
#define BAREPROF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bareprof_scheduler.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sends `size` bytes of text somewhere, such as to a UART. It gets one whole line a call. */
typedef void bareprof_write_fn(void *context, const void *data, size_t size);

#ifndef BAREPROF_OFF

/* Starts or resumes profiling. Call it in privileged mode, once the clocks are set up. With
 * CORES, this call and those below act on the core that makes them, unless they say otherwise. */
void bareprof_start(void);

/* Stops the timer and the counting. What was gathered stays. */
void bareprof_stop(void);

/* Forgets what was gathered. A running profile keeps running. */
void bareprof_reset(void);

/* Sets the mean sampling rate, from 1 to 100,000 Hz, as nearly as the timer can. One profile holds
 * samples of four different rates; for a fifth, this returns false and changes nothing. */
bool bareprof_set_rate(uint32_t hz);

/* Writes the profile as lines of text for `gmonpull --serial` or `--file`. Profiling stops for the
 * while. Nothing is cleared, so a later dump includes this one. It covers every core. */
void bareprof_dump(bareprof_write_fn *write, void *context);

/* Writes what is new since the last call, as the same kind of lines, while profiling goes on. Call
 * it again and again, from one task, for an endless live profile. */
void bareprof_flush(bareprof_write_fn *write, void *context);

/* For a fault handler: ends the profile, and notes the PC so that the host can name the function.
 */
void bareprof_fault(uintptr_t pc);

/* The same, where the cause is that a stack overflowed. `pc` is 0 if it was lost with the stack. */
void bareprof_stack_overflow(uintptr_t pc);

/* The names that gprof users know. The address range is ignored: all code is covered. _mcleanup
 * stops, and writes the profile over semihosting in builds that have it, for every core. */
void moncontrol(int mode);
void monstartup(uintptr_t low_pc, uintptr_t high_pc);
void _mcleanup(void);

#else

/* sizeof keeps the arguments "used" without evaluating them. */
#define bareprof_start() ((void)0)
#define bareprof_stop() ((void)0)
#define bareprof_reset() ((void)0)
#define bareprof_set_rate(hz) bareprof_off_accepts(sizeof(hz))
#define bareprof_dump(write, context) ((void)sizeof(&*(write)), (void)sizeof(context))
#define bareprof_flush(write, context) bareprof_dump(write, context)
#define bareprof_fault(pc) ((void)sizeof(pc))
#define bareprof_stack_overflow(pc) ((void)sizeof(pc))
#define moncontrol(mode) ((void)sizeof(mode))
#define monstartup(low_pc, high_pc) ((void)sizeof(low_pc), (void)sizeof(high_pc))
#define _mcleanup() ((void)0)

#endif

/* A function, because a bare `true` as a statement draws a warning. */
static inline __attribute__((always_inline)) bool bareprof_off_accepts(size_t unused)
{
    (void)unused;
    return true;
}

/* ---- Regions. Give both calls the same string literal. They nest with each other and with timed
 * functions. TIMING and REGIONS time them, and TIMELINE records each pass. ---- */

#define bareprof_region_begin(name)                                                                \
    (BAREPROF_TIMELINE_CALL(begin, name), BAREPROF_TIMED(enter, name))
#define bareprof_region_end(name) (BAREPROF_TIMED(exit, name), BAREPROF_TIMELINE_CALL(end, name))

#if (defined(BAREPROF_TIMING) || defined(BAREPROF_REGIONS)) && !defined(BAREPROF_OFF)
#define BAREPROF_TIMED(hook, name) bareprof_timing_##hook("" name, BAREPROF_REGION_MARK)
#define BAREPROF_REGION_MARK ((const void *)2)
void bareprof_timing_enter(const void *address,
                           const void *mark) __asm__("__cyg_profile_func_enter");
void bareprof_timing_exit(const void *address, const void *mark) __asm__("__cyg_profile_func_exit");
#else
#define BAREPROF_TIMED(hook, name) ((void)sizeof("" name))
#endif

/* ---- The timeline. Names are string literals. Without TIMELINE these compile to nothing. ---- */

/* Notes that the code got here. */
#define bareprof_mark(name) BAREPROF_TIMELINE_CALL(mark, name)

#if defined(BAREPROF_TIMELINE) && !defined(BAREPROF_OFF)

/* Notes a number, such as the length of a queue. */
#define bareprof_value(name, value) bareprof_timeline_value("" name, value)

/* With no host, stops the recording, so that the ring keeps what led up to this call for a later
 * pull or dump. With a host, only marks the moment. */
#define bareprof_trigger() bareprof_timeline_trigger()

/* A pass of this region or task that takes longer is counted, and acts as a trigger. 0 takes the
 * budget away. It may be called before the start. False for a 17th name. */
#define bareprof_budget(name, microseconds) bareprof_timeline_budget("" name, microseconds)

#define BAREPROF_TIMELINE_CALL(call, name) bareprof_timeline_##call("" name)
__attribute__((no_instrument_function)) void bareprof_timeline_begin(const char *name);
__attribute__((no_instrument_function)) void bareprof_timeline_end(const char *name);
__attribute__((no_instrument_function)) void bareprof_timeline_mark(const char *name);
__attribute__((no_instrument_function)) void bareprof_timeline_value(const char *name,
                                                                     int32_t value);
__attribute__((no_instrument_function)) void bareprof_timeline_trigger(void);
__attribute__((no_instrument_function)) bool bareprof_timeline_budget(const char *name,
                                                                      uint32_t microseconds);

#else

#define bareprof_value(name, value) ((void)sizeof("" name), (void)sizeof(value))
#define bareprof_trigger() ((void)0)
#define bareprof_budget(name, microseconds)                                                        \
    bareprof_off_accepts(sizeof("" name) + sizeof(microseconds))
#define BAREPROF_TIMELINE_CALL(call, name) ((void)sizeof("" name))

#endif

/* ---- For a scheduler of your own: see bareprof_scheduler.h ---- */

#if defined(BAREPROF_OFF) || !(defined(BAREPROF_TASKS) || defined(BAREPROF_TIMING) ||              \
                               defined(BAREPROF_REGIONS) || defined(BAREPROF_TIMELINE))
#define bareprof_task_switch(task, name) ((void)sizeof(!(task)), (void)sizeof(!(name)))
#define bareprof_task_ready(task, name) bareprof_task_switch(task, name)
#define bareprof_task_create(task, name) bareprof_task_switch(task, name)
#define bareprof_task_wait(wait, object, name)                                                     \
    ((void)sizeof(wait), bareprof_task_switch(object, name))
#endif

#ifdef __cplusplus
}
#endif

#endif
