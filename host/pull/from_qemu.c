/* --qemu: runs the firmware and takes the packets that its runtime sends. Where no dump comes, it
 * stops the machine and reads the tables from memory. */
#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "os/clock.h"
#include "pull/machine.h"
#include "pull/vector.h"

#define DURATION_GRAIN 0.0005 /* the runtime takes whole milliseconds */
#define STEP_SECONDS 0.02
#define STEPS_BETWEEN_LOOKS 5
#define CHECKPOINT_SECONDS 1.0

/* How long the host waits, at least, before it takes a profile that stands still to be over. */
#define PATIENCE_SECONDS 2.0

struct run {
    struct pull *pull;
    struct board board;
    struct qemu qemu;
    struct dump_reader reader;
    bool hosted; /* the runtime has semihosting, and has been told of us */

    double next_checkpoint;
    bool complete; /* the capture is of the end, not a checkpoint */

    /* From the looks at the control block. */
    uint32_t events;
    unsigned idle_steps; /* since it changed; time would also pass while QEMU cannot run */
    bool stalled;        /* for longer than the duration */
    bool finished;       /* by a fault or a last dump, although the firmware has not exited */
};

static uint32_t launch_flags(const struct pull *pull)
{
    /* Firmware that writes its own profile must have all of it, or what it writes would lie. */
    struct image_symbol symbol;
    bool writes = image_find_symbol(pull->image, "bareprof_dump", &symbol) ||
                  image_find_symbol(pull->image, "bareprof_flush", &symbol);

    /* Where we end the run, the last window is a fragment that the firmware never chose. */
    bool ours_to_end = pull->options->duration > 0 || pull->options->live;
    return BAREPROF_LAUNCH_HOSTED | (pull->options->no_drain || writes ? 0 : BAREPROF_LAUNCH_RING) |
           (ours_to_end ? BAREPROF_LAUNCH_WINDOWS : 0);
}

static bool start(struct run *run, struct error *error)
{
    const struct image *image = run->pull->image;
    const struct pull_options *options = run->pull->options;
    struct qemu_options qemu = {0};
    if (!pull_require_live_runtime(run->pull, error)) {
        return false;
    }
    struct image_symbol symbol;
    struct bareprof_launch launch = {.flags = launch_flags(run->pull),
                                     .rate_hz = options->rate_hz,
                                     .duration_ms = (uint32_t)llround(options->duration * 1000)};
    run->hosted = image_find_symbol(image, "bareprof_launch", &symbol) &&
                  image_file_offset(image, symbol.address, sizeof launch, &qemu.launch_offset);
    if (!run->hosted && options->rate_hz != 0) {
        return error_set(error,
                         "%s: under QEMU, --rate needs a runtime built with SEMIHOSTING; add that, "
                         "or build with RATE %" PRIu32,
                         options->elf_path, options->rate_hz);
    }
    qemu.launch = run->hosted ? &launch : NULL;
    return machine_start(run->pull, qemu, &run->board, &run->qemu, error);
}

static bool take_packets(struct run *run, double deadline, struct error *error)
{
    struct buffer packets = {0};
    qemu_run(&run->qemu, deadline, &packets);
    bool ok = packets.size == 0 ||
              dump_reader_feed(&run->reader, packets.data, packets.size, error) ||
              error_prefix(error, "the firmware's packets");
    buffer_free(&packets);
    return ok;
}

static bool read_into(struct run *run, struct recording *recording, struct error *error)
{
    struct target_memory memory = qemu_memory(&run->qemu);
    bool started[BAREPROF_MOST_CORES] = {false};
    bool any = false;
    for (uint32_t core = 1; core < run->pull->cores; core++) {
        any |= started[core] = pull_core_has_started(run->pull, &memory, core);
    }
    started[0] = !any || pull_core_has_started(run->pull, &memory, 0); /* else it tells why not */
    bool ok = true;
    for (uint32_t core = 0; ok && core < run->pull->cores; core++) {
        struct snapshot snapshot = {0};
        ok = !started[core] ||
             (snapshot_read(&snapshot, &memory, pull_control_address(run->pull, core), error) &&
              recording_take_memory(recording, &snapshot, error));
        snapshot_free(&snapshot);
    }
    return ok;
}

/* A runtime with no semihosting sends nothing. A read of the running machine may be torn, and is
 * then dropped. */
static bool gather_running(struct run *run)
{
    struct error ignored;
    if (run->hosted) {
        return pull_gather(run->pull, &run->reader.recording, &ignored);
    }
    struct recording recording;
    recording_init(&recording, pull_check(run->pull));
    bool ok = read_into(run, &recording, &ignored) && pull_gather(run->pull, &recording, &ignored);
    recording_free(&recording);
    return ok;
}

