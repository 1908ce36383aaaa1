#include "../runtime.h"

#ifdef BAREPROF_HOOKED

#include "../arch/sampling.h"
#include "counter.h"

#define RATE_SPINS 4096u

struct bareprof_steady_state BAREPROF_PER_CORE(bareprof_steady);

BAREPROF_COLD bool bareprof_borrow_timer(void)
{
    struct bareprof_timer timer;
    uintptr_t masked = bareprof_mask();
    bareprof_timer_start(&timer);
    if (timer.hz != 0) {
        bareprof_steady.mask = 2 * timer.longest + 1;
        bareprof_advance_deadline(timer.longest);
        bareprof_forget_timer_interrupt(); /* the sampler would stop the timer */
    }
    bareprof_unmask(masked);
    return timer.hz != 0;
}

/* The counter is read all along, because a narrow one must not wrap unseen. The timer is read at
 * ever longer intervals, because a driver may lose a tick each time. */
BAREPROF_COLD void bareprof_measure_rate(uint32_t (*read)(void), struct bareprof_rate *rate)
{
    struct bareprof_rate start = {0, 0};
    *rate = start;
    if (!bareprof_borrow_timer()) {
        return;
    }
    bool time_left = true;
    for (uint32_t spin = 0; spin <= RATE_SPINS && time_left; spin++) {
        uintptr_t masked = bareprof_mask();
        uint32_t counter = read();
        if (spin % 64 == 0 && (spin & (spin - 1)) == 0) {
            uint32_t timer = (uint32_t)bareprof_timer_read_inline();
            start = spin == 0 ? (struct bareprof_rate){counter, timer} : start;
            rate->counter_ticks = counter - start.counter_ticks;
            rate->timer_ticks = timer - start.timer_ticks;
            time_left = rate->timer_ticks < (0 - start.timer_ticks) / 3;
        }
        bareprof_unmask(masked);
    }
    bareprof_timer_stop();
}

#endif
