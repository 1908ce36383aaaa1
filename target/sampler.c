/* What the timer interrupt does with an event. Most are routine, as routine.h describes. Every
 * other event, and one in BAREPROF_REQUEST_EVENTS, takes the careful way. Whatever takes long lets
 * other interrupts in while it works. docs/architecture.md gives the reasons. */
#include "sampler.h"

#include "arch/interrupts.h"
#include "arch/sampling.h"
#include "arcs.h"
#include "control.h"
#include "cores.h"
#include "hooks.h"
#include "routine.h"
#include "semihost/launch.h"
#include "timers/cpu_clock.h"
#ifdef BAREPROF_TASKS
#include "tasks/tasks.h"
#endif

#ifndef BAREPROF_OFF

/* A timer may interrupt once too often. One that keeps doing so has lost track, as a 64-bit
 * timer does when a debugger halts the core for 2^32 ticks. */
#define EARLY_EVENTS_A_RESTART 8u

/* A wait of this many samples' cost is one to which a sample adds little. */
#define LONG_WAIT_IN_SAMPLES 8u

/* More than most samples take, in ways out of the handler. It serves until one has been timed. */
#define GUESSED_COST_IN_EXITS 64u

/* A sample with a stack, or with work for the hooks, is too long for other handlers to wait for. */
#if defined(BAREPROF_STACKS) || defined(BAREPROF_HOOKED)
#define SAMPLES_ARE_SHORT false
#else
#define SAMPLES_ARE_SHORT true
#endif

enum bareprof_sampler_state {
    BAREPROF_SAMPLER_STOPPED,
    BAREPROF_SAMPLER_WAITING, /* for the next event */
    BAREPROF_SAMPLER_WORKING, /* on an event, and other handlers may stop or restart the timer */
};

/* Handlers come and go, so a late event repeats the search after each round of chores. */
enum bareprof_rival_search {
    BAREPROF_RIVALS_UNSOUGHT,
    BAREPROF_RIVALS_WANTED,
    BAREPROF_RIVALS_KNOWN,
};

/* One event. Times are in ticks from its deadline. */
struct bareprof_event {
    uint32_t pc;
    uint32_t handler;
    const void *registers;
    uint32_t step;     /* to the next event, in the firmware's time */
    uint32_t deadline; /* where the timer's deadline now is */
    uint32_t late;     /* when the handler read the timer */
};

static struct bareprof_sampling {
    volatile enum bareprof_sampler_state state;
    uint32_t slept;         /* events that the last sample has yet to be given */
    uint32_t chores_at;     /* a value of totals.events */
    uint32_t working_since; /* a reading of the timer, for a handler that stops it meanwhile */
    uint32_t usual_cost;    /* of a careful sample that nothing preempts */
    uint32_t step_left;     /* from the start of such a sample to the next event */
    uint32_t early_events;
    uint32_t early_at; /* the value of totals.events at which those came */
    enum bareprof_rival_search rivals;
    bool flushing;
    uint32_t flusher; /* its context */
} BAREPROF_PER_CORE(bareprof_sampler);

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

/* The ticks from the handler's first reading of the timer to its return, and those before. */
BAREPROF_INLINE uint32_t bareprof_cost_so_far(const struct bareprof_event *event)
{
    uint32_t now = (uint32_t)bareprof_timer_read_inline() + event->deadline;
    return now - event->late + bareprof_schedule.entry;
}

/* How long an event was held off, beyond the way into the handler. */
BAREPROF_INLINE uint32_t bareprof_waiting_time(uint32_t late)
{
    if ((int32_t)late < 0) {
        late =
            0 - late <= BAREPROF_TIMER_HASTE ? 0 : late + 2 * (bareprof_control.timer.longest + 1);
    }
    if (late <= bareprof_schedule.prompt) {
        bareprof_note_entry(late);
    }
    if (late <= bareprof_schedule.entry) {
        return 0;
    }
    uint32_t waited = late - bareprof_schedule.entry;
    if (waited > bareprof_control.totals.longest_late) {
        bareprof_control.totals.longest_late = waited;
    }
    return waited;
}

/* An event that seems earlier than any deadline was set is late, on a timer that has wrapped. */
BAREPROF_INLINE bool bareprof_is_early(uint32_t late)
{
    return (int32_t)late < -(int32_t)BAREPROF_TIMER_HASTE &&
           0 - late <= bareprof_schedule.period * 5 / 2;
}

