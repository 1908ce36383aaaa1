/* SysTick on the processor's clock, for firmware that has no other use for it. */
#include "cpu_clock.h"

#if defined(BAREPROF_TIMER_SYSTICK) && !defined(BAREPROF_OFF)

#include "../arch/cortex_m/nvic.h"
#include "../arch/sampling.h"

#define CONTROL (*(volatile uint32_t *)0xe000e010)
#define RELOAD (*(volatile uint32_t *)0xe000e014)
#define VALUE (*(volatile uint32_t *)0xe000e018)

#define ENABLED 1u
#define ENABLE_WITH_INTERRUPT 7u
#define WIDEST 0xffffffu

/* A shorter wait could end before the reload value is back at WIDEST. */
#define SHORTEST 64

/* The time minus the deadline is `bareprof_base - VALUE`, modulo 2^24 and at least
 * `bareprof_least`. */
static int32_t BAREPROF_PER_CORE(bareprof_base);
static int32_t BAREPROF_PER_CORE(bareprof_least);
static bool BAREPROF_PER_CORE(bareprof_owned);

void bareprof_timer_start(struct bareprof_timer *timer)
{
    /* A jump to the reset vector leaves it running as the last boot had it. */
    uint32_t control = CONTROL & ENABLE_WITH_INTERRUPT;
    if ((control & ENABLED) != 0 && (control != ENABLE_WITH_INTERRUPT || RELOAD != WIDEST)) {
        timer->hz = 0;
        return;
    }
    bareprof_claim_exception(BAREPROF_SYSTICK_EXCEPTION);
    timer->hz = bareprof_clock_hz();
    timer->longest = WIDEST / 2;
    bareprof_owned = true;
    bareprof_base = bareprof_least = 0;
    RELOAD = WIDEST;
    VALUE = 0;
    CONTROL = ENABLE_WITH_INTERRUPT;
}

/* The counter can only be restarted from RELOAD, which goes back to WIDEST afterwards so that it
 * keeps counting past the deadline. */
int32_t bareprof_timer_advance(uint32_t ticks)
{
    uint32_t origin = (uint32_t)(bareprof_base - bareprof_least);
    int32_t shift = bareprof_least - (int32_t)ticks;
    int32_t past = (int32_t)((origin - VALUE) & WIDEST) + shift;
    if (ticks == 0 || !bareprof_owned) {
        return past;
    }
    int32_t wait = past > -SHORTEST ? SHORTEST : -past;
    RELOAD = (uint32_t)wait - 1;
    VALUE = 0;
    while (VALUE == 0) {
    }
    RELOAD = WIDEST;
    bareprof_least = past;
    bareprof_base = past + wait;
    return past;
}

void bareprof_timer_stop(void)
{
    if (bareprof_owned) {
        CONTROL = 0;
        bareprof_forget_timer_interrupt();
        bareprof_owned = false;
    }
}

#endif