/* Keeps `pull->capture` up to date, to show and in case QEMU is lost. */
static void checkpoint(struct run *run)
{
    struct pull *pull = run->pull;
    double start = clock_now();
    bool due = pull_progress_due(pull);
    if (!due && (run->hosted || start < run->next_checkpoint)) {
        return;
    }
    bool ok = gather_running(run);
    double now = clock_now();
    run->next_checkpoint = now + MAX(CHECKPOINT_SECONDS, 20 * (now - start));
    if (due && run->idle_steps * STEP_SECONDS >= PATIENCE_SECONDS) {
        pull_status(pull, "no samples are arriving; Ctrl-C ends the run");
    } else if (due && ok) {
        pull_progress(pull, &pull->capture);
    }
}

static double profiled_seconds(const struct bareprof_control *control)
{
    const struct bareprof_totals *totals = &control->totals;
    double ticks = (double)totals->events * control->periods[control->rate_slot] +
                   ldexp(totals->cost_high, 32) + totals->cost;
    return control->timer.hz == 0 ? 0 : ticks / control->timer.hz;
}

/* All zero if the core has not started. */
static struct bareprof_control look_at_core(struct run *run, uint32_t core)
{
    struct target_memory memory = qemu_memory(&run->qemu);
    uint64_t address = pull_control_address(run->pull, core);
    uint8_t bytes[sizeof(struct bareprof_control)];
    struct bareprof_control control;
    struct error ignored;
    bool ok = memory.read(memory.context, address, bytes, sizeof bytes, &ignored) &&
              snapshot_parse_control(bytes, address, &control, &ignored);
    return ok ? control : (struct bareprof_control){0};
}

/* Whether the run should end although the runtime has not ended it. */
static bool is_over(struct run *run, unsigned steps)
{
    uint32_t events = 0;
    double seconds = 0;
    bool faulted = false;
    bool stopped = true;
    for (uint32_t core = 0; core < run->pull->cores; core++) {
        struct bareprof_control control = look_at_core(run, core);
        events += control.totals.events;
        seconds = MAX(seconds, profiled_seconds(&control));
        faulted |= control.state == BAREPROF_FAULTED;
        stopped &= control.state == BAREPROF_STOPPED;
    }
    run->idle_steps = events == run->events ? run->idle_steps + steps : 0;
    run->events = events;

    double duration = run->pull->options->duration;
    double idle = run->idle_steps * STEP_SECONDS;
    run->finished = faulted || (stopped && run->reader.recording.dumps > 0);
    if (!run->hosted && (faulted || (duration > 0 && seconds >= duration))) {
        return true;
    }
    if (run->finished) {
        return idle >= PATIENCE_SECONDS;
    }
    run->stalled = duration > 0 && idle >= MAX(duration, PATIENCE_SECONDS);
    return run->stalled;
}

static bool follow(struct run *run, struct error *error)
{
    const struct qmp *qmp = &run->qemu.qmp;
    unsigned steps = run->hosted ? STEPS_BETWEEN_LOOKS : 1;
    run->next_checkpoint = clock_now() + CHECKPOINT_SECONDS;
    for (unsigned step = 1;; step++) {
        if (!take_packets(run, clock_now() + STEP_SECONDS, error)) {
            return false;
        }
        if (run->qemu.ended || qmp->reset || qmp->shut_down || interrupt_requested()) {
            return true;
        }
        if (qmp->owed == 0) {
            checkpoint(run);
        }
        if (qmp->owed == 0 && step % steps == 0 && is_over(run, steps)) {
            return true;
        }
    }
}

static bool explain_lock_up(const struct run *run, uint64_t pc, struct error *error)
{
    size_t count;
    const struct image_function *functions = image_functions(run->pull->image, &count);
    uint32_t index = image_function_at(run->pull->image, pc);
    char *name = index != NO_INDEX ? image_source_name(functions[index].name, true) : NULL;
    error_set(error,
              "the CPU locked up at 0x%08" PRIx64 " (%s); look for a "
              "fault inside a fault handler, a stack overflow or a bad vector table",
              pc, name != NULL ? name : "in no function");
    free(name);
    return false;
}

