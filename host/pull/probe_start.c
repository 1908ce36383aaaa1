/* Finding the runtime on the chip, and catching it as it starts. */
#include "base/cursor.h"
#include "base/memory.h"
#include "capture/drain.h"
#include "capture/drain_read.h"
#include "os/clock.h"
#include "pull/probe_earlier.h"
#include "pull/probe_owner.h"

#define BOOT_SECONDS 4.0 /* for firmware to reach bareprof_start, unless --duration is longer */
#define POLL_SECONDS 0.05
#define HALTING_POLL_SECONDS 0.5

struct search {
    struct probe *probe;
    struct bareprof_control *control;
};

/* Neither a failed read nor a single read of zeros counts as the lack of it. */
static bool lacks_magic(struct probe *probe)
{
    struct buffer word = {0};
    struct error ignored;
    bool read =
        drain_read(&probe->link->memory, probe->pull->control_address, 4, NULL, &word, &ignored);
    struct cursor cursor = cursor_over(word.data, word.size);
    uint32_t magic = cursor_u32(&cursor);
    buffer_free(&word);
    return read && magic != BAREPROF_MAGIC;
}

/* Lets the firmware run until it is at bareprof_start, or is seen to be past it. */
static bool run_to_start(struct probe *probe, struct error *error)
{
    double deadline =
        probe_clock(probe) + (probe->flashed ? MAX(BOOT_SECONDS, probe->pull->options->duration)
                                             : PROBE_RETRY_SECONDS / 2);
    do {
        if (!probe_run(probe, probe->flashed ? POLL_SECONDS : HALTING_POLL_SECONDS, error) ||
            !probe_visit(probe, error)) {
            return false;
        }
    } while (probe->link->state != DEBUG_STOPPED && probe_clock(probe) < deadline &&
             !interrupt_requested() && (probe->flashed || lacks_magic(probe)));
    return true;
}

static bool prepare_cores(struct probe *probe, struct drain_settings settings, struct error *error)
{
    bool ok = true;
    for (uint32_t core = 0; ok && core < probe->pull->cores; core++) {
        settings.address = pull_control_address(probe->pull, core);
        ok = drain_prepare(&probe->link->memory, &settings, error);
    }
    return ok;
}

static bool check_at_rest(struct probe *probe, struct error *error)
{
    probe->at_rest = true;
    probe->code_checked = probe_check_code(probe, 0, 0, error);
    probe->at_rest = false;
    return probe->code_checked;
}

static bool catch_start(struct probe *probe, const struct drain_settings *settings, bool *prepared,
                        struct error *error)
{
    struct debug_link *link = probe->link;

    /* A core outside the ELF may be in a boot ROM that has yet to map the flash, as on an RP2040.
     */
    if (probe_stopped_in(probe) != NULL && !check_at_rest(probe, error)) {
        return false;
    }
    probe_take_over(probe);
    probe_catch_exit(probe);
    if (!probe_break_at(probe, &probe->at_start, "bareprof_start")) {
        pull_say(probe->pull,
                 "no hardware breakpoint is free, so the profile starts a moment after boot");
        return probe_run(probe, POLL_SECONDS, error);
    }
    if (!run_to_start(probe, error)) {
        return false;
    }

    struct debug_registers registers;
    bool caught = link->state != DEBUG_RUNNING &&
                  link->operations->read_registers(link, false, &registers, error) &&
                  registers.pc == probe->at_start.address;
    probe_unbreak(probe, &probe->at_start);
    if (caught) {
        probe_take_over(probe);
        if (!probe->code_checked && !check_at_rest(probe, error)) {
            return false;
        }
        *prepared = lacks_magic(probe);
    }
    return (!*prepared || prepare_cores(probe, *settings, error)) &&
           probe_run(probe, POLL_SECONDS / 10, error);
}

static bool read_control(void *context, struct error *error)
{
    struct search *search = context;
    return probe_read_control(search->probe, 0, search->control, error);
}

/* The wrong firmware is the likeliest cause of any trouble with the control block. */
static bool explain(struct probe *probe, struct error *error)
{
    struct error other;
    if (probe->link->broken) {
        return false;
    }
    if (!probe->flashed && !probe_check_code(probe, 0, 0, &other)) {
        *error = other;
    } else if (probe->link->state == DEBUG_STOPPED) {
        probe_report_stop(probe);
    } else if (error->code == ERROR_NOT_STARTED) {
        error_append(error, ". If the firmware does, RAM reads as zeros: " PROBE_SLEEP_ADVICE);
    }
    return false;
}

bool probe_find_runtime(struct probe *probe, const struct drain_settings *settings,
                        struct bareprof_control *control, bool *prepared, struct error *error)
{
    struct debug_link *link = probe->link;
    *prepared = false;
    pull_status(probe->pull, "waiting for the runtime");

    /* A GDB server has halted the target anyway, as often as not at reset. */
    bool from_boot = probe->flashed || (link->halts_on_connect && lacks_magic(probe));
    if (from_boot && !catch_start(probe, settings, prepared, error)) {
        return false;
    }
    if (!probe_retry(probe, read_control, &(struct search){probe, control}, error)) {
        return explain(probe, error);
    }

    /* A GDB server does not say if the target was halted, or reset as we came. Once it runs again,
     * its own start-up code may erase the profile. A failed read is made up for later. */
    probe->earlier_saved |= *prepared;
    if (!from_boot && link->halts_on_connect && link->state == DEBUG_HELD &&
        control->state == BAREPROF_RUNNING && !probe_save_earlier(probe, error) &&
        error->code == ERROR_NOT_SAVED) {
        return false;
    }
    if (!probe_check_vacant(probe, control->owner, error)) {
        return false;
    }
    uint64_t high = (uint64_t)control->address_high << 32;
    return probe->code_checked || probe_check_code(probe, high | control->code[0].start,
                                                   high | control->code[0].end, error);
}
