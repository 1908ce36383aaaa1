/* A small real-time kernel, and what a generated program gives it. Time is cut into frames of a few
 * ticks, and every frame does the same work. tests/support/realtime writes the programs. */
#ifndef RT_KERNEL_H
#define RT_KERNEL_H

#include <bareprof.h>

#include "port.h"

#define RT_THREADS 3
#define RT_APART __attribute__((noinline))
#define RT_IN_RAM __attribute__((section(".ramfunc")))

/* Work that runs once for each request. Only one context makes the requests, so none is lost. */
struct rt_job {
    volatile uint32_t requested;
    volatile uint32_t done;
    uint32_t sum; /* of the results */
};

enum {
    RT_TICK_JOB = RT_LINES,
    RT_FIRST_THREAD_JOB,
    RT_JOBS = RT_FIRST_THREAD_JOB + RT_THREADS
};

enum rt_threading {
    RT_SUPERLOOP,
    RT_PREEMPTIVE,
    RT_FIBRES
};

struct rt_task {
    void *sp;
    const char *name;
    uint32_t job;
};

struct rt_plan {
    uint32_t tick_microseconds;
    uint32_t frame_ticks; /* at most 32 */
    uint32_t frames;
    uint32_t rate_hz; /* 0 keeps the built-in rate */
    enum rt_threading threading;
    void (*sleep)(void);
    uint8_t levels[RT_LINES + 1]; /* of each line, then of the tick */
    uint32_t (*work[RT_JOBS])(uint32_t value);
    uint32_t releases[RT_JOBS]; /* bit n: the tick requests the job in slot n of each frame */
};

extern const struct rt_plan rt_plan;
extern struct rt_job rt_jobs[RT_JOBS];
extern struct rt_task *volatile rt_running; /* NULL in a superloop */

/* ---- For a generated program ---- */

/* Requests a line's job, and makes its interrupt pending. */
static inline RT_INLINE void rt_request(unsigned line)
{
    rt_jobs[line].requested++;
    port_pend(line);
}

/* Lets the next fibre that has work run. */
void rt_yield(void);

/* The ways to wait for an interrupt. */
void rt_sleep_plain(void);
void rt_sleep_masked(void);
void rt_sleep_hooks(void);
void rt_sleep_tickless(void);
void rt_sleep_on_exit(void);
void rt_sleep_wfe(void);

/* ---- Within the kernel ---- */

struct rt_counters {
    volatile uint32_t interrupts;
    uint32_t ticks;
    uint32_t overruns;       /* frames that ended with work left */
    uint32_t empty_wake_ups; /* sleeps that no interrupt of the firmware's ended */
    uint32_t worst_latency;  /* of the tick, in counts of the clock */
};

extern struct rt_counters rt_counters;
extern uint32_t rt_stacks[RT_THREADS + 1][RT_STACK_WORDS];

void rt_run_job(unsigned job);
bool rt_has_work(void);
void rt_start_threads(void);

/* Starts the tick. The ground truth counts from here. */
void rt_begin(void);

/* With interrupts masked: puts the alarm off until the next slot that releases work, or brings it
 * back to the next tick. */
void rt_skip_ticks(void);
void rt_resume_ticks(void);

/* Prints the counters, hands the profile over and ends the run. */
__attribute__((noreturn)) void rt_finish(void);

#endif