static bool finish_from_dump(struct run *run, struct error *error)
{
    struct pull *pull = run->pull;
    const struct recording *recording = &run->reader.recording;
    struct child_exit outcome = run->qemu.outcome;
    pull->firmware_status = outcome.status;
    run->complete = recording->dumps > 0 && !recording_calls_cut_short(recording);
    bool shown = pull->gathered;
    if ((recording_has_profile(recording) || recording->refused > 0) &&
        !pull_gather(pull, recording, error)) {
        return false;
    }
    /* A moment's checkpoint of a run that failed is not worth an earlier profile. */
    pull->gathered &=
        recording->dumps > 0 || shown || capture_seconds(&pull->capture) >= CHECKPOINT_SECONDS;
    double duration = pull->options->duration;
    if (duration > 0 && capture_seconds(&pull->capture) >= duration - DURATION_GRAIN) {
        pull->capture.facts.features |= CAPTURE_STOPPED;
    }
    uint64_t pc;
    if (qemu_locked_up(&run->qemu, &pc)) {
        return explain_lock_up(run, pc, error);
    }
    if (run->qemu.qmp.shut_down) {
        return error_set(error, "QEMU was ended from outside");
    }
    if (outcome.signal != 0) {
        pull->observer->output(stderr, (const char *)run->qemu.last_words.data,
                               run->qemu.last_words.size);
        return error_set(error, "QEMU was ended by signal %d", outcome.signal);
    }
    return recording->dumps > 0 ||
           error_set(
               error, "the firmware exited with status %d and sent no profile; %s", outcome.status,
               run->hosted ? "call bareprof_start() early, and _mcleanup() before the exit"
                           : "build it with SEMIHOSTING, and call _mcleanup() before the exit");
}

static bool has_lost_events(const struct capture *capture)
{
    VECTOR_FOR_EACH (struct timeline *const, timeline, capture->timelines) {
        struct timeline_reader reader = timeline_read(*timeline);
        for (struct timeline_event event; timeline_next(&reader, &event);) {
            if (event.kind == TIMELINE_GAP) {
                return true;
            }
        }
    }
    return false;
}

static bool finish_from_memory(struct run *run, struct error *error)
{
    struct pull *pull = run->pull;
    struct qmp *qmp = &run->qemu.qmp;
    struct error cause;
    bool stopped = qmp_run(qmp, "stop", &cause);

    /* The firmware may have exited just now. */
    if (!take_packets(run, qmp->closed ? clock_now() + PATIENCE_SECONDS : 0, error)) {
        return false;
    }
    if (run->qemu.ended) {
        return finish_from_dump(run, error);
    }
    if (!stopped) {
        return error_set(error,
                         "%s; if the firmware was waiting for input, end that first with Ctrl-D",
                         cause.message);
    }
    /* After a reset of the chip, what the runtime sent before may be all that there is. */
    struct recording *recording = &run->reader.recording;
    run->complete = read_into(run, recording, error);
    bool ok = (run->complete || (run->hosted && recording_has_profile(recording))) &&
              pull_gather(pull, recording, error);
    if (!qmp->reset && !qmp->shut_down && !run->finished) {
        pull->capture.facts.features |= CAPTURE_STOPPED;
    }
    if (qmp->reset) {
        return error_set(error,
                         "the firmware reset the chip%s; to run on past a reset, add "
                         "-- -action reboot=reset",
                         ok ? ", which ends the profile" : " before it began profiling");
    }
    if (ok) {
        struct target_memory memory = qemu_memory(&run->qemu);
        pull_check_vector(pull, &memory);
    }
    if (ok && !run->hosted && !pull->options->no_drain && has_lost_events(&pull->capture)) {
        pull_say(pull, "the timeline has only what fitted the ring; for the whole run under QEMU, "
                       "build with SEMIHOSTING or give --exact");
    }
    if (ok && run->stalled && run->events > 0) {
        pull_say(pull,
                 "samples stopped coming before the duration was over: the firmware has stopped "
                 "profiling, or keeps interrupts masked");
    }
    return ok;
}

bool pull_from_qemu(struct pull *pull, struct error *error)
{
    struct run run = {.pull = pull};
    dump_reader_init(&run.reader, pull_check(pull));
    run.reader.trusting = true;
    bool ok = start(&run, error) && follow(&run, error) &&
              (run.qemu.ended ? finish_from_dump(&run, error) : finish_from_memory(&run, error));
    pull->capture.facts.features |= CAPTURE_EMULATED;
    if (pull->gathered && !run.complete) {
        pull->capture.facts.features |= CAPTURE_STOPPED;
        if (!ok) {
            error_append(error, ". The last second or so is missing from the profile");
        }
    }
    pull_say_recording(pull, &run.reader.recording);
    qemu_destroy(&run.qemu);
    dump_reader_free(&run.reader);
    return ok;
}
