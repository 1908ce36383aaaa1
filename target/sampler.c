/* Time is cut into equal periods, and one event falls at a random point of each. So the mean rate
 * is exact, and no rhythm in the firmware can hide from it. */
#include "sampler.h"

#include "histogram.h"
#include "hooks.h"
#include "semihost/launch.h"
#include "timers/inline.h"
#ifdef BAREPROF_STACKS
#include "stacks/stacks.h"
#endif
#ifdef BAREPROF_TASKS
#include "tasks/tasks.h"
#endif

#ifndef BAREPROF_OFF

#define FASTEST_HZ 100000u
#define TIMED_SAMPLES_KEPT 4096u

/* A period shorter than this many readings of the timer would leave the firmware little time. */
#define SHORTEST_IN_READS 56u

/* How many times slower than the fastest sample another may be. */
#ifdef BAREPROF_STACKS
#define SLOWEST_SAMPLE 8
#else
#define SLOWEST_SAMPLE 2
#endif

uint64_t bareprof_samples[BAREPROF_SAMPLE_BYTES / 8];

/* Fields that are used together stand together, and load as a pair. Times are in ticks. */
static struct bareprof_sampler {
    struct bareprof_histogram histogram; /* with stacks, only the bank and the random word */
    uint32_t period;
    uint32_t rest;      /* from the deadline to the end of its period */
    uint32_t routine;   /* an event is routine if it is less late than this; 0: the next is not */
    uint32_t one_event; /* a tally with the tag of the rate */
    uint32_t near;      /* a step below this may be over before its sample is */
    uint32_t chores_at; /* a value of totals.events */
    uint32_t masked;    /* lateness from here up means that interrupts were masked; 0: stopped */
    uint32_t owed;      /* events that have passed, and wait for the next sample */
    uint32_t reading;   /* what one reading of the timer takes */
    uint32_t rates[BAREPROF_RATE_SLOTS]; /* in Hz, which outlasts a change of the timer's clock */
} bareprof_sampler;

BAREPROF_INLINE uint32_t bareprof_next_random(void)
{
    uint32_t *random = &bareprof_sampler.histogram.random;
    return *random = *random * BAREPROF_HASH_MULTIPLIER + BAREPROF_HASH_MULTIPLIER;
}

uint32_t bareprof_random(void)
{
    return bareprof_next_random();
}

/* The ticks from this event to that of the next period. */
BAREPROF_INLINE uint32_t bareprof_next_step(uint32_t random)
{
    uint32_t period = bareprof_sampler.period;
    uint32_t rest = bareprof_sampler.rest;
    BAREPROF_TOGETHER(period, rest);
    uint32_t offset = bareprof_scale(random, period);
    bareprof_sampler.rest = period - offset;
    return rest + offset;
}

/* Moves the deadline by `ticks`, then past every event that has gone by. Returns the time minus the
 * deadline as it was after the first move. */
BAREPROF_COLD static int32_t bareprof_catch_up(uint32_t ticks)
{
    int32_t first = bareprof_timer_advance(ticks);
    for (int32_t past = first; past >= 0;) {
        /* They keep the same point in their periods: a fresh draw could fall in the past again. */
        uint32_t periods = (uint32_t)past / bareprof_sampler.period + 1;
        bareprof_sampler.owed += periods;
        bareprof_sampler.routine = 0;
        past = bareprof_timer_advance(periods * bareprof_sampler.period);
    }
    return first;
}

/* `cost` is the time from an event to the end of its sample, and one reading of the timer. */
BAREPROF_INLINE void bareprof_note_cost(uint32_t cost)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    volatile struct bareprof_totals *totals = &bareprof_control.totals;
    uint32_t samples = totals->timed_samples + 1;
    uint32_t ticks = totals->timed_ticks + cost - sampler->reading;
    uint32_t halve = samples / TIMED_SAMPLES_KEPT;
    totals->timed_samples = samples >> halve;
    totals->timed_ticks = ticks >> halve;

    /* A whole sample and 2 us is more than it takes to get here, even with cold caches. */
    cost += (bareprof_control.timer.hz >> 19) + 2;
    if (cost < sampler->masked) {
        sampler->masked = cost;
        sampler->routine = cost;
    }
    sampler->near = sampler->masked * SLOWEST_SAMPLE;
}

BAREPROF_INLINE void bareprof_do_chores(void)
{
    uint32_t events = bareprof_control.totals.events;
    bareprof_histogram_weigh(&bareprof_sampler.histogram, events);
    bareprof_sampler.chores_at = events + bareprof_launch_attend();
    /* The next sample is timed, so that no one sample pays for both. */
    bareprof_sampler.near = UINT32_MAX;
    bareprof_sampler_obey();
}

