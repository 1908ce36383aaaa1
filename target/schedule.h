/* When the timer fires. The firmware's time is cut into equal periods, and one event falls at a
 * random point of each, so no rhythm in the firmware can hide. The time that sampling takes is
 * added to the deadline, so it is in no period, and no function is charged for it.
 *
 * Times are in the timer's ticks. All of this needs the timer interrupt held off. */
#ifndef BAREPROF_SCHEDULE_H
#define BAREPROF_SCHEDULE_H

#include "hooks/counter.h"
#include "timers/inline.h"

/* Some timers interrupt this many ticks before their deadline. */
#define BAREPROF_TIMER_HASTE 2u

extern struct bareprof_schedule_state {
    uint32_t random;
    uint32_t multiplier; /* a compiler for Cortex-M0 would spell a constant out in shifts */
    uint32_t period;
    uint32_t rest;         /* from the deadline to the end of its period */
    uint32_t routine_cost; /* what a routine sample is taken to cost, untimed */
    uint32_t entry;        /* the least lateness that is usual, which is the way into the handler */
    uint32_t prompt;       /* an event is on time if it is served by then */
    uint32_t rate_tag;
    uint32_t step;          /* from the event in hand to the next */
    uint32_t exit;          /* the way out of the handler, after its last reading of the timer */
    uint32_t cost;          /* of sampling, since it was last added to the totals */
    uint32_t first_entry;   /* the guess from which `entry` came down */
    uint32_t sooner_events; /* served sooner than `entry`, since the last that was on time */
    uint32_t sooner_entry;  /* the latest of them */
} BAREPROF_PER_CORE(bareprof_schedule);

BAREPROF_INLINE uint32_t bareprof_next_random(void)
{
    return bareprof_schedule.random *= bareprof_schedule.multiplier;
}

/* The firmware's time from this event to that of the next period. */
BAREPROF_INLINE uint32_t bareprof_next_step(uint32_t random)
{
    uint32_t offset = bareprof_scale(random, bareprof_schedule.period);
    uint32_t step = bareprof_schedule.rest + offset;
    bareprof_schedule.rest = bareprof_schedule.period - offset;
    return step;
}

/* How far bareprof_take_event has moved the deadline. */
BAREPROF_INLINE uint32_t bareprof_first_move(void)
{
    return bareprof_schedule.step + bareprof_schedule.routine_cost;
}

/* One access to the timer both sets the next deadline, as if this event were routine, and tells
 * how late it is. */
BAREPROF_INLINE uint32_t bareprof_take_event(void)
{
    bareprof_schedule.step = bareprof_next_step(bareprof_next_random());
    uint32_t move = bareprof_first_move();
    return (uint32_t)bareprof_advance_deadline(move) + move;
}

/* Counts the events from the one that is `*step` ahead up to `elapsed` ahead, and moves `*step` to
 * the first that is still to come. */
BAREPROF_UNTRACED uint32_t bareprof_pass_events(uint32_t elapsed, uint32_t *step);

/* Puts off a deadline that has passed, or is so near that the handler could not return first. */
BAREPROF_UNTRACED void bareprof_keep_clear(void);

/* Moves the deadline by `step` of the firmware's time, and by `cost` of the sampler's. */
BAREPROF_INLINE void bareprof_move_deadline(uint32_t step, uint32_t cost)
{
    bareprof_schedule.cost += cost;
    if (BAREPROF_SELDOM(bareprof_advance_deadline(step + cost) >
                        -(int32_t)bareprof_schedule.exit)) {
        bareprof_keep_clear();
    }
}

/* Learns the way into the handler from an event that was on time, or sooner. */
BAREPROF_UNTRACED void bareprof_note_entry(uint32_t late);

/* Adds the cost so far to the control block's totals. */
BAREPROF_UNTRACED void bareprof_book_cost(void);

/* Begins a period at the chosen rate, and returns the time to its event. */
BAREPROF_UNTRACED uint32_t bareprof_schedule_tune(void);

/* Starts the stopped timer at the chosen rate, unless it is in other use. */
BAREPROF_UNTRACED void bareprof_schedule_start(void);

/* Chooses the rate for the next tuning. False if it is out of range, or there is no slot left. */
BAREPROF_UNTRACED bool bareprof_choose_rate(uint32_t hz);

/* Frees the slots of earlier rates, once their samples are gone. */
BAREPROF_UNTRACED void bareprof_forget_rates(void);

#endif
