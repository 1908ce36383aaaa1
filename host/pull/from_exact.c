/* --qemu with no runtime, or with --exact: the plugin counts everything, and writes the capture. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "capture/capture_file.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/replace.h"
#include "pull/machine.h"
#include "pull/plan.h"

#define STEP_SECONDS 0.05
#define LIVE_CHECKPOINT_SECONDS 0.25
#define CHECKPOINT_SECONDS 2.0
#define LARGEST_RESULT 0x7fffffffU

struct run {
    struct pull *pull;
    struct board board;
    struct qemu qemu;
};

/* QEMU's names are the compilers' with a suffix. */
static enum capture_cycle_model model_of(const char *type)
{
    enum capture_cycle_model found = CAPTURE_NO_CYCLES;
    for (enum capture_cycle_model model = CAPTURE_CORTEX_M0; model < CAPTURE_CYCLE_MODELS;
         model++) {
        const char *name = capture_cycle_model_name(model);
        if (strncmp(type, name, strlen(name)) == 0 && type[strlen(name)] == '-') {
            found = model;
        }
    }
    return found;
}

static char *path_of(const struct run *run, const char *name)
{
    return string_format("%s/%s", run->qemu.folder.path, name);
}

static bool write_plan(struct qemu *qemu, void *context, struct error *error)
{
    const struct run *run = context;
    const struct pull_options *options = run->pull->options;
    char *type = qmp_cpu_type(&qemu->qmp, error);
    bool ok = type != NULL && machine_check_cpu(run->pull, type, error);
    if (ok) {
        unsigned shift = run->board.icount_shift;
        struct plan_header header = {
            .cycle_model = options->cpu != CAPTURE_NO_CYCLES ? options->cpu : model_of(type),
            .shift = shift,
            .duration = (uint64_t)llround(options->duration * 1e9) >> shift,
            .checkpoint_seconds = options->live ? LIVE_CHECKPOINT_SECONDS : CHECKPOINT_SECONDS,
        };
        struct buffer bytes = {0};
        char *path = path_of(run, PLAN_FILE);
        ok = plan_encode(run->pull, header, &bytes, error) &&
             file_replace(path, bytes.data, bytes.size, error);
        free(path);
        buffer_free(&bytes);
    }
    free(type);
    return ok;
}

/* Replaces what was gathered before, unless it fails. */
static bool gather(struct run *run, const char *name, struct error *error)
{
    char *path = path_of(run, name);
    struct file_view file = {0};
    struct capture fresh;
    capture_init(&fresh);
    bool ok = file_view_open(&file, path, LARGEST_RESULT, error) &&
              capture_file_decode(file.data, file.size, &fresh, error);
    capture_free(ok ? &run->pull->capture : &fresh);
    if (ok) {
        run->pull->capture = fresh;
        run->pull->gathered = true;
        remove(path);
    }
    file_view_close(&file);
    free(path);
    return ok;
}

static void follow(struct run *run)
{
    struct pull *pull = run->pull;
    const struct qmp *qmp = &run->qemu.qmp;
    do {
        qemu_run(&run->qemu, clock_now() + STEP_SECONDS, NULL);
        struct error none_yet;
        if (pull_progress_due(pull) && gather(run, PLAN_CHECKPOINT_FILE, &none_yet)) {
            pull_progress(pull, &pull->capture);
        }
    } while (!run->qemu.ended && !qmp->reset && !qmp->shut_down && !interrupt_requested());
}

static bool explain_loss(struct run *run, struct error *error)
{
    struct qemu *qemu = &run->qemu;
    run->pull->observer->output(stderr, (const char *)qemu->last_words.data, qemu->last_words.size);
    if (!qemu->ended) {
        error_set(error, "QEMU does not answer; if the firmware was waiting for input, end that "
                         "first with Ctrl-D");
    } else if (qemu->outcome.signal != 0) {
        error_set(error, "QEMU was ended by signal %d", qemu->outcome.signal);
    } else {
        error_set(error, "QEMU ended before anything was counted");
    }
    return run->pull->gathered &&
           error_append(error, ". The end of the run is missing from the profile");
}

static bool finish(struct run *run, struct error *error)
{
    struct pull *pull = run->pull;
    struct qemu *qemu = &run->qemu;
    bool by_itself = qemu->ended;
    bool reset = qemu->qmp.reset;
    bool powered_off = qemu->qmp.shut_down && !by_itself;
    qemu_quit(qemu);
    qemu_run(qemu, 0, NULL);

    /* The plugin takes any abort of QEMU's for a lock-up. */
    uint64_t pc;
    bool locked_up = qemu_locked_up(qemu, &pc);
    bool whole = gather(run, PLAN_RESULT_FILE, error) && (qemu->outcome.signal == 0 || locked_up);
    if (!whole) {
        pull->capture.facts.features &= ~(uint64_t)CAPTURE_FAULTED;
        gather(run, PLAN_CHECKPOINT_FILE, error);
    }
    if ((whole || locked_up) && pull->capture.samples.count == 0) {
        return error_set(error,
                         "the CPU never reached the code of %s; is it linked for the memory of %s?",
                         pull->options->elf_path, run->board.name);
    }
    if (!whole) {
        return explain_loss(run, error);
    }
    if (pull->capture.facts.features & CAPTURE_FAULTED) {
        return true;
    }
    pull->firmware_status = qemu->outcome.status;
    if (!by_itself && !reset && !powered_off) {
        pull->capture.facts.features |= CAPTURE_STOPPED;
    }
    return !reset || error_set(error, "the firmware reset the chip, which ends the profile; to run "
                                      "on past a reset, add -- -action reboot=reset");
}

static bool check_options(const struct pull *pull, struct error *error)
{
    const struct pull_options *options = pull->options;
    if (options->rate_hz != 0 || options->no_drain) {
        return error_set(error, "%s has no bearing on an exact profile, which takes no samples%s",
                         options->no_drain ? "--no-drain" : "--rate",
                         pull->has_runtime ? "" : "; to sample, build with the bareprof runtime");
    }
    return options->cpu == CAPTURE_NO_CYCLES || image_facts(pull->image)->cortex_m ||
           error_set(error, "%s: not built for a Cortex-M, so --cpu %s cannot count its cycles",
                     options->elf_path, capture_cycle_model_name(options->cpu));
}

bool pull_exactly(struct pull *pull, struct error *error)
{
    struct run run = {.pull = pull};
    struct qemu_options options = {.before_counting = write_plan, .context = &run};
    bool ok =
        check_options(pull, error) && machine_start(pull, options, &run.board, &run.qemu, error);
    if (ok) {
        follow(&run);
        ok = finish(&run, error);
    }
    qemu_destroy(&run.qemu);
    return ok;
}
