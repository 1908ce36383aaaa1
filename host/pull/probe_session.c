#include "pull/probe_session.h"

#include <math.h>

#include "bareprof_timeline_format.h"
#include "base/memory.h"
#include "capture/drain_read.h"
#include "os/clock.h"
#include "pull/probe_earlier.h"
#include "pull/probe_owner.h"

#define PATIENCE_SECONDS 1.5 /* without a sign of life, beyond what the rate explains */
#define IDEAL_FILL 0.6       /* of the ring, at a visit */
#define REFRESH_SECONDS 0.5
#define STOPPED_SECONDS 0.25 /* firmware that is stopped for less may be profiling a region */

enum {
    MOST_REBOOTS = 2,
    SAFE_BYTES_A_SAMPLE = 32
};

static double patience(const struct session *session)
{
    return PATIENCE_SECONDS + 2 * BAREPROF_REQUEST_EVENTS * drain_period_seconds(&session->drain);
}

static double answer_seconds(const struct session *session)
{
    return MAX(BAREPROF_REQUEST_EVENTS * drain_period_seconds(&session->drain), 0.005);
}

/* As long as the ring can take, but not so long that a pulled cable loses much. */
static void set_interval(struct session *session, double seconds)
{
    bool halts = session->probe->link->reads_need_halt;
    double shortest = halts ? 0.02 : 0.002;
    session->interval = MAX(MIN(seconds, halts ? 1.0 : 0.25), shortest);
}

static bool stands_still(const struct session *session)
{
    const struct drain *drain = &session->drain;
    if (session->probe->link->state == DEBUG_STOPPED || drain->control.state == BAREPROF_FAULTED) {
        return true;
    }
    double quiet = probe_clock(session->probe) - session->last_life;
    if (drain->phase == DRAIN_GATHERING && !session->finishing) {
        /* Firmware may stop its profile for a while, and a duration says how long to wait. */
        return session->probe->pull->options->duration == 0 && quiet > 2 * patience(session);
    }
    bool stopped = drain->control.state == BAREPROF_STOPPED && session->finishing;
    return drain->control.timer.hz == 0 || quiet > (stopped ? STOPPED_SECONDS : patience(session));
}

static bool read_as_it_stands(struct session *session, struct error *error)
{
    bool complete = session->drain.phase >= DRAIN_RESTORING;
    if (!drain_read_as_it_stands(&session->drain, probe_standstill(session->probe), error)) {
        return false;
    }
    session->read_standing = !complete;
    return true;
}

/* Calls and timings can be large, so they get a small part of the time. */
static void refresh(struct session *session)
{
    double start = clock_now();
    struct error ignored;
    if (start >= session->refresh_due && session->drain.settings.use_ring) {
        drain_refresh(&session->drain, &ignored);
        bool first_search = session->drain.arc_bytes_searched > 0 &&
                            !session->drain.arcs_surveyed && session->drain.fill < 1;
        session->refresh_due =
            first_search ? 0 : start + MAX(REFRESH_SECONDS, 20 * (clock_now() - start));
    }
}

/* What a trigger has kept is what the user has come for, unless a duration asks for a new run. */
static bool holds_recording(const struct session *session)
{
    const struct bareprof_control *control = &session->drain.control;
    if (control->tables[BAREPROF_TABLE_TIMELINE].bytes == 0 ||
        session->probe->pull->options->duration != 0) {
        return false;
    }
    struct buffer word = {0};
    struct error ignored;
    drain_read(session->drain.memory,
               drain_table_address(control, BAREPROF_TABLE_TIMELINE) +
                   offsetof(struct bareprof_timeline_header, flags),
               sizeof(uint32_t), NULL, &word, &ignored);
    struct cursor cursor = cursor_over(word.data, word.size);
    bool frozen = (cursor_u32(&cursor) & BAREPROF_TIMELINE_FROZEN) != 0;
    buffer_free(&word);
    return frozen;
}

static bool advance(struct session *session, struct error *error)
{
    struct drain *drain = &session->drain;
    enum drain_phase phase = drain->phase;
    uint64_t taken = drain->window.ring.events;
    size_t cleared = drain->bytes_cleared;
    bool about_to_clear =
        phase == DRAIN_CLEARING && drain->control.acknowledged == drain->request.serial;
    if (about_to_clear && session->others_run && !session->probe->earlier_saved) {
        session->last_life = probe_clock(session->probe);
        return true;
    }
    if (about_to_clear && cleared == 0 && holds_recording(session)) {
        session->triggered = true;
        return read_as_it_stands(session, error);
    }
    if ((about_to_clear && !probe_save_earlier(session->probe, error)) ||
        !drain_advance(drain, session->finishing, error)) {
        return false;
    }
    if (drain->phase != phase || drain->bytes_cleared != cleared) {
        session->last_life = probe_clock(session->probe);
        session->began = drain->phase == DRAIN_GATHERING ? session->last_life : session->began;
    }
    if (drain->phase == DRAIN_GATHERING && drain->window.ring.events > taken) {
        double seconds = (double)(drain->window.ring.events - taken) * drain_period_seconds(drain);
        double last = MIN(seconds, session->interval);
        set_interval(session,
                     MIN(last * IDEAL_FILL / MAX(drain->fill, 0.01), 4 * session->interval));
        refresh(session);
    }
    return true;
}

