/* Compares the time that the runtime counts with the host's, to catch a wrong TIMER_HZ. */
#ifndef PULL_PROBE_PACE_H
#define PULL_PROBE_PACE_H

#include "capture/drain.h"
#include "pull/probe.h"

/* In seconds. A zeroed one is ready. */
struct pace {
    double target;  /* by the timer's stated rate */
    double running; /* by the host's clock, without our halts */
    double wall;    /* and with them, since a timer may run on */
    bool spoiled;
    double last_running;
    double last_wall;
};

/* Call it after each drain_look. */
void pace_note(struct pace *pace, const struct probe *probe, const struct drain *drain,
               const struct bareprof_control *before);

/* Says so if the clocks disagree. */
void pace_report(const struct pace *pace, const struct pull *pull, const struct drain *drain);

#endif
