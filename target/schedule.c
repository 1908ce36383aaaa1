#include "schedule.h"

#include "arch/sampling.h"

#ifndef BAREPROF_OFF

#define FASTEST_HZ 100000u

/* A period shorter than this many readings of the timer would leave the firmware little time. */
#define SHORTEST_IN_READINGS 56u

/* The way into the handler takes less than this many readings, and a microsecond. */
#define ENTRY_IN_READINGS 10u
#define MICROSECOND_SHIFT 20

/* A move of the deadline and the return take about this many. */
#define EXIT_IN_READINGS 3u

#define SOONER_EVENTS_A_CHANGE 3u

/* From Steele and Vigna, "Computationally Easy, Spectrally Good Multipliers for Congruential
 * Pseudorandom Number Generators", 2022. */
#define RANDOM_MULTIPLIER 0x93d765ddu

struct bareprof_schedule_state BAREPROF_PER_CORE(bareprof_schedule);

static uint32_t BAREPROF_PER_CORE(
    bareprof_rates)[BAREPROF_RATE_SLOTS];            /* in Hz, which outlasts a change of clock */
static uint32_t BAREPROF_PER_CORE(bareprof_reading); /* what one reading of the timer takes */

uint32_t bareprof_random(void)
{
    return bareprof_next_random();
}

uint32_t bareprof_pass_events(uint32_t elapsed, uint32_t *step)
{
    uint32_t period = bareprof_schedule.period;
    uint32_t events = 0;
    if (elapsed >= *step && elapsed - *step >= 2 * period) {
        /* These have passed wherever in their periods they fall. The last ones need a draw. */
        events = (elapsed - *step) / period - 1;
        *step += events * period;
    }
    for (; *step <= elapsed; events++) {
        *step += bareprof_next_step(bareprof_next_random());
    }
    return events;
}

BAREPROF_COLD void bareprof_keep_clear(void)
{
    int32_t near = -(int32_t)bareprof_schedule.exit;
    int32_t past = bareprof_timer_advance(0);
    for (uint32_t room = 2 * bareprof_schedule.exit; past > near && bareprof_has_timer();
         room *= 2) {
        uint32_t ticks = (uint32_t)past + room;
        bareprof_schedule.cost += ticks;
        bareprof_advance_deadline(ticks);
        bareprof_forget_timer_interrupt();
        past = bareprof_timer_advance(0);
    }
}

BAREPROF_COLD static void bareprof_set_entry(uint32_t ticks)
{
    bareprof_schedule.entry = ticks;
    bareprof_schedule.prompt = ticks + bareprof_jitter(ticks);
    bareprof_schedule.sooner_events = 0;
}

/* Now and then an event finds the core already on its way into a handler. To believe that one would
 * make all later events look late. */
void bareprof_note_entry(uint32_t late)
{
    struct bareprof_schedule_state *schedule = &bareprof_schedule;
    if (late >= schedule->entry) {
        schedule->sooner_events = 0;
        return;
    }
    if (schedule->sooner_events++ == 0 || late > schedule->sooner_entry) {
        schedule->sooner_entry = late;
    }
    if (schedule->sooner_events == SOONER_EVENTS_A_CHANGE) {
        bareprof_set_entry(schedule->sooner_entry);
    }
}

void bareprof_book_cost(void)
{
    volatile struct bareprof_totals *totals = &bareprof_control.totals;
    uint32_t sum = totals->cost + bareprof_schedule.cost;
    totals->cost_high += sum < bareprof_schedule.cost;
    totals->cost = sum;
    bareprof_schedule.cost = 0;
}

/* For a new clock. The first events tell what the way into the handler really takes. */
BAREPROF_INLINE void bareprof_measure_timer(uint32_t hz)
{
    int32_t before = bareprof_timer_advance(0);
    bareprof_reading = (uint32_t)(bareprof_timer_advance(0) - before);
    bareprof_set_entry((bareprof_reading + 1) * ENTRY_IN_READINGS + (hz >> MICROSECOND_SHIFT));
    bareprof_schedule.first_entry = bareprof_schedule.entry;
    bareprof_schedule.exit = EXIT_IN_READINGS * bareprof_reading + 1;
    bareprof_schedule.routine_cost = 0;
    bareprof_schedule.random = bareprof_schedule.multiplier = RANDOM_MULTIPLIER;
}

/* A step is up to two periods, and a sleep one more, all within the timer's range. */
BAREPROF_COLD static uint32_t bareprof_set_period(uint32_t slot)
{
    bareprof_control_block *control = &bareprof_control;
    uint32_t shortest = bareprof_reading * SHORTEST_IN_READINGS + 1;
    uint32_t longest = control->timer.longest / 4;
    uint32_t period = control->timer.hz / bareprof_rates[slot];
    period = period > shortest ? period : shortest;
    period = period < longest ? period : longest;
    control->periods[slot] = period;
    return period;
}

BAREPROF_COLD uint32_t bareprof_schedule_tune(void)
{
    uint32_t slot = bareprof_control.rate_slot;
    if (bareprof_rates[slot] == 0) {
        bareprof_rates[slot] = BAREPROF_RATE;
    }
    bareprof_schedule.rate_tag = slot << BAREPROF_CONTEXT_BITS;
    bareprof_schedule.period = bareprof_set_period(slot);
    bareprof_schedule.rest = 0;
    return bareprof_next_step(bareprof_next_random());
}

BAREPROF_COLD void bareprof_schedule_start(void)
{
    bareprof_control_block *control = &bareprof_control;
    struct bareprof_timer timer;
    bareprof_timer_start(&timer);
    if (timer.hz == 0) {
        control->timer.longest = 0; /* the clock stays, for the samples so far */
        return;
    }
    control->timer.longest = timer.longest;
    if (timer.hz != control->timer.hz) {
        control->timer.hz = timer.hz;
        bareprof_measure_timer(timer.hz);
        for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
            if (bareprof_rates[slot] != 0) {
                bareprof_set_period(slot);
            }
        }
    }

    /* The firmware's time begins now, not when the timer started. */
    uint32_t step = bareprof_schedule_tune();
    bareprof_advance_deadline(step + (uint32_t)bareprof_timer_advance(0));
    bareprof_keep_clear();
}

BAREPROF_COLD bool bareprof_choose_rate(uint32_t hz)
{
    for (uint32_t slot = 0; hz >= 1 && hz <= FASTEST_HZ && slot < BAREPROF_RATE_SLOTS; slot++) {
        if (bareprof_rates[slot] == 0 || bareprof_rates[slot] == hz) {
            bareprof_rates[slot] = hz;
            bareprof_control.rate_slot = slot;
            return true;
        }
    }
    return false;
}

BAREPROF_COLD void bareprof_forget_rates(void)
{
    for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
        if (slot != bareprof_control.rate_slot) {
            bareprof_rates[slot] = 0;
        }
    }
}

#endif
