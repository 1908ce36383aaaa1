#include "pull/probe_earlier.h"

#include "capture/drain_read.h"
#include "pull/probe_owner.h"

#define ATTEMPTS 10 /* a drain doubts an empty table or a short count the first few times */

enum drain_standstill probe_standstill(struct probe *probe)
{
    if (probe->link->state == DEBUG_RUNNING) {
        return DRAIN_NO_SAMPLES;
    }
    const struct image_function *function = probe_stopped_in(probe);
    bool in_runtime = function != NULL && (function->flags & IMAGE_FUNCTION_RUNTIME);

    /* A server's reset may have come in the middle of a sample, and hides where. */
    bool at_reset = function != NULL && function->address == image_facts(probe->pull->image)->reset;
    return in_runtime || at_reset ? DRAIN_HALTED_IN_RUNTIME : DRAIN_HALTED;
}

static bool add_earlier(struct probe *probe, uint32_t core, struct capture *sum,
                        struct error *error)
{
    struct drain_settings settings = {.address = pull_control_address(probe->pull, core)};
    struct bareprof_control control;
    if (!probe_read_control(probe, core, &control, error)) {
        return false;
    }
    struct drain drain;
    drain_init(&drain, &probe->link->memory, &settings, &control, false);
    enum drain_standstill standstill = probe_standstill(probe);
    bool ok = false;
    for (unsigned attempt = 0; !ok && attempt < ATTEMPTS; attempt++) {
        ok = drain_read_as_it_stands(&drain, standstill, error);
    }
    ok = ok && drain_result(&drain, sum, error);
    drain_free(&drain);
    return ok;
}

bool probe_save_earlier(struct probe *probe, struct error *error)
{
    if (probe->earlier_saved) {
        return true;
    }
    struct capture capture;
    capture_init(&capture);
    bool ok = true;
    for (uint32_t core = 0; ok && core < probe->pull->cores; core++) {
        bool started = core == 0 || pull_core_has_started(probe->pull, &probe->link->memory, core);
        ok = !started || add_earlier(probe, core, &capture, error);
    }
    probe->earlier_saved = ok && pull_save_earlier(probe->pull, &capture, error);
    capture_free(&capture);
    return probe->earlier_saved;
}

bool probe_prepare_to_flash(struct probe *probe, struct error *error)
{
    struct bareprof_control control;
    struct error ignored;
    if (!probe->pull->has_runtime || !probe_visit(probe, &ignored) ||
        !drain_read_control(&probe->link->memory, probe->pull->control_address, &control,
                            &ignored)) {
        return true;
    }
    return probe_check_vacant(probe, control.owner, error) && probe_hold(probe, error) &&
           (probe_save_earlier(probe, error) || error->code != ERROR_NOT_SAVED);
}
