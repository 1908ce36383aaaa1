/* What the timer interrupt does with an event. Most are routine: on time, in running code, and
 * quick to record. Every other event, and one in BAREPROF_REQUEST_EVENTS, takes the careful way,
 * which lets other interrupts in while it works. docs/architecture.md gives the reasons. */
#include "sampler.h"

#include "arch/interrupts.h"
#include "arch/sampling.h"
#include "arcs.h"
#include "control.h"
#include "hooks.h"
#include "recorder.h"
#include "schedule.h"
#include "semihost/launch.h"
#include "timers/cpu_clock.h"
#ifdef BAREPROF_TASKS
#include "tasks/tasks.h"
#endif

#ifndef BAREPROF_OFF

/* A timer may interrupt once too often. One that keeps doing so has lost track, as a 64-bit timer
 * does when a debugger halts the core for 2^32 ticks. */
#define EARLY_EVENTS_A_RESTART 8u

enum bareprof_sampler_state {
    BAREPROF_SAMPLER_STOPPED,
    BAREPROF_SAMPLER_WAITING, /* for the next event */
    BAREPROF_SAMPLER_WORKING, /* on an event, and other handlers may stop or restart the timer */
};

static struct bareprof_sampler {
    uint32_t routine_events; /* how many more may take the routine way */
    volatile enum bareprof_sampler_state state;
    uint32_t slept;     /* events that the last sample has yet to be given */
    uint32_t chores_at; /* a value of totals.events */
    uint32_t early_events;
    bool rivals_known; /* since the last chores */
    bool flushing;
    uint32_t flusher; /* its context */
} bareprof_sampler;

/* Who was running: the handler that the port names, or else the task. */
BAREPROF_INLINE uint32_t bareprof_context_of(uint32_t handler)
{
#ifdef BAREPROF_TASKS
    if (handler == 0) {
        return bareprof_task_context();
    }
#endif
    return bareprof_handler_context(handler);
}

/* How long an event was held off, beyond the way into the handler. */
BAREPROF_INLINE uint32_t bareprof_waiting_time(uint32_t late)
{
    if ((int32_t)late < 0) {
        late += 2 * (bareprof_control.timer.longest + 1); /* a narrow timer has wrapped */
    }
    if (late < bareprof_schedule.entry) {
        bareprof_note_entry(late);
    }
    uint32_t waited = late - bareprof_schedule.entry;
    if (waited > bareprof_control.totals.longest_late) {
        bareprof_control.totals.longest_late = waited;
    }
    return waited;
}

/* This event and those that passed while it waited. `step` grows to reach the first that has not.
 * They keep the same point in their periods, since a fresh draw could fall in the past again. */
BAREPROF_INLINE uint32_t bareprof_count_events(uint32_t waited, uint32_t *step)
{
    uint32_t missed = waited < *step ? 0 : (waited - *step) / bareprof_schedule.period + 1;
    *step += missed * bareprof_schedule.period;
    return missed + 1;
}

BAREPROF_INLINE void bareprof_record_sleep(void)
{
    uint32_t slept = bareprof_sampler.slept;
    if (slept != 0) {
        bareprof_sampler.slept = 0;
        bareprof_record_again(slept);
    }
}

/* False if the events are not the firmware's, or nobody wants them. */
BAREPROF_UNTRACED static bool bareprof_charge(uint32_t pc, uint32_t context, uint32_t events,
                                              const void *registers)
{
    bareprof_record_sleep();
    if (bareprof_control.mode == BAREPROF_PAUSED) {
        bareprof_schedule.cost = 0;
        return false;
    }
    if (bareprof_sampler.flushing && context == bareprof_sampler.flusher) {
        bareprof_schedule.cost += events * bareprof_schedule.period;
        return false;
    }
    bareprof_record(pc, context | bareprof_schedule.rate_tag, events, registers);
    return true;
}

/* What needs doing now and then. Obeying the host restarts the timer. */
BAREPROF_INLINE void bareprof_do_chores(void)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    uint32_t events = bareprof_control.totals.events;
    bool unusual = bareprof_control.mode == BAREPROF_PAUSED || sampler->flushing;
    bool due =
        unusual || (int32_t)(events - sampler->chores_at) >= 0 || bareprof_launch_needs_ring();
    if (due) {
        bareprof_book_cost();
        sampler->rivals_known = false;
        sampler->chores_at = events + bareprof_launch_attend(!sampler->flushing);
    }
    sampler->routine_events = unusual ? 0 : sampler->chores_at - events - 1;
    if (due) {
        bareprof_obey(true);
        if (bareprof_cpu_clock_changed() && sampler->state == BAREPROF_SAMPLER_WORKING) {
            bareprof_sampler_start();
        }
    }
}

