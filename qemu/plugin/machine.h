/* The state of the machine that is being followed. Under -icount one thread runs every core in
 * turn, so there is one clock, and nothing needs a lock. */
#ifndef PLUGIN_MACHINE_H
#define PLUGIN_MACHINE_H

#include "tree.h"

enum frame_kind {
    FRAME_ROOT,
    FRAME_HANDLER,
    FRAME_CALL,
    FRAME_TAIL_CALL, /* it ends with the frame below it */
};

#define NO_RETURN_ADDRESS UINT64_MAX

struct frame {
    uint64_t return_address; /* of the call that it ends with, if any */
    struct visit *from;      /* the call, or the code that a handler broke into */
    struct link *link;
    struct cost start; /* on the task's own clock */
    uint64_t began;    /* in its core's ticks */
    bool traced;       /* the timeline has its beginning */
    enum frame_kind kind;
    uint32_t restored; /* for a handler, the task's as it was before */
};

/* A stack: the main thread of a core, a task or a fibre, with the handlers that broke into it. */
struct task {
    VECTOR(struct frame) frames;
    struct cost absent; /* what the machine's clock has counted that was not this task's */
    unsigned cpu;       /* that it last ran on */
    uint32_t handlers;  /* among its frames */
    uint32_t restored;  /* which context its code has loaded; see tasks.c */
    uint64_t turn;      /* a serial number, new each time that it gets the core */

    /* While it does not run. */
    struct visit *at;
    struct cost stopped; /* its own clock */
    bool preempted;      /* it lost the core as a handler returned, and not by a call */
};

struct core {
    struct task *task;
    uint64_t reset_address;
    bool booting;          /* it has not reached the ELF's code since its reset */
    uint64_t last_exit;    /* the branch that last left that code, */
    uint64_t landed;       /* and where it led */
    struct visit *sleeper; /* the wfi that it sleeps in, or NULL */
    uint32_t holder;       /* the context of the handler that sleeps for it, or NO_INDEX */
    uint64_t sleep_began;
    uint64_t sleep_counted; /* up to here */
    uint64_t left_at;       /* when its turn ended */
    uint64_t waited;        /* awake, for its turn, since it last slept */
};

struct machine {
    struct visit *at;   /* the block that is running, or has just run */
    uint64_t *executed; /* how far it has got; 0 once that has been counted */
    struct cost clock;
    uint64_t alarm;      /* clock.instructions at which to look at the time again */
    uint64_t turn_began; /* clock.instructions as this core's turn began */
    uint64_t slept;      /* ticks in which no core ran */
    struct task *task;
    struct core *core;
    unsigned cpu;

    /* Since a handler last began or ended: the deepest block, and what would be deeper; or 0. */
    uint32_t deeper_bytes;
    const struct visit *deepest;
};

extern struct machine machine;

/* Where a task is before its first instruction. */
extern struct visit nowhere;

/* A tick is the time of an instruction. */
static inline uint64_t machine_ticks(void)
{
    return machine.clock.instructions + machine.slept;
}

/* The running core's time, which stands still while it waits for its turn and catches up in sleep.
 */
static inline uint64_t core_ticks(void)
{
    return machine_ticks() - machine.core->waited;
}

static inline struct frame *task_top(const struct task *task)
{
    return &task->frames.items[task->frames.count - 1];
}

static inline struct cost cost_minus(struct cost whole, struct cost part)
{
    return (struct cost){whole.instructions - part.instructions, whole.cycles - part.cycles};
}

static inline struct cost task_clock(void)
{
    return cost_minus(machine.clock, machine.task->absent);
}

/* What a handler or another task ran since the task's clock read `time` is left out of it. */
static inline void task_set_clock(struct cost time)
{
    machine.task->absent = cost_minus(machine.clock, time);
}

#endif
