/* Firmware with no runtime: the host takes the samples, from DWT_PCSR or by halting. */
#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "os/clock.h"
#include "pull/probe_pcsr.h"
#include "pull/probe_stack.h"
#include "transport/openocd.h"

#define HALTING_HZ 500 /* of the time that the target runs; the halts come on top */
#define UNWATCHED_SECONDS 0.02
#define LATE_HALTS_TO_BE_SURE 8

struct sampler {
    struct probe *probe;
    struct pcsr pcsr;
    struct stack_reader *stacks; /* NULL unless they were asked for */
    struct tally bursts;
    struct tally singles;
    uint32_t random;
};

static void publish(const struct sampler *sampler, struct capture *capture)
{
    bool mostly_bursts = sampler->bursts.taken > sampler->singles.taken;
    tally_publish(mostly_bursts ? &sampler->singles : &sampler->bursts, capture);
    tally_publish(mostly_bursts ? &sampler->bursts : &sampler->singles, capture);
    capture->facts.features |= sampler->pcsr.present ? CAPTURE_BY_PCSR : CAPTURE_BY_HALTING;
    capture->facts.features |= sampler->stacks != NULL ? CAPTURE_HAS_STACKS : 0;
}

static bool glimpse(struct probe *probe, struct tally *tally, struct error *error)
{
    uint64_t pc;
    double start = clock_now();
    bool ok = openocd_glimpse_pc(probe->link, &pc, error);
    probe->held_seconds += clock_now() - start;
    if (ok && probe->link->state == DEBUG_RUNNING) {
        tally_add(tally, pc, NO_INDEX, 1);
    }
    return ok;
}

static bool sample_once(void *context, struct error *error)
{
    struct sampler *sampler = context;
    struct tally *tally = &sampler->singles;
    if (sampler->pcsr.present) {
        return pcsr_read(&sampler->pcsr, tally, error);
    }
    struct debug_link *link = sampler->probe->link;
    if (!link->reads_need_halt && sampler->stacks == NULL) {
        return glimpse(sampler->probe, tally, error);
    }
    struct debug_registers registers;
    if (!probe_hold(sampler->probe, error) ||
        !link->operations->read_registers(link, sampler->stacks != NULL, &registers, error)) {
        return false;
    }
    if (link->state == DEBUG_HELD) {
        uint32_t caller = sampler->stacks != NULL
                              ? stack_reader_walk(sampler->stacks, &registers, &tally->samples)
                              : NO_INDEX;
        tally_add(tally, registers.pc, caller, 1);
    }
    return true;
}

/* One sample at a random point of each period, so that no rhythm in the firmware can hide. */
static double gap_seconds(struct sampler *sampler)
{
    uint32_t rate_hz = sampler->probe->pull->options->rate_hz;
    if (rate_hz == 0 && sampler->pcsr.present) {
        return 0;
    }
    const struct tally *tally = &sampler->singles;
    sampler->random = sampler->random * 1664525U + 1013904223U;
    double period = 1.0 / (rate_hz != 0 ? rate_hz : HALTING_HZ);
    double offset = period * sampler->random * 0x1p-32;
    double gap = period * (double)(tally->taken + tally->unanswered) + offset - tally->seconds;
    return MAX(gap, offset / 2);
}

static bool await_next_sample(struct sampler *sampler, struct error *error)
{
    double seconds = gap_seconds(sampler);
    if (sampler->pcsr.present || seconds > UNWATCHED_SECONDS) {
        return probe_run(sampler->probe, seconds, error);
    }
    /* The halt that follows will notice a stop, which saves an exchange with the probe. */
    bool ok = probe_release(sampler->probe, error);
    clock_pause(seconds);
    return ok;
}

static void show_progress(const struct sampler *sampler)
{
    if (pull_progress_due(sampler->probe->pull)) {
        struct capture so_far;
        capture_init(&so_far);
        publish(sampler, &so_far);
        pull_progress(sampler->probe->pull, &so_far);
        capture_free(&so_far);
    }
}

