#include "pull/probe.h"

#include <inttypes.h>

#include "os/clock.h"

#define RETRY_PAUSE_SECONDS 0.005 /* and longer each time */

enum {
    LEAST_ATTEMPTS = 8
}; /* however slow the probe is */
enum {
    THUMB_SEMIHOSTING_CALL = 0xbeab,
    RISCV_A0 = 10
};

void probe_begin(struct probe *probe, struct pull *pull, struct debug_link *link)
{
    *probe = (struct probe){.pull = pull, .link = link, .held_since = clock_now()};
}

void probe_end(struct probe *probe)
{
    struct error ignored;
    if ((probe->at_start.set || probe->at_exit.set) && probe_visit(probe, &ignored)) {
        probe_unbreak(probe, &probe->at_start);
        probe_unbreak(probe, &probe->at_exit);
    }
    probe->link->operations->close(probe->link);
}

double probe_clock(const struct probe *probe)
{
    return (probe->link->state == DEBUG_HELD ? probe->held_since : clock_now()) -
           probe->held_seconds;
}

static bool is_at_our_breakpoint(struct probe *probe)
{
    struct debug_registers registers;
    struct error ignored;
    return (probe->at_start.set || probe->at_exit.set) &&
           probe->link->operations->read_registers(probe->link, false, &registers, &ignored) &&
           ((probe->at_start.set && registers.pc == probe->at_start.address) ||
            (probe->at_exit.set && registers.pc == probe->at_exit.address));
}

bool probe_hold(struct probe *probe, struct error *error)
{
    if (probe->link->state != DEBUG_RUNNING) {
        return true;
    }
    probe->held_since = clock_now();
    if (!probe->link->operations->halt(probe->link, error)) {
        return false;
    }
    double late = clock_now() - probe->held_since - PROBE_HALT_SECONDS;
    probe->halts++;
    if (late > 0 && probe->link->halts_on_connect) {
        probe->late_halts++;
        probe->held_since += late;
    }
    /* A GDB server would meet the breakpoint again, but OpenOCD's `resume` steps over it. */
    if (!probe->link->halts_on_connect && is_at_our_breakpoint(probe)) {
        probe->link->state = DEBUG_STOPPED;
    }
    return true;
}

bool probe_visit(struct probe *probe, struct error *error)
{
    return !probe->link->reads_need_halt || probe_hold(probe, error);
}

void probe_take_over(struct probe *probe)
{
    if (probe->link->state == DEBUG_STOPPED) {
        probe->link->state = DEBUG_HELD;
        probe->held_since = clock_now();
    }
}

bool probe_release(struct probe *probe, struct error *error)
{
    if (probe->link->state == DEBUG_HELD) {
        if (!probe->link->operations->resume(probe->link, error)) {
            return false;
        }
        probe->held_seconds += clock_now() - probe->held_since;
    }
    return true;
}

bool probe_run(struct probe *probe, double seconds, struct error *error)
{
    struct debug_link *link = probe->link;
    if (!probe_release(probe, error)) {
        return false;
    }
    if (link->state == DEBUG_STOPPED) {
        clock_pause(seconds);
        return true;
    }
    return link->operations->wait(link, seconds, error);
}

bool probe_retry(struct probe *probe, bool (*attempt)(void *context, struct error *error),
                 void *context, struct error *error)
{
    double deadline = clock_now() + PROBE_RETRY_SECONDS;
    for (unsigned attempts = 1; !probe_visit(probe, error) || !attempt(context, error);
         attempts++) {
        bool spent = attempts >= LEAST_ATTEMPTS && clock_now() > deadline;
        if (probe->link->broken || spent ||
            !probe_run(probe, RETRY_PAUSE_SECONDS * attempts, error)) {
            return false;
        }
    }
    return true;
}

bool probe_break_at(struct probe *probe, struct probe_breakpoint *breakpoint, const char *function)
{
    struct image_symbol symbol;
    struct error ignored;
    if (image_find_symbol(probe->pull->image, function, &symbol)) {
        breakpoint->address = symbol.address;
        breakpoint->set =
            probe->link->operations->breakpoint(probe->link, symbol.address, true, &ignored);
    }
    return breakpoint->set;
}

void probe_unbreak(struct probe *probe, struct probe_breakpoint *breakpoint)
{
    struct error ignored;
    if (breakpoint->set) {
        probe->link->operations->breakpoint(probe->link, breakpoint->address, false, &ignored);
        breakpoint->set = false;
    }
}

void probe_catch_exit(struct probe *probe)
{
    struct image_symbol symbol;
    bool has_librdimon =
        image_find_symbol(probe->pull->image, "initialise_monitor_handles", &symbol);
    if (probe->link->state != DEBUG_STOPPED && !probe->at_exit.set) {
        probe_break_at(probe, &probe->at_exit, has_librdimon ? "_exit" : "bareprof_semihost_exit");
    }
}

static const struct image_function *function_at(const struct image *image, uint64_t pc)
{
    size_t count;
    uint32_t index = image_function_at(image, pc);
    return index == NO_INDEX ? NULL : &image_functions(image, &count)[index];
}

const struct image_function *probe_stopped_in(struct probe *probe)
{
    struct debug_registers registers;
    struct error ignored;
    return probe->link->operations->read_registers(probe->link, false, &registers, &ignored)
               ? function_at(probe->pull->image, registers.pc)
               : NULL;
}

void probe_report_stop(struct probe *probe)
{
    struct debug_link *link = probe->link;
    struct debug_registers registers;
    struct error ignored;
    if (!link->operations->read_registers(link, true, &registers, &ignored)) {
        pull_say(probe->pull, "the target is halted");
        return;
    }
    if (probe->at_exit.set && registers.pc == probe->at_exit.address) {
        bool riscv = link->family == DEBUG_RISCV32 || link->family == DEBUG_RISCV64;
        probe->pull->firmware_status = (int)(int32_t)registers.general[riscv ? RISCV_A0 : 0];
        probe->exited = true;
        return;
    }
    const struct image_function *function = function_at(probe->pull->image, registers.pc);
    uint64_t instruction = 0;
    image_number(probe->pull->image, registers.pc, 2, &instruction);
    pull_say(probe->pull, "the target is halted at 0x%08" PRIx64 ", in %s%s", registers.pc,
             function != NULL ? function->name : "no known function",
             link->family == DEBUG_CORTEX_M && instruction == THUMB_SEMIHOSTING_CALL
                 ? ", by a semihosting call: turn semihosting on in the debug server"
                 : "");
}