void session_begin(struct session *session, const struct drain_settings *settings,
                   const struct bareprof_control *control, bool prepared)
{
    drain_init(&session->drain, &session->probe->link->memory, settings, control, prepared);
    session->began = session->last_life = probe_clock(session->probe);
    double period =
        settings->rate_hz ? 1.0 / settings->rate_hz : drain_period_seconds(&session->drain);
    uint32_t ring_bytes = control->tables[BAREPROF_TABLE_RING].bytes;
    set_interval(session, settings->use_ring ? period * ring_bytes / SAFE_BYTES_A_SAMPLE : 1);
}

static bool note_reboot(struct session *session, struct error *error)
{
    struct drain *drain = &session->drain;
    if (drain->phase == DRAIN_CLEARING && session->reboots++ < MOST_REBOOTS) {
        /* Some servers reset the chip as we connect, so the block that we found was a stale one. */
        struct drain_settings settings = drain->settings;
        struct bareprof_control control = drain->control;
        session->probe->mark = 0;
        drain_free(drain);
        session_begin(session, &settings, &control, false);
        return true;
    }
    session->failed = drain->phase < DRAIN_RESTORING;
    drain->phase = DRAIN_DONE;
    return error_set(error, "the target was reset");
}

static bool step(struct session *session, struct error *error)
{
    struct drain *drain = &session->drain;
    struct bareprof_control before = drain->control;
    bool rebooted = false;
    if (!probe_renew_claim(session->probe, error)) {
        return false;
    }
    if (drain->control.core == 0) {
        drain->control.owner = session->probe->mark; /* our own change is no news */
    }
    if (!drain_look(drain, &rebooted, error)) {
        return false;
    }
    if (rebooted) {
        session->probe->renewal_due = 0; /* another pull's request looks the same */
        return probe_renew_claim(session->probe, error) && note_reboot(session, error);
    }
    pace_note(&session->pace, session->probe, drain, &before);
    bool alive = drain->control.totals.events != before.totals.events ||
                 drain->control.acknowledged != before.acknowledged ||
                 drain->control.generation != before.generation;
    if (alive) {
        session->last_life = probe_clock(session->probe);
    }
    bool running = drain->control.state == BAREPROF_RUNNING;
    if (stands_still(session)) {
        return read_as_it_stands(session, error);
    }
    bool resetting = drain->control.generation != before.generation && !running;
    bool left_paused = drain->control.mode == BAREPROF_PAUSED && running;
    if (resetting || (drain->phase == DRAIN_WATCHING && !alive && !left_paused)) {
        return true;
    }
    if (session->probe->mark == 0) {
        return probe_claim(session->probe, error);
    }
    return advance(session, error);
}

bool session_visit(void *context, struct error *error)
{
    struct session *session = context;
    bool ok = step(session, error);
    session->failed |= session->drain.write_failed && session->drain.phase != DRAIN_DONE;
    session->failed |= !ok && (error->code == ERROR_OTHER_PULL || error->code == ERROR_NOT_SAVED);
    return ok || session->failed || session->drain.phase == DRAIN_DONE;
}

double session_time_left(const struct session *session)
{
    double duration = session->probe->pull->options->duration;
    if (duration == 0 || session->drain.phase < DRAIN_GATHERING) {
        return INFINITY;
    }
    /* The runtime takes a while to hear of the end. */
    return session->began + duration - answer_seconds(session) / 2 - probe_clock(session->probe);
}

double session_seconds_to_next_visit(const struct session *session)
{
    const struct probe *probe = session->probe;
    const struct drain *drain = &session->drain;
    double seconds = answer_seconds(session);
    if (drain->phase == DRAIN_GATHERING && !session->finishing) {
        double left = session_time_left(session);
        seconds = left < session->interval + seconds ? MAX(left, 0) : session->interval;
    } else if (probe->link->reads_need_halt) {
        /* Halts grow rarer the longer an answer takes. */
        seconds = MAX(MIN(seconds, 1), (probe_clock(probe) - session->last_life) / 2);
    } else {
        seconds = MIN(seconds / 4, 0.05);
    }
    return seconds;
}

bool session_runs_as_found(const struct session *session)
{
    const struct drain *drain = &session->drain;
    return drain->phase == DRAIN_WATCHING ||
           (drain->phase == DRAIN_CLEARING && drain->control.acknowledged != drain->request.serial);
}

void session_say_why_it_stood(const struct session *session)
{
    const struct drain *drain = &session->drain;
    if (session->probe->link->state == DEBUG_STOPPED) {
        probe_report_stop(session->probe);
    } else if (session->triggered) {
        pull_say(session->probe->pull, "a trigger has frozen the timeline, so the profile was read "
                                       "as it stands. Give --duration to record a new one");
    } else if (drain->control.state == BAREPROF_STOPPED) {
        pull_say(session->probe->pull,
                 "the firmware has stopped its profile, which was read as it stands");
    } else if (drain->control.state == BAREPROF_RUNNING && drain->control.totals.events > 0) {
        pull_say(session->probe->pull,
                 "the timer has stopped firing: the target has crashed, or keeps interrupts "
                 "masked. Its profile was read as it stands");
    }
}
