/* bareprof: the calls that firmware makes. Define BAREPROF_OFF and they compile to nothing. */
#ifndef BAREPROF_H
#define BAREPROF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sends `size` bytes of text somewhere, such as to a UART. It gets one whole line a call. */
typedef void bareprof_write_fn(void *context, const void *data, size_t size);

#ifndef BAREPROF_OFF

/* Starts or resumes profiling. Call it in privileged mode, once the clocks are set up. */
void bareprof_start(void);

/* Stops the timer and the counting. What was gathered stays. */
void bareprof_stop(void);

/* Forgets what was gathered. A running profile keeps running. */
void bareprof_reset(void);

/* Sets the mean sampling rate, from 1 to 100,000 Hz, as nearly as the timer can. One profile holds
 * samples of four different rates; for a fifth, this returns false and changes nothing. */
bool bareprof_set_rate(uint32_t hz);

/* Writes the profile as lines of text for `gmonpull --serial` or `--file`. Profiling stops for the
 * while. Nothing is cleared, so a later dump includes this one. */
void bareprof_dump(bareprof_write_fn *write, void *context);

/* Writes what is new since the last call, as the same kind of lines, while profiling goes on. Call
 * it again and again, from one task, for an endless live profile. */
void bareprof_flush(bareprof_write_fn *write, void *context);

/* For a fault handler: ends the profile, and notes the PC so that the host can name the function.
 */
void bareprof_fault(uintptr_t pc);

/* The names that gprof users know. The address range is ignored: all code is covered. _mcleanup
 * stops, and writes the profile over semihosting in builds that have it. */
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
#define moncontrol(mode) ((void)sizeof(mode))
#define monstartup(low_pc, high_pc) ((void)sizeof(low_pc), (void)sizeof(high_pc))
#define _mcleanup() ((void)0)

/* A function, because a bare `true` as a statement draws a warning. */
static inline __attribute__((always_inline)) bool bareprof_off_accepts(size_t unused)
{
    (void)unused;
    return true;
}

#endif

/* Times the lines between the two, in a build with TIMING or REGIONS. Give both the same string
 * literal. Regions nest with each other and with timed functions. */
#if (defined(BAREPROF_TIMING) || defined(BAREPROF_REGIONS)) && !defined(BAREPROF_OFF)
#define bareprof_region_begin(name) bareprof_timing_enter("" name, BAREPROF_REGION_MARK)
#define bareprof_region_end(name) bareprof_timing_exit("" name, BAREPROF_REGION_MARK)

#define BAREPROF_REGION_MARK ((const void *)2)
void bareprof_timing_enter(const void *address,
                           const void *mark) __asm__("__cyg_profile_func_enter");
void bareprof_timing_exit(const void *address, const void *mark) __asm__("__cyg_profile_func_exit");
#else
#define bareprof_region_begin(name) ((void)sizeof("" name))
#define bareprof_region_end(name) ((void)sizeof("" name))
#endif

#ifdef __cplusplus
}
#endif

#endif
