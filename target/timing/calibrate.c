/* Measures the counter's rate against the timer, and what the hooks cost on this very target. */
#include "../arch/interrupts.h"

#ifdef BAREPROF_TIMING

#include "calls.h"
#include "slots.h"

#define CALLS 16u
#define RATE_SPINS 16384u
#define NOPS 64u
#define EIGHT_TIMES(text) text text text text text text text text
#define PRETENDED_HANDLER 1u

/* What no calibration can see, in instructions: the way into and out of an interrupt, as GCC
 * compiles it at -O2. Cortex-M dispatches without code; elsewhere it is the bundled boards'. */
#if defined(BAREPROF_CORTEX_M)
#define DISPATCH_INSTRUCTIONS 0u
#define SAMPLER_INSTRUCTIONS (__ARM_ARCH_ISA_THUMB < 2 ? 44u : 20u)
#elif defined(__riscv)
#define DISPATCH_INSTRUCTIONS 76u
#define SAMPLER_INSTRUCTIONS 62u
#else
#define DISPATCH_INSTRUCTIONS 52u
#define SAMPLER_INSTRUCTIONS 31u
#endif

/* A look at one more slot, or the one more sum of a recursive call. */
#if defined(__ARM_ARCH_ISA_THUMB) && __ARM_ARCH_ISA_THUMB < 2
#define STEP_INSTRUCTIONS 18u
#else
#define STEP_INSTRUCTIONS 8u
#endif

#ifdef BAREPROF_COUNTER_MASK
uint32_t bareprof_extended_count;
#endif

static uint32_t bareprof_counter_ticks;
static uint32_t bareprof_timer_ticks;

typedef void bareprof_model_fn(void);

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

/* Of CALLS calls: `inner` is the time that they were given, `outer` all that passed on the caller's
 * clock. A `gate` of 0 sends each on the entry's detour. */
BAREPROF_COLD static struct bareprof_cost bareprof_run_model(bareprof_model_fn *volatile model,
                                                             uint32_t gate)
{
    struct bareprof_timed *root = bareprof_untimed(false);
    struct bareprof_cost sums = {0, 0};
    for (uint32_t round = 0; round < 2; round++) { /* the first fills caches and the slot */
        root->children = 0;
        uint32_t start = bareprof_timing_suspend();
        for (uint32_t i = 0; i < CALLS; i++) {
            bareprof_clock.entry_gate &= gate;
            model();
        }
        sums.outer = bareprof_timing_suspend() - start;
        sums.inner = (uint32_t)root->children;
    }
    return sums;
}

BAREPROF_INLINE uint32_t bareprof_per_call(uint32_t sum)
{
    return (uint32_t)((int32_t)(sum + CALLS / 2) >> 4);
}

/* What a hooked call still costs, with the costs that are known so far taken out. */
BAREPROF_COLD static void bareprof_measure(struct bareprof_cost *cost, uint32_t gate)
{
    uint32_t plain = bareprof_run_model(bareprof_plain, gate).outer;
    struct bareprof_cost sums = bareprof_run_model(bareprof_hooked, gate);
    cost->inner = bareprof_per_call(sums.inner);
    cost->outer = bareprof_per_call(sums.outer - plain);
}

BAREPROF_INLINE void bareprof_measure_hooks(void)
{
    struct bareprof_clock *clock = &bareprof_clock;
    uint32_t nops =
        bareprof_run_model(bareprof_nops, 0).outer - bareprof_run_model(bareprof_plain, 0).outer;
    clock->step = bareprof_per_call(nops * STEP_INSTRUCTIONS / NOPS);
    clock->sampler = bareprof_per_call(nops * SAMPLER_INSTRUCTIONS / NOPS);
    if (BAREPROF_COUNTER_IS_DRIVER(clock->counter)) {
        uint32_t before = bareprof_clock_ticks(); /* a call, where the constant allows for a load */
        clock->sampler += bareprof_clock_ticks() - before;
    }

    bareprof_measure(&clock->quick, UINT32_MAX);
    clock->quick.outer -= clock->quick.inner;
    bareprof_measure(&clock->entry_detour, 0);
    clock->entry_detour.outer -= clock->entry_detour.inner;
    clock->pretend = PRETENDED_HANDLER;
    bareprof_measure(&clock->interrupt, 0);
    clock->interrupt.outer += bareprof_per_call(nops * DISPATCH_INSTRUCTIONS / NOPS);
    clock->pretend = 0;

    /* The model's return instruction is its own. And a real function spends about two more on
     * keeping an argument and a result across the hooks. */
    clock->quick.inner -= bareprof_per_call(nops / NOPS);
    clock->quick.outer += bareprof_per_call(3 * nops / NOPS);
}

/* The first time, this leaves a reading of both clocks. The second, the ticks since then. */
BAREPROF_COLD static void bareprof_read_both(void)
{
    uintptr_t masked = bareprof_mask();
    bareprof_timer_ticks = (uint32_t)bareprof_timer_advance(0) - bareprof_timer_ticks;
    bareprof_counter_ticks = bareprof_clock_ticks() - bareprof_counter_ticks;
    bareprof_unmask(masked);
}

/* Since the first reading. A narrow counter must not wrap while its rate is measured. */
BAREPROF_INLINE bool bareprof_half_way_round(void)
{
#ifdef BAREPROF_COUNTER_MASK
    uint32_t passed = bareprof_clock_ticks() - bareprof_counter_ticks;
    return passed >> BAREPROF_COUNTER_FRACTION(bareprof_clock.counter) >
           (BAREPROF_COUNTER_MASK) / 2;
#else
    return false;
#endif
}

BAREPROF_COLD void bareprof_timing_calibrate(void)
{
    struct bareprof_timer timer;
    uintptr_t masked = bareprof_mask();
    bareprof_timer_start(&timer);
    if (timer.hz != 0) {
        bareprof_timer_advance(timer.longest);
    }
    bareprof_clock.counter = bareprof_counter_start();
    bareprof_tracks_open();
    bareprof_timing_enable(true);
    bareprof_measure_hooks();
    bareprof_timing_enable(false);
    bareprof_divert_vectors();
    bareprof_unmask(masked);

    bareprof_zero_table(BAREPROF_TABLE_TIMING);
    if (timer.hz != 0) {
        bareprof_read_both();
        for (volatile uint32_t spin = 0; spin < RATE_SPINS && !bareprof_half_way_round(); spin++) {
        }
        bareprof_read_both();
        bareprof_timer_stop();
    }
}

void bareprof_publish_calibration(void)
{
    bareprof_timing.header.counter_ticks = bareprof_counter_ticks;
    bareprof_timing.header.timer_ticks = bareprof_timer_ticks;
    bareprof_timing.header.fraction_bits = BAREPROF_COUNTER_FRACTION(bareprof_clock.counter);
    bareprof_timing.header.call_cost = bareprof_clock.quick.inner + bareprof_clock.quick.outer;
}

#endif
