/* Pulls from the runtime: visits the target for each of its cores, until the pull is over. */
#include <math.h>

#include "base/memory.h"
#include "os/clock.h"
#include "pull/probe_owner.h"
#include "pull/probe_session.h"
#include "pull/vector.h"

/* A session for each core that has started, the first of them core 0's. */
struct sessions {
    struct probe *probe;
    bool prepared; /* every core's runtime was, before it started */
    bool joined[BAREPROF_MOST_CORES];
    struct session items[BAREPROF_MOST_CORES];
    size_t count;
};

static struct drain_settings settings_for(const struct pull *pull, uint32_t core)
{
    return (struct drain_settings){pull_control_address(pull, core), pull->options->rate_hz,
                                   !pull->options->no_drain};
}

static void join(struct sessions *sessions, uint32_t core, const struct bareprof_control *control)
{
    struct drain_settings settings = settings_for(sessions->probe->pull, core);
    struct session *session = &sessions->items[sessions->count++];
    sessions->joined[core] = true;
    session->probe = sessions->probe;
    session_begin(session, &settings, control, sessions->prepared);
}

/* A core may start at any time. One that cannot be read now is looked for again. */
static void seek_cores(struct sessions *sessions)
{
    struct probe *probe = sessions->probe;
    for (uint32_t core = 1; core < probe->pull->cores; core++) {
        struct bareprof_control control;
        struct error ignored;
        if (!sessions->joined[core] && probe_visit(probe, &ignored) &&
            pull_core_has_started(probe->pull, &probe->link->memory, core) &&
            probe_read_control(probe, core, &control, &ignored)) {
            join(sessions, core, &control);
        }
    }
}

/* The phase of the core that is furthest behind. */
static enum drain_phase least_phase(const struct sessions *sessions)
{
    enum drain_phase least = DRAIN_DONE;
    VECTOR_FOR_EACH (const struct session, session, *sessions) {
        least = MIN(least, session->drain.phase);
    }
    return least;
}

static bool wait_for_next_visit(struct sessions *sessions, struct error *error)
{
    struct probe *probe = sessions->probe;
    struct debug_registers registers;
    bool halted = probe->link->state == DEBUG_HELD && least_phase(sessions) == DRAIN_GATHERING &&
                  probe->link->operations->read_registers(probe->link, false, &registers, error);
    double seconds = INFINITY;
    VECTOR_FOR_EACH (struct session, session, *sessions) {
        if (halted && session->drain.phase == DRAIN_GATHERING) {
            drain_note_halt(&session->drain, registers.pc, clock_now() - probe->held_since);
        }
        if (session->drain.phase != DRAIN_DONE) {
            seconds = MIN(seconds, session_seconds_to_next_visit(session));
        }
    }
    return probe_run(probe, seconds, error);
}

static bool add_up(const struct sessions *sessions, struct capture *capture, struct error *error)
{
    bool ok = true;
    VECTOR_FOR_EACH (const struct session, session, *sessions) {
        ok = ok && drain_result(&session->drain, capture, error);
    }
    return ok;
}

static void show_progress(const struct sessions *sessions)
{
    const struct pull *pull = sessions->probe->pull;
    if (!pull_progress_due(pull)) {
        return;
    }
    struct capture so_far;
    struct error ignored;
    capture_init(&so_far);
    if (pull->options->no_drain) {
        pull_status(pull, "profiling for %.0f s",
                    probe_clock(sessions->probe) - sessions->items[0].began);
    } else if (add_up(sessions, &so_far, &ignored)) {
        pull_progress(pull, &so_far);
    }
    capture_free(&so_far);
}

static bool has_begun(const struct sessions *sessions)
{
    bool begun = false;
    VECTOR_FOR_EACH (const struct session, session, *sessions) {
        begun |= session->drain.phase >= DRAIN_GATHERING || session->drain.bytes_cleared != 0;
    }
    return begun;
}