/* Most samples of a crowded histogram end here, with no call. */
BAREPROF_INLINE bool bareprof_record_quickly(uint32_t key, uint32_t tally, uint32_t random)
{
#ifdef BAREPROF_STACKS
    (void)key;
    (void)tally;
    (void)random;
    return false;
#else
    return bareprof_add_to_line(key, tally, random, &bareprof_sampler.histogram);
#endif
}

BAREPROF_INLINE void bareprof_record(uint32_t key, uint32_t tally, const void *registers)
{
#ifdef BAREPROF_STACKS
    uint32_t count;
    uint32_t *words =
        bareprof_stack_take(BAREPROF_KEY(key, tally), tally & BAREPROF_TAG_MASK, registers, &count);
    words[BAREPROF_STACK_EVENTS] = tally >> BAREPROF_COUNT_SHIFT;
    bareprof_stack_keep();
#else
    struct bareprof_histogram *histogram = &bareprof_sampler.histogram;
    (void)registers;
#ifdef BAREPROF_SEMIHOSTING
    if (histogram->sets == 0) {
        bareprof_send_sample(key, tally);
        return;
    }
#endif
    bareprof_add_to_pc(key, tally, histogram);
#endif
}

/* Ends a sample that needs more than recording. `tally` is 0 if it has been recorded. `step` is 0
 * if it began late, and so cannot be timed. */
BAREPROF_COLD static void bareprof_finish(uint32_t key, uint32_t tally, uint32_t step,
                                          const void *registers)
{
    if (tally != 0) {
        bareprof_record(key, tally, registers);
    }
    if (step < bareprof_sampler.near) {
        /* The deadline may have passed by now. If not, this tells how long the sample took. */
        uint32_t cost = (uint32_t)bareprof_catch_up(0) + step;
        if (cost < step) {
            bareprof_note_cost(cost);
        }
    }
    if (bareprof_control.totals.events - bareprof_sampler.chores_at <= INT32_MAX) {
        bareprof_do_chores();
    }
}

/* For an event that is not routine: late, early, or not to be recorded. */
BAREPROF_COLD static void bareprof_settle(uint32_t key, uint32_t tally, uint32_t step,
                                          uint32_t late, const void *registers)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    if (sampler->masked == 0) {
        return;
    }
    if ((int32_t)late < 0) {
        /* An interrupt left pending by a deadline that was skipped: take the step back. */
        sampler->rest += step - sampler->period;
        bareprof_catch_up(0 - step);
        return;
    }
    sampler->routine = sampler->masked;
    bareprof_catch_up(0);
    uint32_t owed = sampler->owed;
    sampler->owed = 0;
    if (bareprof_control.paused) {
        sampler->routine = 0;
        bareprof_sampler_obey();
        return;
    }
    owed = owed < BAREPROF_MOST_EVENTS ? owed : BAREPROF_MOST_EVENTS - 1;
    bareprof_control.totals.events += owed + 1;
    bareprof_finish(late >= sampler->masked ? key | BAREPROF_PC_MASKED : key,
                    tally + owed * BAREPROF_ONE_EVENT, 0, registers);
}

BAREPROF_INLINE void bareprof_take_sample(uint32_t pc, uint32_t context, const void *registers)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    uint32_t random = bareprof_next_random();
    uint32_t step = bareprof_next_step(random);
    uint32_t late = (uint32_t)bareprof_timer_advance_inline(step) + step;
    BAREPROF_TOGETHER(step, late);
#ifdef BAREPROF_TASKS
    if (context == 0) {
        context = bareprof_task_context();
    }
#endif
    uint32_t routine = sampler->routine;
    uint32_t tally = sampler->one_event;
    BAREPROF_TOGETHER(routine, tally);
    tally |= context;
    uint32_t key = BAREPROF_KEY(pc, tally);
    if (BAREPROF_SELDOM(late >= routine)) {
        bareprof_settle(key, tally, step, late, registers);
        return;
    }
    uint32_t events = bareprof_control.totals.events + 1;
    bareprof_control.totals.events = events;
    bool recorded = bareprof_record_quickly(key, tally, random);
    uint32_t near = sampler->near;
    uint32_t chores_at = sampler->chores_at;
    BAREPROF_TOGETHER(near, chores_at);
    if (BAREPROF_SELDOM(step < near || events == chores_at)) {
        bareprof_finish(key, recorded ? 0 : tally, step, registers);
    } else if (!recorded) {
        bareprof_record(key, tally, registers);
    }
}