BAREPROF_UNTRACED __attribute__((noinline)) static void
bareprof_take_with_care(uint32_t pc, uint32_t handler, const void *registers, uint32_t late)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    if (sampler->state == BAREPROF_SAMPLER_STOPPED) {
        bareprof_timer_stop(); /* a jump to the reset vector leaves it running */
        return;
    }
    if ((int32_t)late < 0 && 0 - late <= bareprof_schedule.period * 5 / 2) {
        if (++sampler->early_events % EARLY_EVENTS_A_RESTART == 0) {
            bareprof_sampler_start();
        }
        bareprof_keep_clear();
        return;
    }

    uint32_t waited = bareprof_waiting_time(late);
    enum bareprof_delay delay = bareprof_explain_delay(waited, bareprof_schedule.entry);
    uint32_t step = bareprof_next_step(bareprof_next_random());
    uint32_t events = bareprof_count_events(waited, &step);

    sampler->state = BAREPROF_SAMPLER_WORKING;
    uint32_t priority = bareprof_step_aside();
    bareprof_timeline_sampler_enter(delay == BAREPROF_LATE ? waited : 0);
    uint32_t context = bareprof_context_of(handler);
    if (delay != BAREPROF_ON_TIME && !sampler->rivals_known) {
        sampler->rivals_known = true;
        bareprof_note_rivals(priority);
    }
    bareprof_hooks_attend();
    bool charged = bareprof_charge(
        delay == BAREPROF_ON_TIME ? pc : pc | BAREPROF_PC_MASKED,
        delay == BAREPROF_BEHIND_RIVAL ? BAREPROF_CONTEXT_RIVAL : context, events, registers);
    bareprof_step_back(priority);

    if (sampler->state == BAREPROF_SAMPLER_WORKING) {
        bareprof_do_chores();
    }
    bareprof_timeline_sampler_exit();
    if (sampler->state != BAREPROF_SAMPLER_WORKING) {
        return;
    }
    sampler->state = BAREPROF_SAMPLER_WAITING;
    if (waited > bareprof_control.timer.longest / 2) {
        bareprof_sampler_start(); /* no timer can be moved that far at once */
        return;
    }
    bareprof_move_deadline(step, late);
    if (charged && bareprof_follows_sleep(pc)) {
        bareprof_resume_sleep(pc, waited, bareprof_schedule.entry);
    }
}

/* A sample with a stack, or with work for the hooks, takes too long to be routine. */
BAREPROF_INLINE bool bareprof_take_routinely(uint32_t pc, uint32_t handler, uint32_t late)
{
#if defined(BAREPROF_STACKS) || defined(BAREPROF_HOOKED)
    (void)pc;
    (void)handler;
    (void)late;
    return false;
#else
    if (bareprof_sampler.routine_events == 0 ||
        late - bareprof_schedule.entry > bareprof_schedule.jitter || bareprof_follows_sleep(pc)) {
        return false;
    }
    bareprof_sampler.routine_events--;
    uint32_t random = bareprof_next_random();
    uint32_t step = bareprof_next_step(random);
    bareprof_record_one(pc, bareprof_context_of(handler) | bareprof_schedule.rate_tag, random);
    bareprof_move_deadline(step, late);
    return true;
#endif
}

BAREPROF_NAMED void bareprof_sample(uint32_t pc, uint32_t context, const void *registers)
{
    uint32_t late = (uint32_t)bareprof_timer_read_inline();
    uint32_t time = bareprof_timing_suspend();
    bareprof_arcs_watch();
    if (!bareprof_take_routinely(pc, context, late)) {
        bareprof_take_with_care(pc, context, registers, late);
    }
    bareprof_timing_resume(time);
}

BAREPROF_COLD void bareprof_sampler_start(void)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    uintptr_t masked = bareprof_mask();
    uint32_t time = 0;
    if (sampler->state != BAREPROF_SAMPLER_STOPPED) {
        time = bareprof_steady_save(); /* the hooks may count on this very timer */
        bareprof_timer_stop();
    }
    sampler->routine_events = 0;
    sampler->chores_at = bareprof_control.totals.events;
    sampler->state =
        bareprof_schedule_start() ? BAREPROF_SAMPLER_WAITING : BAREPROF_SAMPLER_STOPPED;
    bareprof_steady_restore(time);
    bareprof_unmask(masked);
}

BAREPROF_COLD void bareprof_sampler_stop(uint32_t pc)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    if (sampler->state == BAREPROF_SAMPLER_WAITING) {
        int32_t late = bareprof_timer_advance(0);
        bareprof_record_sleep();
        if (late >= 0) {
            uint32_t step = bareprof_next_step(bareprof_random());
            uint32_t events = bareprof_count_events((uint32_t)late, &step);
            bareprof_charge(pc | BAREPROF_PC_MASKED,
                            bareprof_context_of(bareprof_running_handler()), events, NULL);
        }
    }
    if (sampler->state != BAREPROF_SAMPLER_STOPPED) {
        bareprof_timer_stop();
    }
    sampler->state = BAREPROF_SAMPLER_STOPPED;
    sampler->routine_events = 0;
    bareprof_book_cost();
}

BAREPROF_COLD void bareprof_sampler_forget(void)
{
    volatile struct bareprof_control *control = &bareprof_control;
    control->ring.start = control->ring.head;
    control->totals.events = 0;
    control->totals.lost_events = 0;
    control->totals.longest_late = 0;
    control->totals.cost = 0;
    control->totals.cost_high = 0;
    bareprof_schedule.cost = 0;
    bareprof_sampler.slept = 0;
    bareprof_sampler.rivals_known = false;
    bareprof_forget_rates();
}

BAREPROF_COLD void bareprof_sampler_begin_flush(void)
{
    bareprof_sampler.flusher = bareprof_context_of(bareprof_running_handler());
    bareprof_sampler.flushing = true;
    bareprof_timeline_change_mode();
    bareprof_sampler.routine_events = 0;
    bareprof_book_cost();
}

BAREPROF_COLD void bareprof_sampler_end_flush(void)
{
    bareprof_sampler.flushing = false;
}

bool bareprof_sampler_flushing(void)
{
    return bareprof_sampler.flushing;
}

void bareprof_sampler_slept(uint32_t events)
{
    if (events != 0) {
        bareprof_sampler.slept += events;
        bareprof_sampler.routine_events = 0;
    }
}

#endif
