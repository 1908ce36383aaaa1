/* Time is cut into equal periods, and one event falls at a random point of each. So the mean rate
 * is exact, and no rhythm in the firmware can hide from it. */
#include "sampler.h"

#include "histogram.h"
#include "hooks.h"
#include "semihost/launch.h"
#ifdef BAREPROF_STACKS
#include "stacks/stacks.h"
#endif
#ifdef BAREPROF_TASKS
#include "tasks/tasks.h"
#endif

#ifndef BAREPROF_OFF

#define FASTEST_HZ 100000u
#define SHORTEST_PERIOD 4u
#define TIMED_SAMPLES_KEPT 4096u

uint64_t bareprof_samples[BAREPROF_SAMPLE_BYTES / 8];

/* In the order of use, so that neighbours load together. Times are in ticks. */
static struct bareprof_sampler {
    uint32_t random;
    uint32_t rest; /* from the deadline to the end of its period */
    uint32_t period;
    uint32_t promptest; /* the least lateness seen, which is the cost of getting here */
    uint32_t slack;     /* lateness beyond this much more means that interrupts were masked */
    uint32_t countdown; /* events until bareprof_attend has work */
    uint32_t rate_tag;
    struct bareprof_histogram histogram;
    uint32_t rates[BAREPROF_RATE_SLOTS]; /* in Hz: they outlast a change of the timer's clock */
    bool ticking;
} bareprof_sampler;

BAREPROF_INLINE uint32_t bareprof_next_random(void)
{
    return bareprof_sampler.random = bareprof_sampler.random * BAREPROF_RANDOM_MULTIPLIER;
}

uint32_t bareprof_random(void)
{
    return bareprof_next_random();
}

/* The ticks from this event to that of the next period. */
BAREPROF_INLINE uint32_t bareprof_next_step(void)
{
    uint32_t offset = bareprof_scale(bareprof_next_random(), bareprof_sampler.period);
    uint32_t step = bareprof_sampler.rest + offset;
    bareprof_sampler.rest = bareprof_sampler.period - offset;
    return step;
}

BAREPROF_INLINE void bareprof_record(uint32_t pc, uint32_t context, const void *registers,
                                     uint32_t events)
{
    struct bareprof_histogram *histogram = &bareprof_sampler.histogram;
#ifdef BAREPROF_TASKS
    if (context == 0) {
        context = bareprof_task_context();
    }
#endif
    uint32_t tag = context | bareprof_sampler.rate_tag;
    bareprof_control.totals.events += events;
#ifdef BAREPROF_STACKS
    bareprof_stacks_add(histogram->entries, histogram->sets * BAREPROF_SET_BYTES, pc, tag, events,
                        registers);
#else
    (void)registers;
    bareprof_histogram_add(histogram, pc, tag, events, bareprof_sampler.random);
#endif
}

BAREPROF_COLD void bareprof_zero(volatile void *start, uint32_t bytes)
{
    for (volatile uint32_t *word = start; bytes != 0; bytes -= 4) {
        *word++ = 0;
    }
}

BAREPROF_COLD static void bareprof_open_bank(void)
{
    uint32_t bank = bareprof_control.bank;
    bareprof_sampler.histogram = (struct bareprof_histogram){
        .entries =
            (void *)&bareprof_samples[bank == BAREPROF_BANK_HIGH ? BAREPROF_SAMPLE_BYTES / 16 : 0],
        .sets = BAREPROF_SAMPLE_BYTES / BAREPROF_SET_BYTES >> (bank != BAREPROF_BANK_WHOLE),
    };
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
    if (control->request.rate_hz != 0 && bareprof_sampler_choose_rate(control->request.rate_hz)) {
        bareprof_timer_stop();
        bareprof_sampler_start();
    }
    control->bank = control->request.bank;
    bareprof_open_bank();
    control->paused = control->request.paused;
    bareprof_hooks_enable(!control->paused);
    control->totals.closed_events = control->totals.events;
    bareprof_sampler.countdown = 1;
    control->acknowledged = serial;
}

BAREPROF_INLINE void bareprof_note_cost(uint32_t ticks)
{
    volatile struct bareprof_totals *totals = &bareprof_control.totals;
    uint32_t samples = totals->timed_samples + 1;
    uint32_t halve = samples / TIMED_SAMPLES_KEPT;
    totals->timed_samples = samples >> halve;
    totals->timed_ticks = (totals->timed_ticks + ticks) >> halve;
}

/* Whatever is not routine: a late, early or missed event, and now and then the host's requests.
 * `late` is how long ago this event was due, and `past` the same for the next one. */