BAREPROF_COLD static void bareprof_ignore_early(const struct bareprof_event *event)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    uint32_t events = bareprof_control.totals.events;
    sampler->early_events = events == sampler->early_at ? sampler->early_events + 1 : 1;
    sampler->early_at = events;
    bareprof_schedule.rest += event->step - bareprof_schedule.period;
    bareprof_move_deadline(0 - event->deadline,
                           bareprof_cost_so_far(event) + bareprof_schedule.exit);
    if (sampler->early_events % EARLY_EVENTS_A_RESTART == 0) {
        bareprof_sampler_start();
    }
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
BAREPROF_INLINE bool bareprof_charge(uint32_t pc, uint32_t context, uint32_t events,
                                     const void *registers)
{
    bareprof_record_sleep();
    if (bareprof_is_paused()) {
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

/* No sample can fall in a handler that preempts the sampler. What the sample cost beyond the usual
 * is that handler's time, and the events in it are counted apart. To put them off instead would
 * bias the code that runs next. Returns that time. */
BAREPROF_INLINE uint32_t bareprof_book_preemption(uint32_t cost, bool preempted)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    if (!preempted) {
        sampler->usual_cost = cost;
        return 0;
    }
    uint32_t own = sampler->usual_cost != 0 ? sampler->usual_cost
                                            : GUESSED_COST_IN_EXITS * bareprof_schedule.exit;
    uint32_t excess = cost > own ? cost - own : 0;
    bareprof_control.totals.preempting_events += bareprof_pass_events(excess, &sampler->step_left);
    return excess;
}

/* What needs doing now and then. A new clock restarts the timer. */
BAREPROF_UNTRACED static void bareprof_do_chores(void)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    bareprof_book_cost();
    bareprof_recorder_attend();
    if (sampler->rivals == BAREPROF_RIVALS_KNOWN) {
        sampler->rivals = BAREPROF_RIVALS_UNSOUGHT;
    }
    bool busy = sampler->flushing || bareprof_is_held();
    uint32_t events_to_next = bareprof_launch_attend(!busy && !bareprof_has_news());
    bareprof_obey(); /* which may zero the totals */
    sampler->chores_at = bareprof_control.totals.events + events_to_next;
    if (bareprof_cpu_clock_changed() && sampler->state == BAREPROF_SAMPLER_WORKING) {
        bareprof_sampler_start();
    }
}

/* While the profile is paused or being flushed, every event is unusual. */
BAREPROF_INLINE bool bareprof_in_usual_mode(void)
{
    return !bareprof_is_paused() && !bareprof_sampler.flushing && !bareprof_has_news();
}

BAREPROF_INLINE bool bareprof_chores_are_due(void)
{
    return (int32_t)(bareprof_control.totals.events - bareprof_sampler.chores_at) >= 0 ||
           !bareprof_in_usual_mode() || bareprof_launch_needs_ring();
}

BAREPROF_INLINE void bareprof_begin_work(const struct bareprof_event *event, uint32_t waited)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    sampler->state = BAREPROF_SAMPLER_WORKING;
    sampler->working_since = event->late - event->deadline;
    sampler->step_left = event->step - waited;
}

/* Sets the next deadline. `others` is the part of the time so far that other handlers took. */
BAREPROF_INLINE void bareprof_finish(const struct bareprof_event *event, uint32_t waited,
                                     uint32_t others)
{
    bareprof_sampler.state = BAREPROF_SAMPLER_WAITING;
    uint32_t cost = bareprof_cost_so_far(event);
    bool deadline_passed = cost + event->late >= event->deadline;
    bareprof_move_deadline(waited + bareprof_sampler.step_left - event->deadline,
                           cost + bareprof_schedule.exit - others);
    if (deadline_passed) {
        bareprof_forget_timer_interrupt();
    }
}

void bareprof_sampler_seek_rivals(void)
{
    if (bareprof_sampler.rivals == BAREPROF_RIVALS_WANTED) {
        bareprof_sampler.rivals = BAREPROF_RIVALS_KNOWN;
        bareprof_note_rivals();
    }
}

/* A handler that has waited as the timer has is better run after a short sample than in it, since
 * only then can it be sampled. That is fair only where the sample adds little to its wait. */
BAREPROF_INLINE bool bareprof_goes_first(uint32_t waited)
{
    return SAMPLES_ARE_SHORT && BAREPROF_CAN_STEP_ASIDE &&
           waited > LONG_WAIT_IN_SAMPLES * bareprof_sampler.usual_cost &&
           bareprof_another_interrupt_waits();
}

/* Records the events, with other handlers let in. Returns whether they were charged to the
 * firmware, and gives the time that those handlers took. */
