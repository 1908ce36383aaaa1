#include "sleep.h"

#include "arch/sampling.h"
#include "cores.h"
#include "sampler.h"
#include "schedule.h"
#include "semihost/launch.h"
#include "timeline/events.h"
#include "timing/timing.h"

#ifndef BAREPROF_OFF

/* The periods to sleep through before looking up. 0 ends the sleep. The limit of a second is for a
 * core that had only just been woken by another interrupt, which looks the same as one asleep. */
BAREPROF_INLINE uint32_t bareprof_periods_to_sleep(uint32_t slept)
{
    bareprof_control_block *control = &bareprof_control;
    uint32_t period = bareprof_schedule.period;
    if (slept * period >= control->timer.hz || control->request.serial != control->acknowledged ||
        bareprof_has_news() || !bareprof_has_timer()) {
        return 0;
    }
    uint32_t periods = bareprof_launch_events_left(slept);
    while (periods > 1 && (periods + 3) * (period >> 6) > control->timer.longest >> 6) {
        periods /= 2;
    }
    return periods;
}

BAREPROF_NAMED void bareprof_sleep(void)
{
    uint32_t period = bareprof_schedule.period;
    uint32_t slept = 0;
    for (uint32_t periods; (periods = bareprof_periods_to_sleep(slept)) != 0;) {
        bareprof_advance_deadline(periods * period);
        bareprof_timer_advance(0); /* the old deadline may have raised the flag during that move */
        bareprof_forget_timer_interrupt();
        bareprof_timeline_notice(BAREPROF_NOTICE_SLEEP);
        bareprof_wait_for_interrupt();
        bareprof_timeline_notice(BAREPROF_NOTICE_WAKE);

        /* Of the events that were put off, give back those that are still to come. */
        int32_t late = bareprof_timer_advance(0);
        int32_t elapsed = late + (int32_t)(periods * period);
        uint32_t step = 0;
        slept += elapsed < 0 ? 0 : bareprof_pass_events((uint32_t)elapsed, &step);
        uint32_t cost = (uint32_t)(bareprof_timer_advance(0) - late) + bareprof_schedule.exit;
        bareprof_move_deadline(step - periods * period, cost);
        if (late < -(int32_t)(bareprof_schedule.exit + BAREPROF_TIMER_HASTE)) {
            break;
        }
    }
    bareprof_sampler_slept(slept);
    bareprof_timing_slept();
}

BAREPROF_NAMED void bareprof_wake(void)
{
    if (bareprof_control.state == BAREPROF_RUNNING) {
        bareprof_keep_clear();
        bareprof_sampler_check_timer();
    }
}

#endif
