/* The pull from one core's runtime: what to do at each visit, and when the next is due. */
#ifndef PULL_PROBE_SESSION_H
#define PULL_PROBE_SESSION_H

#include "pull/probe_pace.h"

struct session {
    struct probe *probe;
    struct drain drain;
    unsigned reboots;
    bool read_standing;
    bool triggered; /* and so a flight recorder was read as it stands */
    bool finishing;
    bool others_run; /* so the profile that the target held cannot be saved yet */
    bool failed;     /* in a way that no retry mends */
    double interval; /* between drains */
    double refresh_due;
    struct pace pace;

    /* By probe_clock. */
    double began;
    double last_life;
};

/* See drain_init. Free `drain` afterwards. */
void session_begin(struct session *session, const struct drain_settings *settings,
                   const struct bareprof_control *control, bool prepared);

/* For probe_retry. False only if it is worth trying again. */
bool session_visit(void *session, struct error *error);

/* Until the duration is over. */
double session_time_left(const struct session *session);

double session_seconds_to_next_visit(const struct session *session);

/* Whether the runtime may still be adding to the profile that it held when we came. */
bool session_runs_as_found(const struct session *session);

/* Tells the user why a profile was read as it stood. */
void session_say_why_it_stood(const struct session *session);

#endif
