/* Finding the runtime on the chip, and catching it as it starts. */
#include "base/memory.h"
#include "capture/drain.h"
#include "capture/drain_read.h"
#include "cli/gmonpull/probe.h"
#include "cli/gmonpull/progress.h"
#include "os/clock.h"

#define BOOT_SECONDS 4.0 /* for firmware to reach bareprof_start, unless --duration is longer */
#define POLL_SECONDS 0.05

static bool has_magic(struct probe *probe)
{
    uint32_t magic = 0;
    struct error ignored;
    const struct target_memory *memory = &probe->link->memory;
    memory->read(memory->context, probe->pull->control_address, &magic, sizeof magic, &ignored);
    return magic != 0;
}

/* Lets the firmware run up to bareprof_start, and holds it there. */
static bool catch_start(struct probe *probe, const struct drain_settings *settings, double deadline,
                        bool *prepared, struct error *error)
{
    struct debug_link *link = probe->link;
    probe->at_rest = true;
    if (!probe_check_code(probe, 0, 0, error)) {
        return false;
    }
    probe->at_rest = false;
    if (link->state == DEBUG_STOPPED) {
        link->state = DEBUG_HELD;
    }
    probe_break_at(probe, &probe->at_start, "bareprof_start");
    probe_catch_exit(probe);

    /* A target that we met as it ran may be past the breakpoint already. */
    bool started = false;
    while (probe->at_start.set && link->state != DEBUG_STOPPED && !started &&
           clock_now() < deadline && !interrupt_requested()) {
        if (!probe_run(probe, probe->flashed ? POLL_SECONDS : 10 * POLL_SECONDS, error) ||
            !probe_visit(probe, error)) {
            return false;
        }
        started = !probe->flashed && has_magic(probe);
    }

    struct debug_registers registers;
    bool caught = probe->at_start.set && link->state != DEBUG_RUNNING &&
                  link->operations->read_registers(link, false, &registers, error) &&
                  registers.pc == probe->at_start.address;
    probe_unbreak(probe, &probe->at_start);
    if (caught) {
        link->state = DEBUG_HELD;
        probe->held_since = clock_now();
        *prepared = !has_magic(probe);
    }
    return (!*prepared || drain_prepare(&link->memory, settings, error)) &&
           probe_run(probe, POLL_SECONDS / 10, error);
}

static bool read_control(struct probe *probe, struct bareprof_control *control, struct error *error)
{
    return probe_visit(probe, error) &&
           drain_read_control(&probe->link->memory, probe->pull->control_address, control,
                              error) &&
           probe_check_control(probe, control, error);
}

/* The wrong firmware is the likeliest cause of any trouble with the control block. */
static bool explain(struct probe *probe, struct error *error)
{
    struct error other;
    if (probe->link->broken) {
        return false;
    }
    if (!probe_check_code(probe, 0, 0, &other)) {
        *error = other;
    } else if (probe->link->state == DEBUG_STOPPED) {
        probe_report_stop(probe);
    }
    return false;
}

bool probe_find_runtime(struct probe *probe, const struct drain_settings *settings,
                        struct bareprof_control *control, bool *prepared, struct error *error)
{
    struct debug_link *link = probe->link;
    double deadline = clock_now() + PROBE_RETRY_SECONDS;
    *prepared = false;
    progress_status("waiting for the runtime");

    /* A GDB server has halted the target anyway, as often as not at reset. */
    if (probe->flashed || (link->reads_need_halt && link->state != DEBUG_RUNNING &&
                           !has_magic(probe) && !has_magic(probe))) {
        deadline = clock_now() + (probe->flashed ? MAX(BOOT_SECONDS, probe->pull->options->duration)
                                                 : PROBE_RETRY_SECONDS);
        if (!catch_start(probe, settings, deadline, prepared, error)) {
            return false;
        }
        deadline = *prepared ? clock_now() + PROBE_RETRY_SECONDS : deadline;
    }

    while (!read_control(probe, control, error)) {
        if (link->broken || clock_now() > deadline || interrupt_requested() ||
            !probe_run(probe, POLL_SECONDS, error)) {
            return explain(probe, error);
        }
    }
    uint64_t high = (uint64_t)control->address_high << 32;
    return probe->flashed ||
           probe_check_code(probe, high | control->code_start, high | control->code_end, error);
}