BAREPROF_COLD static void bareprof_attend(uint32_t pc, uint32_t context, const void *registers,
                                          int32_t late, int32_t past)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    if (!sampler->ticking) {
        return;
    }
    uint32_t events = 1;
    if (late < 0) {
        /* An interrupt left pending by a deadline that was skipped: take the step back. */
        uint32_t step = (uint32_t)(late - past);
        sampler->rest += step - sampler->period;
        past = bareprof_timer_advance(0 - step);
        events = 0;
    } else if ((uint32_t)late < sampler->promptest) {
        /* Twice as late, and 2 us more, allows for cold caches and slow instructions. */
        sampler->promptest = (uint32_t)late;
        sampler->slack = (uint32_t)late + (bareprof_control.timer.hz >> 19) + 2;
    } else if ((uint32_t)late - sampler->promptest > sampler->slack) {
        pc |= BAREPROF_PC_MASKED;
    }

    do {
        while (past >= 0) {
            uint32_t whole_periods = (uint32_t)past / sampler->period;
            events += whole_periods + 1;
            past = bareprof_timer_advance(whole_periods * sampler->period + bareprof_next_step());
        }
        if (events == 0 || bareprof_control.paused) {
            break;
        }
        bareprof_record(pc, context, registers, events);
        int32_t before = past;
        past = bareprof_timer_advance(0);
        if (events == 1 && (pc & BAREPROF_PC_MASKED) == 0) {
            bareprof_note_cost((uint32_t)(late + past - before));
        }
        events = 0;
    } while (past >= 0);

    bareprof_sampler_obey();
    sampler->countdown = bareprof_control.paused ? 1 : bareprof_launch_attend();
}

BAREPROF_NAMED void bareprof_sample(uint32_t pc, uint32_t context, const void *registers)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
#ifndef BAREPROF_STACKS
    registers = NULL;
#endif
    uint32_t step = bareprof_next_step();
    int32_t past = bareprof_timer_advance(step);
    uint32_t late = (uint32_t)past + step;
    if (past >= 0 || late - sampler->promptest > sampler->slack || --sampler->countdown == 0) {
        bareprof_attend(pc, context, registers, (int32_t)late, past);
        return;
    }
    bareprof_record(pc, context, registers, 1);
}

BAREPROF_COLD bool bareprof_sampler_choose_rate(uint32_t hz)
{
    for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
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
    bareprof_zero(&bareprof_control.totals, sizeof bareprof_control.totals);
    for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
        if (slot != bareprof_control.rate_slot) {
            bareprof_sampler.rates[slot] = 0;
        }
    }
    bareprof_open_bank();
}

BAREPROF_COLD void bareprof_sampler_start(void)
{
    struct bareprof_sampler *sampler = &bareprof_sampler;
    volatile struct bareprof_control *control = &bareprof_control;
    if (sampler->random == 0) {
        sampler->random = BAREPROF_GOLDEN_RATIO;
        bareprof_open_bank();
    }
    if (sampler->rates[control->rate_slot] == 0) {
        sampler->rates[control->rate_slot] = BAREPROF_RATE;
    }
    struct bareprof_timer *timer = (struct bareprof_timer *)&control->timer;
    bareprof_timer_start(timer);
    if (timer->hz == 0) {
        return;
    }
    for (uint32_t slot = 0; slot < BAREPROF_RATE_SLOTS; slot++) {
        uint32_t rate = sampler->rates[slot];
        if (rate != 0) {
            uint32_t period = timer->hz / (rate < FASTEST_HZ ? rate : FASTEST_HZ);
            period = period > SHORTEST_PERIOD ? period : SHORTEST_PERIOD;
            control->periods[slot] = period < timer->longest / 2 ? period : timer->longest / 2;
        }
    }
    sampler->period = control->periods[control->rate_slot];
    sampler->rate_tag = control->rate_slot << BAREPROF_CONTEXT_BITS;
    sampler->promptest = sampler->period / 8;
    sampler->slack = 0;
    sampler->countdown = 1;
    sampler->rest = 0;
    sampler->ticking = true;
    while (bareprof_timer_advance(bareprof_next_step()) >= 0) {
    }
}

BAREPROF_COLD void bareprof_sampler_stop(uint32_t pc)
{
    if (bareprof_sampler.ticking && bareprof_timer_advance(0) >= 0) {
        bareprof_sample(pc, 0, NULL);
    }
    bareprof_sampler.ticking = false;
    bareprof_sampler.countdown = 1;
    bareprof_timer_stop();
}

#endif
