/* The steady counter: it counts up and wraps at 2^32, and goes on while the core sleeps. It is the
 * register that the build names, or else the sampling timer. It is the timeline's clock, and
 * timing's where no cycle counter ticks. Read it with interrupts masked.
 *
 * Each kind has bareprof_steady_read and BAREPROF_STEADY_FRACTION, the bits that timing adds below
 * a coarse one. BAREPROF_STEADY_ADDRESS is there if a plain load reads it. */
#ifndef BAREPROF_HOOKS_COUNTER_H
#define BAREPROF_HOOKS_COUNTER_H

#include "../arch/interrupts.h"
#include "../timers/driver.h"
#include "../timers/inline.h"

#ifdef BAREPROF_HOOKED

extern struct bareprof_steady_state {
    uint32_t offset;   /* makes up for the timer's restarts, and for moves of its deadline */
    uint32_t extended; /* the last reading of a narrow counter, in 32 bits */
    uint32_t mask;     /* of the bits that the sampling timer has */
} BAREPROF_PER_CORE(bareprof_steady);

/* The sampler reads a narrow counter often enough to extend it. */
BAREPROF_INLINE uint32_t bareprof_extend(uint32_t count, uint32_t mask)
{
    return bareprof_steady.extended += (count - bareprof_steady.extended) & mask;
}

#if defined(BAREPROF_COUNTER_ADDRESS) && !defined(BAREPROF_COUNTER_MASK)

#define BAREPROF_STEADY_ADDRESS ((const volatile uint32_t *)(BAREPROF_COUNTER_ADDRESS))
#define BAREPROF_STEADY_FRACTION 0u
#define bareprof_steady_read() (*BAREPROF_STEADY_ADDRESS)

#elif defined(BAREPROF_COUNTER_ADDRESS)

#define BAREPROF_STEADY_FRACTION 4u
#define bareprof_steady_read()                                                                     \
    bareprof_extend(*(const volatile uint32_t *)(BAREPROF_COUNTER_ADDRESS), BAREPROF_COUNTER_MASK)

#elif defined(BAREPROF_TIMER_STM32)

#define BAREPROF_STEADY_FRACTION 4u

/* Whether the application has set the timer up, over the driver's settings. */
BAREPROF_UNTRACED bool bareprof_timer_is_taken(void);

/* New settings take effect as the count restarts. If they are the application's, the time stands
 * still until the sampler finds that out and shuts the hooks. */
BAREPROF_INLINE uint32_t bareprof_steady_read(void)
{
    struct bareprof_steady_state *steady = &bareprof_steady;
    uint32_t count = TIMER_REGISTER(0x24); /* CNT */
    if (BAREPROF_SELDOM(count < (steady->extended & steady->mask)) && bareprof_timer_is_taken()) {
        steady->mask = 0;
    }
    return bareprof_extend(count, steady->mask) + steady->offset;
}

#elif defined(BAREPROF_TIMER_RP)

#define BAREPROF_STEADY_FRACTION 4u
#define bareprof_steady_read() (TIMER_REGISTER(0x28) + bareprof_steady.offset) /* TIMERAWL */

#elif defined(BAREPROF_TIMER_NRF) && !defined(BAREPROF_NRF_IS_NARROW)

#define BAREPROF_STEADY_FRACTION 0u
#define bareprof_steady_read() /* TASKS_CAPTURE[2] and CC[2] */                                    \
    (TIMER_REGISTER(0x048) = 1, TIMER_REGISTER(0x548) + bareprof_steady.offset)

#else

#define BAREPROF_STEADY_FOLLOWS_DEADLINE 1
#define BAREPROF_STEADY_FRACTION 4u
#if defined(BAREPROF_CORTEX_M) && defined(bareprof_timer_read_inline)
#include "../arch/cortex_m/nvic.h"
#define bareprof_steady_read() ((uint32_t)bareprof_timer_peek() + bareprof_steady.offset)
#else
#define bareprof_steady_read() ((uint32_t)bareprof_timer_read_inline() + bareprof_steady.offset)
#endif

#endif

/* Ticks of a counter and of the timer that pass in the same time. */
struct bareprof_rate {
    uint32_t counter_ticks;
    uint32_t timer_ticks;
};

/* Borrows the timer, which the sampler must not be using, for a few milliseconds. `read` is called
 * with interrupts masked. A timer that is in other use gives 0 and 0. */
BAREPROF_UNTRACED void bareprof_measure_rate(uint32_t (*read)(void), struct bareprof_rate *rate);

/* Starts the timer with no event in sight. False if it is in other use. */
BAREPROF_UNTRACED bool bareprof_borrow_timer(void);

/* Around a restart of the timer, with interrupts masked. */
#define bareprof_steady_save() bareprof_steady_read()
BAREPROF_INLINE void bareprof_steady_restore(uint32_t saved)
{
    if (!bareprof_has_timer()) {
        return;
    }
    bareprof_steady.mask = 2 * bareprof_control.timer.longest + 1;
    uint32_t now = bareprof_steady_read();
    bareprof_steady.offset += saved - now;
}

#else

#define bareprof_steady_save() 0u
#define bareprof_steady_restore(saved) ((void)(saved))

#endif

/* bareprof_timer_advance for the sampler, whose every move of the deadline the counter must know.
 */
BAREPROF_INLINE int32_t bareprof_advance_deadline(uint32_t ticks)
{
#ifdef BAREPROF_STEADY_FOLLOWS_DEADLINE
    uintptr_t masked = bareprof_mask();
    int32_t past = bareprof_timer_advance_inline(ticks);
    bareprof_steady.offset += ticks;
    bareprof_unmask(masked);
    return past;
#else
    return bareprof_timer_advance_inline(ticks);
#endif
}

#endif