/* The cores begin together, and end together. */
static void keep_in_step(struct sessions *sessions)
{
    bool finishing = interrupt_requested();
    bool any_runs = false;
    VECTOR_FOR_EACH (const struct session, session, *sessions) {
        finishing |= session_time_left(session) <= 0 ||
                     (session->read_standing && session->drain.control.state == BAREPROF_FAULTED);
        any_runs |= session_runs_as_found(session);
    }
    VECTOR_FOR_EACH (struct session, session, *sessions) {
        session->finishing |= finishing;
        session->others_run = any_runs && sessions->count > 1;
    }
}

static bool gather(struct sessions *sessions, struct error *error)
{
    struct probe *probe = sessions->probe;
    while (least_phase(sessions) != DRAIN_DONE) {
        if (!wait_for_next_visit(sessions, error)) {
            return least_phase(sessions) >= DRAIN_RESTORING;
        }
        if (interrupt_requested() && !has_begun(sessions)) {
            return error_set(error, "interrupted before the profile began");
        }
        if (!sessions->items[0].finishing) {
            seek_cores(sessions);
        }
        keep_in_step(sessions);
        VECTOR_FOR_EACH (struct session, session, *sessions) {
            if (session->drain.phase != DRAIN_DONE &&
                !probe_retry(probe, session_visit, session, error)) {
                if (!probe->link->broken) {
                    error_prefix(error, "the target was reset, or its memory cannot be read");
                    error_append(error, " (" PROBE_SLEEP_ADVICE ")");
                }
                return least_phase(sessions) >= DRAIN_RESTORING;
            }
            if (session->failed) {
                return false;
            }
        }
        show_progress(sessions);
    }
    return true;
}

static void leave(struct sessions *sessions, bool ok, const struct error *error)
{
    struct probe *probe = sessions->probe;
    struct error ignored;
    if (!ok && error->code == ERROR_OTHER_PULL) {
        probe->at_exit.set = false; /* the breakpoint is the other's now */
    } else if (!ok && probe_visit(probe, &ignored)) {
        VECTOR_FOR_EACH (struct session, session, *sessions) {
            drain_withdraw(&session->drain);
        }
    }
    probe_drop_claim(probe);
}

/* The first that was read as it stood, or null. */
static const struct session *first_standing(const struct sessions *sessions)
{
    VECTOR_FOR_EACH (const struct session, session, *sessions) {
        if (session->read_standing) {
            return session;
        }
    }
    return NULL;
}

bool probe_drain(struct probe *probe, struct error *error)
{
    struct pull *pull = probe->pull;
    struct drain_settings settings = settings_for(pull, 0);
    struct bareprof_control control;
    struct sessions sessions = {.probe = probe};
    if (!pull_require_live_runtime(pull, error) ||
        !probe_find_runtime(probe, &settings, &control, &sessions.prepared, error)) {
        return false;
    }
    if (probe_visit(probe, error)) {
        probe_catch_exit(probe);
    }

    join(&sessions, 0, &control);
    bool ok = gather(&sessions, error);
    leave(&sessions, ok, error);
    const struct session *first = &sessions.items[0];
    const struct session *standing = first_standing(&sessions);
    if (standing != NULL) {
        session_say_why_it_stood(standing);
    } else {
        pace_report(&first->pace, pull, &first->drain);
    }

    struct error ignored;
    bool decoded = add_up(&sessions, &pull->capture, ok ? error : &ignored);
    pull->gathered = decoded && (ok || pull->capture.samples.count > 0);
    if (!ok && pull->gathered) {
        error_append(error, ". The profile goes up to the last drain");
    }
    bool ended_itself = first->read_standing && first->drain.control.state != BAREPROF_RUNNING;
    pull->capture.facts.features |= ended_itself ? 0 : CAPTURE_STOPPED;
    if (decoded && first->read_standing && !first->triggered) {
        pull_check_vector(pull, &probe->link->memory);
    }
    VECTOR_FOR_EACH (struct session, session, sessions) {
        drain_free(&session->drain);
    }
    return ok && decoded;
}