BAREPROF_NAMED void bareprof_sample(uint32_t pc, uint32_t context, const void *registers)
{
    uint32_t time = bareprof_timing_suspend();
    bareprof_take_sample(pc, context, registers);
    bareprof_timing_resume(time);
}

BAREPROF_COLD void bareprof_sampler_open_bank(void)
{
    uint32_t bank = bareprof_control.bank;
    bareprof_histogram_open(
        &bareprof_sampler.histogram,
        &bareprof_samples[bank / BAREPROF_BANK_HIGH * (BAREPROF_SAMPLE_BYTES / 16)],
        BAREPROF_SAMPLE_BYTES >> (bank != BAREPROF_BANK_WHOLE));
}

BAREPROF_COLD void bareprof_sampler_obey(void)
{
    volatile struct bareprof_control *control = &bareprof_control;
    uint32_t serial = control->request.serial;
    if (serial == control->acknowledged) {
        return;
    }
    if (control->request.restart) {
        bareprof_sampler_forget();
    }
    if (bareprof_sampler_choose_rate(control->request.rate_hz)) {
        bareprof_sampler_start();
    }
    control->bank = control->request.bank;
    bareprof_sampler_open_bank();
    uint32_t paused = control->request.paused;
    control->paused = paused;
    bareprof_hooks_enable(!paused);
    bareprof_sampler.routine = 0;
    control->totals.closed_events = control->totals.events;
    control->acknowledged = serial;
}

BAREPROF_COLD bool bareprof_sampler_choose_rate(uint32_t hz)
{
    for (uint32_t slot = 0; hz - 1 < FASTEST_HZ && slot < BAREPROF_RATE_SLOTS; slot++) {
        if (bareprof_sampler.rates[slot] == 0 || bareprof_sampler.rates[slot] == hz) {
            bareprof_sampler.rates[slot] = hz;
            bareprof_control.rate_slot = slot;
            return true;
        }
    }
    return false;
}

BAREPROF_COLD void bareprof_sampler_forget(void)
{
    uint32_t *current = &bareprof_sampler.rates[bareprof_control.rate_slot];
    uint32_t rate = *current;
    for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
        ((volatile uint32_t *)bareprof_sampler.rates)[slot] = 0;
    }
    *current = rate;
    bareprof_sampler.chores_at = 0;
    bareprof_control.totals.events = bareprof_control.totals.closed_events = 0;
}

BAREPROF_INLINE void bareprof_restart_timer(void)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    volatile struct bareprof_control *control = &bareprof_control;
    uint32_t current = control->rate_slot;
    if (sampler->rates[current] == 0) {
        sampler->rates[current] = BAREPROF_RATE;
    }
    struct bareprof_timer *timer = (struct bareprof_timer *)&control->timer;
    if (sampler->masked != 0) {
        bareprof_timer_stop();
    }
    bareprof_timer_start(timer);
    if (timer->hz == 0) {
        return;
    }
    if (control->periods[0] == 0) {
        int32_t before = bareprof_timer_advance(0);
        sampler->reading = (uint32_t)(bareprof_timer_advance(0) - before);
    }
    uint32_t shortest = sampler->reading * SHORTEST_IN_READS + 1;
    for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
        uint32_t rate = sampler->rates[slot];
        if (rate != 0) {
            uint32_t period = timer->hz / rate;
            period = period > shortest ? period : shortest;
            control->periods[slot] = period < timer->longest / 2 ? period : timer->longest / 2;
        }
    }
    sampler->one_event = BAREPROF_ONE_EVENT | current << BAREPROF_CONTEXT_BITS;
    sampler->period = control->periods[current];
    sampler->masked = sampler->period / 4 + 2;
    sampler->near = UINT32_MAX;
    sampler->chores_at = control->totals.events;
    sampler->rest = sampler->routine = 0;
    bareprof_catch_up(bareprof_next_step(bareprof_random()));
}

BAREPROF_COLD void bareprof_sampler_start(void)
{
    uint32_t time = bareprof_timing_suspend(); /* timing may count on this very timer */
    bareprof_restart_timer();
    bareprof_timing_resume(time);
}

BAREPROF_COLD void bareprof_sampler_stop(uint32_t pc)
{
    if (bareprof_sampler.masked != 0 && bareprof_timer_advance(0) >= 0) {
        bareprof_sample(pc, 0, NULL);
    }
    bareprof_sampler.masked = bareprof_sampler.routine = 0;
    bareprof_timer_stop();
}

#endif
