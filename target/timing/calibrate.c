/* Measures the counter's rate against the timer, and what the hooks cost on this very target.
 * Interrupts stay enabled, and a trial that one broke into is left out. */
#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "../hooks/handlers.h"
#include "tracks.h"

#define WARM_UPS 6u /* these fill caches, and find how long an undisturbed trial takes */
#define TRIALS 32u
#define MOST_ATTEMPTS 256u
#define NOPS 64u
#define EIGHT_TIMES(text) text text text text text text text text

struct bareprof_findings BAREPROF_PER_CORE(bareprof_calibration);

enum bareprof_way {
    QUICK,
    ENTRY_DETOUR,
    EXIT_DETOUR
};

/* An empty function, and the same as the compiler would instrument it. */
BAREPROF_UNTRACED static void bareprof_plain(void)
{
    __asm__ volatile("");
}

BAREPROF_UNTRACED static void bareprof_hooked(void)
{
    bareprof_timing_enter((const void *)(uintptr_t)bareprof_hooked, __builtin_return_address(0));
    bareprof_timing_exit((const void *)(uintptr_t)bareprof_hooked, __builtin_return_address(0));
    __asm__ volatile(""); /* no tail call */
}

BAREPROF_UNTRACED static void bareprof_nops(void)
{
    __asm__ volatile(EIGHT_TIMES(EIGHT_TIMES("nop\n")));
}

BAREPROF_UNTRACED static void bareprof_interrupt(void)
{
    static bareprof_handler_fn *bareprof_handler = bareprof_plain;
    __asm__ volatile("" : "+m"(bareprof_handler)); /* a real call, as from a table */
    bareprof_call_handler(1, &bareprof_handler);
}

/* Returns the ticks that one call of the model took in all. `cost` gets those that its hooks gave
 * it, and those that passed on the caller's clock. */
BAREPROF_COLD static uint32_t bareprof_try(bareprof_handler_fn *volatile model,
                                           enum bareprof_way way, struct bareprof_cost *cost)
{
    struct bareprof_running_clock *clock = &bareprof_clock;
    uintptr_t masked = bareprof_mask();
    clock->entry_gate = way == ENTRY_DETOUR ? 0 : clock->entry_gate;
    clock->exit_gate = way == EXIT_DETOUR ? 0 : clock->exit_gate;
    bareprof_untimed[false].children = 0;
    uint32_t lag = clock->lag;
    uint32_t start = bareprof_clock_ticks();
    bareprof_unmask(masked);
    model();
    masked = bareprof_mask();
    uint32_t elapsed = bareprof_clock_ticks() - start;
    cost->outer = elapsed - (clock->lag - lag);
    cost->inner = (uint32_t)bareprof_untimed[false].children;
    bareprof_unmask(masked);
    return elapsed;
}

/* The sums of TRIALS undisturbed calls. */
BAREPROF_COLD static struct bareprof_cost bareprof_run_model(bareprof_handler_fn *model,
                                                             enum bareprof_way way)
{
    struct bareprof_cost sums = {0, 0};
    struct bareprof_cost cost;
    uint32_t shortest = UINT32_MAX;
    for (uint32_t i = 0; i < WARM_UPS; i++) {
        uint32_t elapsed = bareprof_try(model, way, &cost);
        shortest = elapsed < shortest ? elapsed : shortest;
    }
    uint32_t tick = bareprof_clock.by_cycles ? 1 : 1u << BAREPROF_STEADY_FRACTION;
    uint32_t longest = shortest + shortest / 32 + 2 * tick;
    for (uint32_t attempts = 0, trials = 0; trials < TRIALS; attempts++) {
        /* Trials that all began at one point of a coarse tick would all be rounded the same way. */
        for (uint32_t delay = attempts * BAREPROF_HASH_MULTIPLIER >> 28; delay != 0; delay--) {
            __asm__ volatile("");
        }
        if (bareprof_try(model, way, &cost) <= longest || attempts >= MOST_ATTEMPTS) {
            sums.inner += cost.inner;
            sums.outer += cost.outer;
            trials++;
        }
    }
    return sums;
}