/* Such a server chooses the moment of each sample, in a rhythm of its own. */
static bool halts_late(const struct probe *probe, uint64_t least)
{
    return probe->late_halts >= least && probe->late_halts > probe->halts / 4;
}

static bool gather(struct sampler *sampler, struct error *error)
{
    struct probe *probe = sampler->probe;
    double duration = probe->pull->options->duration;
    double end = duration == 0 ? INFINITY : clock_now() + duration;
    while (probe->link->state != DEBUG_STOPPED && !interrupt_requested() && clock_now() < end &&
           !halts_late(probe, LATE_HALTS_TO_BE_SURE)) {
        show_progress(sampler);
        double start = probe_clock(probe);
        struct tally *tally = &sampler->bursts;
        if (!pcsr_burst(&sampler->pcsr, end - clock_now(), tally, error)) {
            start = probe_clock(probe);
            tally = &sampler->singles;
            if (probe->link->broken || !await_next_sample(sampler, error) ||
                !probe_retry(probe, sample_once, sampler, error)) {
                return false;
            }
        }
        tally->seconds += probe_clock(probe) - start;
    }
    return true;
}

static bool choose_method(struct sampler *sampler, struct error *error)
{
    struct probe *probe = sampler->probe;
    const char *why = "this debug server reads only a halted core";
    if (probe->pull->options->stacks) {
        why = "stacks need that";
        sampler->stacks = stack_reader_create(probe->pull->image, &probe->link->memory, error);
        if (sampler->stacks == NULL) {
            return false;
        }
    } else if (!probe->link->reads_need_halt) { /* which only OpenOCD offers */
        why = "the core has no DWT_PCSR to read";
        if (!pcsr_open(&sampler->pcsr, probe, error)) {
            return false;
        }
    }
    if (sampler->pcsr.present) {
        pull_say(probe->pull, "the firmware has no runtime: sampling DWT_PCSR, with no halt");
    } else if (probe->link->state != DEBUG_STOPPED) {
        pull_say(probe->pull,
                 "the firmware has no runtime: sampling by halting, since %s. This disturbs the "
                 "firmware's timing",
                 why);
    }
    return true;
}

bool probe_sample(struct probe *probe, struct error *error)
{
    struct pull *pull = probe->pull;
    if (probe->link->halts_on_connect) {
        probe_take_over(probe);
    }
    probe->at_rest = probe->link->state != DEBUG_RUNNING;
    if (!probe_check_code(probe, 0, 0, error) || !probe_visit(probe, error)) {
        return false;
    }
    probe_catch_exit(probe);

    struct sampler sampler = {.probe = probe};
    capture_init(&sampler.bursts.samples);
    capture_init(&sampler.singles.samples);
    bool ok = choose_method(&sampler, error) && gather(&sampler, error);
    if (ok && probe->link->state == DEBUG_STOPPED) {
        probe_report_stop(probe);
    } else if (sampler.singles.unanswered > sampler.singles.taken / 100) {
        pull_say(probe->pull,
                 "%" PRIu64 " reads of DWT_PCSR gave no PC, and their time is left out: the core "
                 "was asleep, in secure code or in a semihosting call",
                 sampler.singles.unanswered);
    }
    publish(&sampler, &pull->capture);
    pull->capture.facts.features |= probe->exited ? 0 : CAPTURE_STOPPED;
    pull->gathered = pull->capture.samples.count > 0;
    if (ok && halts_late(probe, 2)) {
        pull->gathered = false;
        ok = error_set(error,
                       "this GDB server takes over %.0f ms to halt the core, as st-util does, so "
                       "its samples would give wrong times. Use --openocd, which drives an "
                       "ST-Link too, or build the firmware with the runtime",
                       PROBE_HALT_SECONDS * 1000);
    }
    pcsr_close(&sampler.pcsr);
    stack_reader_destroy(sampler.stacks);
    capture_free(&sampler.bursts.samples);
    capture_free(&sampler.singles.samples);
    return ok &&
           (pull->gathered ||
            error_set(error, "no sample was taken: firmware with no runtime must be running"));
}
