/* The tick, and the jobs that it and the lines release. */
#include "kernel.h"

#define SHORTEST_ALARM ((int32_t)port_clock_khz / 100)

struct rt_job rt_jobs[RT_JOBS];
struct rt_counters rt_counters;

static uint32_t period, next_tick, alarm_time;
static uint32_t frame, slot;
static uint32_t busy_slots;

void rt_run_job(unsigned job)
{
    while (rt_jobs[job].done != rt_jobs[job].requested) {
        rt_jobs[job].sum += rt_plan.work[job](job + 1);
        rt_jobs[job].done++;
    }
}

static void set_alarm(uint32_t time)
{
    int32_t wait = (int32_t)(time - port_clock());
    alarm_time = time;
    port_alarm((uint32_t)(wait < SHORTEST_ALARM ? SHORTEST_ALARM : wait));
}

static void start_frame(void)
{
    for (unsigned job = 0; job < RT_JOBS; job++) {
        rt_counters.overruns += rt_jobs[job].done != rt_jobs[job].requested;
    }
    if (frame++ == rt_plan.frames) {
        rt_finish();
    }
}

static void count_tick(void)
{
    if (slot == 0) {
        start_frame();
    }
    for (unsigned job = RT_TICK_JOB; job < RT_JOBS && (busy_slots >> slot & 1); job++) {
        rt_jobs[job].requested += rt_plan.releases[job] >> slot & 1;
    }
    slot = slot + 1 < rt_plan.frame_ticks ? slot + 1 : 0;
    next_tick += period;
    rt_counters.ticks++;
}

void tick_handler(void)
{
    uint32_t now = port_clock();
    if ((int32_t)(now - alarm_time) > (int32_t)rt_counters.worst_latency) {
        rt_counters.worst_latency = now - alarm_time;
    }
    rt_counters.interrupts++;
    while ((int32_t)(now - next_tick) >= 0) {
        count_tick();
    }
    set_alarm(next_tick);
    rt_run_job(RT_TICK_JOB);
    if (rt_plan.threading == RT_PREEMPTIVE && rt_has_work()) {
        port_reschedule();
    }
}

#define LINE_HANDLER(number)                                                                       \
    void line##number##_handler(void)                                                              \
    {                                                                                              \
        rt_counters.interrupts++;                                                                  \
        rt_run_job(number);                                                                        \
    }

LINE_HANDLER(0)
LINE_HANDLER(1)
LINE_HANDLER(2)

void rt_skip_ticks(void)
{
    uint32_t time = next_tick;
    for (uint32_t at = slot; at != 0 && at < rt_plan.frame_ticks && !(busy_slots >> at & 1); at++) {
        time += period;
    }
    set_alarm(time);
}

void rt_resume_ticks(void)
{
    uint32_t now = port_clock();
    while ((int32_t)(now - next_tick) >= 0 && slot != 0 && !(busy_slots >> slot & 1)) {
        count_tick();
    }
    set_alarm(next_tick);
}

RT_APART void rt_begin(void)
{
    for (unsigned job = 0; job < RT_JOBS; job++) {
        busy_slots |= rt_plan.releases[job];
    }
    period = port_clock_khz / 100 * rt_plan.tick_microseconds / 10;
    next_tick = port_clock();
    set_alarm(next_tick);
}
