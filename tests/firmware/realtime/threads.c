/* The three ways to run the threads' jobs: a superloop, preemptive tasks and fibres. */
#include "kernel.h"

#define IDLE (&tasks[RT_THREADS])
#define FIRST_CONTEXT_WORDS 17

struct rt_task *volatile rt_running;
__attribute__((section(".stacks"), aligned(16))) uint32_t rt_stacks[RT_THREADS + 1][RT_STACK_WORDS];

static struct rt_task tasks[RT_THREADS + 1] = {
    {.name = "thread0", .job = RT_FIRST_THREAD_JOB},
    {.name = "thread1", .job = RT_FIRST_THREAD_JOB + 1},
    {.name = "thread2", .job = RT_FIRST_THREAD_JOB + 2},
    {.name = "idle"},
};

/* The first task with work, going round from `first`. */
static struct rt_task *choose(unsigned first)
{
    for (unsigned at = first; at < first + RT_THREADS; at++) {
        struct rt_task *task = &tasks[at < RT_THREADS ? at : at - RT_THREADS];
        if (rt_jobs[task->job].done != rt_jobs[task->job].requested) {
            return task;
        }
    }
    return IDLE;
}

bool rt_has_work(void)
{
    return choose(0) != IDLE;
}

/* A timeline needs to be told of switches. The other modes must do without. */
static inline RT_INLINE void announce(const struct rt_task *task)
{
#ifdef BAREPROF_TIMELINE
    bareprof_task_switch(task, task->name);
#else
    (void)task;
#endif
}

void *rt_switch(void *sp)
{
    if (rt_running != NULL) {
        rt_running->sp = sp;
    }
    rt_running = choose(0);
    announce(rt_running);
    return rt_running->sp;
}

static void swap_to(struct rt_task *next)
{
    static void *abandoned;
    struct rt_task *previous = rt_running;
    if (next != previous) {
        rt_running = next;
        announce(next);
        port_swap(previous != NULL ? &previous->sp : &abandoned, next->sp);
    }
}

void rt_preempt(void)
{
    swap_to(choose(0));
}

void rt_yield(void)
{
    swap_to(choose(rt_running == IDLE ? 0 : (unsigned)(rt_running - tasks) + 1));
}

static void thread_main(void)
{
    port_enable();
    for (unsigned job = rt_running->job;;) {
        rt_run_job(job);
        if (rt_plan.threading == RT_FIBRES) {
            rt_yield();
        } else {
            port_reschedule();
        }
    }
}

static void idle_main(void)
{
    port_enable();
    for (;;) {
        if (rt_plan.threading == RT_FIBRES) {
            rt_yield();
        }
        rt_plan.sleep();
    }
}

RT_APART static void superloop(void)
{
    for (;;) {
        for (struct rt_task *task; (task = choose(0)) != IDLE;) {
            rt_run_job(task->job);
        }
        rt_plan.sleep();
    }
}

void rt_start_threads(void)
{
    for (unsigned at = 0; at <= RT_THREADS && rt_plan.threading != RT_SUPERLOOP; at++) {
        uint32_t *top = rt_stacks[at] + RT_STACK_WORDS;
        for (volatile uint32_t *word = top - FIRST_CONTEXT_WORDS; word < top; word++) {
            *word = 0; /* or a register would start out with the paint, and be pushed unseen */
        }
        void (*entry)(void) = at < RT_THREADS ? thread_main : idle_main;
        tasks[at].sp =
            (rt_plan.threading == RT_FIBRES ? port_new_fibre : port_new_task)(top, entry);
    }
    rt_begin();
    if (rt_plan.threading == RT_SUPERLOOP) {
        superloop();
    } else if (rt_plan.threading == RT_FIBRES) {
        swap_to(IDLE);
    } else {
        port_reschedule();
    }
}
