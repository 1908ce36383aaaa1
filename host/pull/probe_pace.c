#include "pull/probe_pace.h"

#include "base/memory.h"
#include "os/clock.h"

#define TOLERANCE 0.1
#define LEAST_SECONDS 0.5
#define LEAST_EVENTS 50

void pace_note(struct pace *pace, const struct probe *probe, const struct drain *drain,
               const struct bareprof_control *before)
{
    const struct bareprof_control *now = &drain->control;
    double running = probe_clock(probe);
    double wall = clock_now();
    pace->spoiled |= now->state != BAREPROF_RUNNING;
    if (pace->last_wall != 0 && drain->phase == DRAIN_GATHERING &&
        before->mode != BAREPROF_PAUSED && now->generation == before->generation &&
        now->rate_slot == before->rate_slot) {
        pace->target += (now->totals.events - before->totals.events) * drain_period_seconds(drain) +
                        (double)(now->totals.cost - before->totals.cost) / MAX(now->timer.hz, 1);
        pace->running += running - pace->last_running;
        pace->wall += wall - pace->last_wall;
    }
    pace->last_running = running;
    pace->last_wall = wall;
}

void pace_report(const struct pace *pace, const struct pull *pull, const struct drain *drain)
{
    bool known = !pace->spoiled && pace->running >= LEAST_SECONDS &&
                 pace->target > LEAST_EVENTS * drain_period_seconds(drain);
    bool agree = pace->target > pace->running * (1 - TOLERANCE) &&
                 pace->target < pace->wall * (1 + TOLERANCE);
    double stated_mhz = drain->control.timer.hz / 1e6;
    if (known && !agree) {
        pull_say(
            pull,
            "the stated clock disagrees with the host's: the target counted %.2f s in %.2f s, "
            "so its timer runs at about %.4g MHz, not %.4g MHz. Shares are right, but seconds "
            "are not: check TIMER_HZ. (A timer that stops in sleep or in semihosting calls, or "
            "an emulator, does this too.)",
            pace->target, pace->running, stated_mhz * pace->target / pace->running, stated_mhz);
    }
}