BAREPROF_INLINE bool bareprof_work(const struct bareprof_event *event, enum bareprof_delay delay,
                                   uint32_t waited, uint32_t events, uint32_t *others)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    bool late = delay != BAREPROF_ON_TIME;
    if (late && sampler->rivals == BAREPROF_RIVALS_UNSOUGHT) {
        sampler->rivals = BAREPROF_RIVALS_WANTED;
    }

    bool aside = !bareprof_goes_first(waited);
    uint32_t priority = aside ? bareprof_step_aside() : 0;
    bareprof_timeline_sampler_enter(delay == BAREPROF_LATE ? waited : 0);
    if (aside) {
        bareprof_sampler_seek_rivals();
    }
    bareprof_hooks_attend();
    uint32_t context = delay == BAREPROF_BEHIND_RIVAL ? BAREPROF_CONTEXT_RIVAL
                                                      : bareprof_context_of(event->handler);
    bool charged = bareprof_charge(late ? event->pc | BAREPROF_PC_MASKED : event->pc, context,
                                   events, event->registers);
    if (aside) {
        bool preempted = bareprof_step_back(priority);
        if (BAREPROF_CAN_STEP_ASIDE && charged && sampler->state == BAREPROF_SAMPLER_WORKING) {
            *others = bareprof_book_preemption(bareprof_cost_so_far(event), preempted);
        }
    }
    return charged;
}

/* Returns whether the event ended a sleep that should go on. */
BAREPROF_INLINE bool bareprof_take_with_care(struct bareprof_event *event)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    bareprof_sampler_check_timer();
    if (sampler->state == BAREPROF_SAMPLER_STOPPED) {
        bareprof_timer_stop(); /* a jump to the reset vector leaves it running */
        return false;
    }
    if (bareprof_is_early(event->late)) {
        bareprof_ignore_early(event);
        return false;
    }
    bareprof_end_run();
    uint32_t waited = bareprof_waiting_time(event->late);
    enum bareprof_delay delay = bareprof_explain_delay(event->pc, waited, bareprof_schedule.entry);
    uint32_t events = 1 + (waited < event->step ? 0 : bareprof_pass_events(waited, &event->step));

    bareprof_begin_work(event, waited);
    uint32_t others = 0;
    bool charged = bareprof_work(event, delay, waited, events, &others);
    if (sampler->state == BAREPROF_SAMPLER_WORKING && bareprof_chores_are_due()) {
        bareprof_do_chores();
    }
    bareprof_timeline_sampler_exit();
    if (sampler->state != BAREPROF_SAMPLER_WORKING) {
        return false;
    }
    if (waited > bareprof_control.timer.longest / 2) {
        bareprof_sampler_start(); /* not every timer can be moved that far at once */
        return false;
    }
    if (BAREPROF_HAS_RUNS && bareprof_in_usual_mode() && bareprof_schedule.sooner_events == 0) {
        bareprof_begin_run(sampler->chores_at - bareprof_control.totals.events - 1);
    }
    bareprof_finish(event, waited, others);
    return charged && others == 0 && bareprof_follows_sleep(event->pc) &&
           bareprof_ended_sleep(event->pc, waited, bareprof_schedule.entry);
}

BAREPROF_INLINE void bareprof_describe_event(struct bareprof_event *event, uint32_t pc,
                                             uint32_t handler, const void *registers, uint32_t late)
{
    event->pc = pc;
    event->handler = handler;
    event->registers = registers;
    event->step = bareprof_schedule.step;
    event->deadline = bareprof_first_move();
    event->late = late;
}

BAREPROF_UNTRACED __attribute__((noinline)) static void
bareprof_take_unusual(uint32_t pc, uint32_t handler, const void *registers, uint32_t late)
{
    struct bareprof_event event;
    bareprof_describe_event(&event, pc, handler, registers, late);
    uint32_t suspended = bareprof_timing_suspend();
    bool ended_sleep = bareprof_take_with_care(&event);
    bareprof_timing_resume(suspended);
    if (ended_sleep) {
        bareprof_resume_sleep(registers);
    }
}

