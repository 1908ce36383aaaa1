/* When the timer fires. The firmware's time is cut into equal periods, and one event falls at a
 * random point of each, so no rhythm in the firmware can hide. The time that sampling takes is
 * added to the deadline, so it is in no period, and no function is charged for it.
 *
 * Times are in the timer's ticks. All of this needs the timer interrupt held off. */
#ifndef BAREPROF_SCHEDULE_H
#define BAREPROF_SCHEDULE_H

#include "hooks/counter.h"
#include "timers/inline.h"

extern struct bareprof_schedule {
    uint32_t random;
    uint32_t period;
    uint32_t rest;   /* from the deadline to the end of its period */
    uint32_t unseen; /* what entering and leaving the handler take, which it cannot time */
    uint32_t cost;   /* of sampling, since it was last added to the totals */
    uint32_t entry;  /* the least lateness seen, which is the way into the handler */
    uint32_t jitter; /* an event that is this much later is still on time */
    uint32_t margin; /* a deadline this far off lets the handler return first */
    uint32_t rate_tag;
} bareprof_schedule;

BAREPROF_INLINE uint32_t bareprof_next_random(void)
{
    return bareprof_schedule.random =
               bareprof_schedule.random * BAREPROF_HASH_MULTIPLIER + BAREPROF_HASH_MULTIPLIER;
}

/* The firmware's time from this event to that of the next period. */
BAREPROF_INLINE uint32_t bareprof_next_step(uint32_t random)
{
    uint32_t offset = bareprof_scale(random, bareprof_schedule.period);
    uint32_t step = bareprof_schedule.rest + offset;
    bareprof_schedule.rest = bareprof_schedule.period - offset;
    return step;
}

/* Moves a deadline that is too near, or has passed, to at least `margin` from now. */
BAREPROF_UNTRACED void bareprof_keep_clear(void);

/* Moves the deadline by `step`, and by all the time since the timer read as `late`. */
BAREPROF_INLINE void bareprof_move_deadline(uint32_t step, uint32_t late)
{
    uint32_t cost = (uint32_t)bareprof_timer_read_inline() - late + bareprof_schedule.unseen;
    bareprof_schedule.cost += cost;
    if (BAREPROF_SELDOM(bareprof_advance_deadline(step + cost) >= 0)) {
        bareprof_keep_clear();
    }
}

/* Learns the way into the handler from an event that was served sooner than any before. */
BAREPROF_UNTRACED void bareprof_note_entry(uint32_t late);

/* Adds the cost so far to the control block's totals. */
BAREPROF_UNTRACED void bareprof_book_cost(void);

/* Starts the stopped timer at the chosen rate. False if it is in other use. */
BAREPROF_UNTRACED bool bareprof_schedule_start(void);

/* Chooses the rate for the next start. False if it is out of range, or there is no slot left. */
BAREPROF_UNTRACED bool bareprof_choose_rate(uint32_t hz);

/* Frees the slots of earlier rates, once their samples are gone. */
BAREPROF_UNTRACED void bareprof_forget_rates(void);

#endif