/* Sums may be below zero. */
BAREPROF_INLINE uint32_t bareprof_per_call(uint32_t sum)
{
    return (sum + 0x80000000u + TRIALS / 2) / TRIALS - 0x80000000u / TRIALS;
}

/* What a hooked call still costs, with the costs that are known so far taken out. */
BAREPROF_COLD static struct bareprof_cost bareprof_measure(enum bareprof_way way, uint32_t plain)
{
    struct bareprof_cost sums = bareprof_run_model(bareprof_hooked, way);
    uint32_t inner = bareprof_per_call(sums.inner);
    return (struct bareprof_cost){inner, bareprof_per_call(sums.outer - plain) - inner};
}

BAREPROF_INLINE void bareprof_measure_hooks(void)
{
    struct bareprof_running_clock *clock = &bareprof_clock;
    uint32_t plain = bareprof_run_model(bareprof_plain, QUICK).outer;
    uint32_t nops = bareprof_run_model(bareprof_nops, QUICK).outer - plain;
    clock->step = bareprof_per_call(nops * BAREPROF_STEP_INSTRUCTIONS / NOPS);
    /* The model's stack frame counts as the hooks' cost, but a recursive function has one anyway.
     */
    clock->nesting = bareprof_per_call(nops * (BAREPROF_STEP_INSTRUCTIONS - 3) / NOPS);

    clock->quick = bareprof_measure(QUICK, plain);
    clock->entry_detour = bareprof_measure(ENTRY_DETOUR, plain);
    clock->exit_detour = bareprof_measure(EXIT_DETOUR, plain);

    /* With another key in its first slot, the model has to search. */
    uint32_t key = (uint32_t)(uintptr_t)bareprof_hooked ^ clock->salt;
    bareprof_timing.slots[bareprof_timing_home(key)].key = ~key;
    clock->search = bareprof_measure(QUICK, plain).outer;

    /* The sampler stops and starts the clock as a handler's hooks do. */
    uint32_t hooks = bareprof_run_model(bareprof_interrupt, QUICK).outer - plain;
    clock->handler = bareprof_per_call(hooks + nops * BAREPROF_DISPATCH_INSTRUCTIONS / NOPS);
    clock->sampler = bareprof_per_call(hooks + nops * BAREPROF_SAMPLER_INSTRUCTIONS / NOPS);

    /* The model's return instruction is its own. And a real function has values to keep. */
    clock->quick.inner -= bareprof_per_call(nops / NOPS);
    clock->quick.outer += bareprof_per_call((1 + BAREPROF_KEEP_INSTRUCTIONS) * nops / NOPS);
}

BAREPROF_UNTRACED static uint32_t bareprof_read_counter(void)
{
    return bareprof_clock_ticks();
}

BAREPROF_INLINE void bareprof_choose_counter(void)
{
    struct bareprof_running_clock *clock = &bareprof_clock;
    bareprof_counter_start(true);
    clock->by_cycles = BAREPROF_TRY_CYCLES && bareprof_counter_moves(true, 1);
#ifdef BAREPROF_STEADY_ADDRESS
    clock->counter = BAREPROF_STEADY_ADDRESS;
#elif defined(BAREPROF_CYCLES_ADDRESS)
    clock->counter = clock->by_cycles ? BAREPROF_CYCLES_ADDRESS : NULL;
#endif
}

BAREPROF_INLINE bool bareprof_counter_is_fine(void)
{
    bool fine = true;
    for (uint32_t i = 0; i < TRIALS; i++) {
        uintptr_t masked = bareprof_mask();
        fine = fine && bareprof_counter_moves(bareprof_clock.by_cycles, 2);
        bareprof_unmask(masked);
    }
    return fine;
}

BAREPROF_COLD void bareprof_timing_calibrate(void)
{
    bareprof_tracks_open();
    bareprof_choose_counter();
    if (!bareprof_borrow_timer()) {
        return;
    }
    bareprof_timing_enable(true);
    bareprof_measure_hooks();
    bareprof_timing_enable(false);
    bareprof_zero_table(BAREPROF_TABLE_TIMING);
    bareprof_calibration.fine = bareprof_counter_is_fine();
    bareprof_timer_stop();
    bareprof_measure_rate(bareprof_read_counter, &bareprof_calibration.rate);
}

#endif