/* A routine event with a stack. Its cost cannot be foreseen, and other handlers must not wait. */
BAREPROF_INLINE void bareprof_take_stack(uint32_t pc, uint32_t handler, const void *registers,
                                         uint32_t late)
{
    struct bareprof_event event;
    bareprof_describe_event(&event, pc, handler, registers, late);
    bareprof_run.left--;
    bareprof_begin_work(&event, 0);
    uint32_t priority = bareprof_step_aside();
    bareprof_record(pc, bareprof_context_of(handler) | bareprof_schedule.rate_tag, 1, registers);
    bool preempted = bareprof_step_back(priority);
    if (bareprof_sampler.state == BAREPROF_SAMPLER_WORKING) {
        bareprof_finish(&event, 0,
                        bareprof_book_preemption(bareprof_cost_so_far(&event), preempted));
    }
}

BAREPROF_NAMED void bareprof_sample(uint32_t pc, uint32_t context, const void *registers)
{
    uint32_t late = bareprof_take_event();
    bareprof_arcs_watch();
    if (!bareprof_is_routine(pc, late) || (!SAMPLES_ARE_SHORT && bareprof_launch_needs_ring())) {
        bareprof_take_unusual(pc, context, registers, late);
    } else if (SAMPLES_ARE_SHORT) {
        bareprof_record_one(&bareprof_run.place, pc, bareprof_context_of(context));
        if (--bareprof_run.left == 0) {
            bareprof_time_run();
        }
    } else {
        bareprof_take_stack(pc, context, registers, late);
    }
}

BAREPROF_COLD void bareprof_sampler_start(void)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    uintptr_t masked = bareprof_mask();
    uint32_t time = 0;
    if (sampler->state != BAREPROF_SAMPLER_STOPPED) {
        time = bareprof_steady_save(); /* the hooks may count on this very timer */
        bareprof_timer_stop();
    }
    bareprof_end_run();
    sampler->chores_at = bareprof_control.totals.events;
    sampler->state = BAREPROF_SAMPLER_WAITING;
    bareprof_schedule_start();
    bareprof_steady_restore(time);
    bareprof_sampler_check_timer();
    bareprof_unmask(masked);
}

void bareprof_sampler_check_timer(void)
{
    if (BAREPROF_SELDOM(!bareprof_has_timer())) {
        bareprof_sampler.state = BAREPROF_SAMPLER_STOPPED;
        bareprof_clocked_hooks_enable(false);
    }
}

BAREPROF_COLD void bareprof_sampler_retune(void)
{
    if (bareprof_sampler.state == BAREPROF_SAMPLER_WORKING && bareprof_has_timer()) {
        bareprof_sampler.step_left = bareprof_schedule_tune();
    }
}

BAREPROF_COLD void bareprof_sampler_stop(uint32_t pc)
{
    struct bareprof_sampling *sampler = &bareprof_sampler;
    if (sampler->state == BAREPROF_SAMPLER_WAITING) {
        int32_t late = bareprof_timer_advance(0);
        bareprof_end_run();
        bareprof_record_sleep();
        if (late > (int32_t)(2 * bareprof_schedule.entry)) { /* else it fell in this very call */
            uint32_t step = 0;
            uint32_t events = bareprof_pass_events((uint32_t)late, &step);
            bareprof_charge(pc | BAREPROF_PC_MASKED,
                            bareprof_context_of(bareprof_running_handler()), events, NULL);
        }
    }
    if (BAREPROF_CAN_STEP_ASIDE && sampler->state == BAREPROF_SAMPLER_WORKING) {
        uint32_t cost = (uint32_t)bareprof_timer_advance(0) - sampler->working_since;
        bareprof_schedule.cost += cost - bareprof_book_preemption(cost, true);
    }
    if (sampler->state != BAREPROF_SAMPLER_STOPPED) {
        bareprof_timer_stop();
    }
    sampler->state = BAREPROF_SAMPLER_STOPPED;
    bareprof_end_run();
    bareprof_book_cost();
}

BAREPROF_COLD void bareprof_sampler_forget(void)
{
    bareprof_control_block *control = &bareprof_control;
    bareprof_end_run();
    control->ring.start = control->ring.head;
    control->totals.events = 0;
    control->totals.lost_events = 0;
    control->totals.longest_late = 0;
    control->totals.preempting_events = 0;
    control->totals.cost = 0;
    control->totals.cost_high = 0;
    bareprof_schedule.cost = 0;
    bareprof_sampler.slept = 0;
    bareprof_sampler.rivals = BAREPROF_RIVALS_UNSOUGHT;
    bareprof_forget_rates();
}

BAREPROF_COLD void bareprof_sampler_begin_flush(void)
{
    bareprof_sampler.flusher = bareprof_context_of(bareprof_running_handler());
    bareprof_sampler.flushing = true;
    bareprof_timeline_change_mode();
    bareprof_end_run();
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
        bareprof_end_run();
    }
}

#endif
