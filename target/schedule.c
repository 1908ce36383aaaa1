#include "schedule.h"

#include "arch/sampling.h"

#ifndef BAREPROF_OFF

#define FASTEST_HZ 100000u

/* A period shorter than this many readings of the timer would leave the firmware little time. */
#define SHORTEST_IN_READINGS 56u

/* The way into the handler takes less than this many readings, and a microsecond. */
#define ENTRY_IN_READINGS 8u
#define MICROSECOND_SHIFT 20

struct bareprof_schedule bareprof_schedule;

static uint32_t bareprof_rates[BAREPROF_RATE_SLOTS]; /* in Hz, which outlasts a change of clock */
static uint32_t bareprof_reading;                    /* what one reading of the timer takes */

uint32_t bareprof_random(void)
{
    return bareprof_next_random();
}

BAREPROF_COLD void bareprof_keep_clear(void)
{
    uint32_t margin = bareprof_schedule.margin;
    int32_t past = bareprof_timer_advance(0);
    while (past > -(int32_t)margin) {
        uint32_t ticks = (uint32_t)past + margin + margin;
        bareprof_schedule.cost += ticks;
        past = bareprof_advance_deadline(ticks);
        margin = past < 0 ? 0 : margin + margin;
    }
}

BAREPROF_COLD void bareprof_note_entry(uint32_t late)
{
    bareprof_schedule.entry = late;
    bareprof_schedule.jitter = bareprof_jitter(late);
    bareprof_schedule.unseen = 2 * late;
    bareprof_schedule.margin = late + bareprof_reading + 1;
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
    bareprof_note_entry((bareprof_reading + 1) * ENTRY_IN_READINGS + (hz >> MICROSECOND_SHIFT));
    bareprof_schedule.unseen = 0;
}

BAREPROF_COLD bool bareprof_schedule_start(void)
{
    volatile struct bareprof_control *control = &bareprof_control;
    struct bareprof_timer timer;
    timer.longest = 0;
    bareprof_timer_start(&timer);
    if (timer.hz != 0 && timer.hz != control->timer.hz) {
        bareprof_measure_timer(timer.hz);
    }
    control->timer.hz = timer.hz;
    control->timer.longest = timer.longest;
    if (timer.hz == 0) {
        return false;
    }

    uint32_t current = control->rate_slot;
    if (bareprof_rates[current] == 0) {
        bareprof_rates[current] = BAREPROF_RATE;
    }
    uint32_t shortest = bareprof_reading * SHORTEST_IN_READINGS + 1;
    uint32_t longest = timer.longest / 4; /* a step is up to two periods, and a sleep one more */
    for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
        if (bareprof_rates[slot] != 0) {
            uint32_t period = timer.hz / bareprof_rates[slot];
            period = period > shortest ? period : shortest;
            control->periods[slot] = period < longest ? period : longest;
        }
    }
    bareprof_schedule.rate_tag = current << BAREPROF_CONTEXT_BITS;
    bareprof_schedule.period = control->periods[current];
    bareprof_schedule.rest = 0;

    /* The firmware's time begins now, not when the timer started. */
    uint32_t step = bareprof_next_step(bareprof_random());
    bareprof_advance_deadline(step + (uint32_t)bareprof_timer_advance(0));
    bareprof_keep_clear();
    return true;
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
