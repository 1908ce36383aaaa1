/* --serial: shows a console, and takes the dumps that appear on it. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/stream.h"
#include "pull/console.h"

#define DEFAULT_BAUD 115200
#define STEP_SECONDS 0.1

/* A dump that is under way when the duration ends may finish, unless it pauses for this long. */
#define PAUSE_SECONDS 2.0

struct listener {
    struct pull *pull;
    struct console_log log;
    struct buffer text;
    uint64_t bytes;
    uint64_t odd_bytes; /* not ASCII, as most are at the wrong speed */
    double last_packet_time;
    bool told_of_damage; /* to the dump that is coming in */
};

/* A name may have colons of its own, as those in /dev/serial/by-path do. */
static struct stream *open_port(const char *argument, struct error *error)
{
    const char *colon = strrchr(argument, ':');
    size_t digits = colon != NULL ? strspn(colon + 1, "0123456789") : 0;
    if (digits == 0 || digits > 9 || colon[1 + digits] != '\0' || file_exists(argument)) {
        return stream_open_serial(argument, DEFAULT_BAUD, error);
    }
    char *device = string_copy_length(argument, (size_t)(colon - argument));
    struct stream *port = stream_open_serial(device, (uint32_t)strtoul(colon + 1, NULL, 10), error);
    free(device);
    return port;
}

static void take_bytes(struct listener *listener, const struct buffer *bytes)
{
    struct console_log *log = &listener->log;
    listener->bytes += bytes->size;
    for (size_t i = 0; i < bytes->size; i++) {
        listener->odd_bytes += bytes->data[i] == 0 || bytes->data[i] > '~';
    }
    uint64_t packets = log->packets;
    console_log_feed(log, bytes->data, bytes->size);
    if (log->packets != packets) {
        listener->last_packet_time = clock_now();
    }
    listener->pull->observer->output(stdout, (const char *)listener->text.data,
                                     listener->text.size);
    buffer_consume(&listener->text, listener->text.size);
    if (log->damaged && !listener->told_of_damage) {
        pull_say(listener->pull, "%s: %s; waiting for the next dump",
                 listener->pull->options->argument, log->damage.message);
    }
    listener->told_of_damage = log->damaged;
}

/* The wrong ELF ends the pull at its first dump, so that it is not found out late. */
static bool show_progress(struct listener *listener, struct error *error)
{
    struct pull *pull = listener->pull;
    const struct recording *recording = &listener->log.reader.recording;
    bool has_profile = recording_has_profile(recording);
    if (!has_profile && recording->refused > 0) {
        return recording_result(recording, &pull->capture, error);
    }
    if (!pull_progress_due(pull)) {
        return true;
    }
    if (!has_profile) {
        pull_status(pull, console_log_in_dump(&listener->log)
                              ? "receiving a dump"
                              : "waiting for bareprof_dump() or bareprof_flush()");
        return true;
    }
    bool ok = pull_gather(pull, recording, error);
    if (ok) {
        pull_progress(pull, &pull->capture);
    }
    return ok;
}

/* A dump ends a pull that was given no length. Flushes go on until it is ended. */
static bool is_done(const struct listener *listener, double deadline, unsigned *dumps_at_deadline)
{
    const struct pull_options *options = listener->pull->options;
    const struct recording *recording = &listener->log.reader.recording;
    unsigned dumps = recording->dumps;
    if (clock_now() < deadline) {
        *dumps_at_deadline = dumps;
        bool more_cores = dumps < listener->pull->cores &&
                          clock_now() < listener->last_packet_time + PAUSE_SECONDS;
        return dumps > 0 && !more_cores && recording->flushes == 0 && options->duration == 0 &&
               !options->live;
    }
    if (recording->flushes > 0) {
        /* Calls come once a second, and should reach as far as the samples. */
        return !recording_calls_cut_short(recording) || clock_now() > deadline + PAUSE_SECONDS;
    }
    bool between_cores = dumps % listener->pull->cores != 0;
    bool ended = dumps != *dumps_at_deadline || !dump_reader_unfinished(&listener->log.reader);
    return (ended && !between_cores) || listener->log.damaged ||
           clock_now() > listener->last_packet_time + PAUSE_SECONDS;
}

static bool explain_no_dump(const struct listener *listener, struct error *error)
{
    if (listener->bytes == 0) {
        return error_set(error, "nothing arrived; check the port and the wiring, and that the "
                                "firmware calls bareprof_dump() or bareprof_flush()");
    }
    if (listener->odd_bytes > listener->bytes / 4) {
        return error_set(error, "what arrived is not text; give the right speed, as DEVICE:BAUD");
    }
    return error_set(
        error,
        "text arrived, but no dump; the firmware must call bareprof_dump() or bareprof_flush()");
}

static bool listen_to(struct listener *listener, struct stream *port, struct error *error)
{
    double duration = listener->pull->options->duration;
    double deadline = duration > 0 ? clock_now() + duration : INFINITY;
    unsigned dumps_at_deadline = 0;
    bool closed = false;
    while (!closed && !interrupt_requested() && !is_done(listener, deadline, &dumps_at_deadline)) {
        struct buffer bytes = {0};
        closed = stream_read(port, &bytes, clock_now() + STEP_SECONDS, error) == STREAM_CLOSED;
        take_bytes(listener, &bytes);
        buffer_free(&bytes);
        if (!show_progress(listener, error)) {
            return false;
        }
    }
    console_log_finish(&listener->log);
    if (!console_log_found_any(&listener->log)) {
        return closed ? error_set(error, "the port went away before any dump came")
                      : explain_no_dump(listener, error);
    }
    return console_gather(listener->pull, &listener->log, error) &&
           (!closed || error_set(error, "the port went away; the last whole dump is saved"));
}

bool pull_from_serial(struct pull *pull, struct error *error)
{
    struct stream *port = open_port(pull->options->argument, error);
    if (port == NULL) {
        return false;
    }
    struct listener listener = {.pull = pull};
    console_log_init(&listener.log, pull_check(pull));
    listener.log.echo = &listener.text;
    bool ok =
        listen_to(&listener, port, error) || error_prefix(error, "%s", pull->options->argument);
    console_log_free(&listener.log);
    buffer_free(&listener.text);
    stream_close(port);
    return ok;
}
