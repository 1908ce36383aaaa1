/* Firmware with no runtime: the host takes the samples, from DWT_PCSR or by halting. */
#include <inttypes.h>

#include "base/memory.h"
#include "cli/gmonpull/probe.h"
#include "cli/gmonpull/probe_stack.h"
#include "cli/gmonpull/progress.h"
#include "cli/program.h"
#include "os/clock.h"

#define DWT_PCSR 0xe000101cU
#define DEMCR 0xe000edfcU
#define DEMCR_TRCENA (1U << 24)

#define NANOSECONDS 1e9
#define HALTING_HZ 500   /* of the time that the target runs; the halts come on top */
#define BATCH_SECONDS 0.1

enum { FIRST_BATCH = 16, LARGEST_BATCH = 4096 };

struct sampler {
    struct probe *probe;
    struct stack_reader *stacks; /* NULL unless they were asked for */
    bool by_pcsr;
    size_t batch;
    uint32_t random;
    struct capture samples; /* their period is known only at the end */
    uint64_t taken;
    uint64_t unanswered; /* reads of PCSR that gave no PC */
    double began;        /* by probe_clock */
    double seconds;
};

static bool is_pc(uint32_t pcsr)
{
    return pcsr != 0 && pcsr != UINT32_MAX;
}

static void add(struct sampler *sampler, uint64_t pc, uint32_t caller)
{
    struct capture_sample sample = {.pc = pc & ~UINT64_C(1), .caller = caller, .period = 1, .events = 1};
    capture_add_sample(&sampler->samples, sample);
    sampler->taken++;
}

static void publish(const struct sampler *sampler, struct capture *capture)
{
    double period = sampler->seconds * NANOSECONDS / (double)MAX(sampler->taken + sampler->unanswered, 1);
    capture_merge(capture, &sampler->samples);
    capture->facts.timer_hz = (uint64_t)NANOSECONDS;
    capture->facts.period = (uint32_t)MAX(MIN(period, UINT32_MAX), 1);
    capture->facts.features |= sampler->by_pcsr ? CAPTURE_BY_PCSR : CAPTURE_BY_HALTING;
    capture->facts.features |= sampler->stacks != NULL ? CAPTURE_HAS_STACKS : 0;
    VECTOR_FOR_EACH (struct capture_sample, sample, capture->samples) {
        sample->period = (uint32_t)capture->facts.period;
    }
}

/* PCSR is optional, needs tracing on, and may be barred. */
static bool try_pcsr(void *context, struct error *error)
{
    struct sampler *sampler = context;
    struct debug_link *link = sampler->probe->link;
    const struct target_memory *memory = &link->memory;
    uint8_t demcr[4];
    uint32_t words[FIRST_BATCH];
    if (!memory->read(memory->context, DEMCR, demcr, sizeof demcr, error)) {
        return false;
    }
    if (!(demcr[3] & DEMCR_TRCENA >> 24)) {
        demcr[3] |= DEMCR_TRCENA >> 24;
        if (!memory->write(memory->context, DEMCR, demcr, sizeof demcr, error)) {
            return false;
        }
    }
    bool readable = link->operations->read_often(link, DWT_PCSR, words, COUNT_OF(words), error);
    for (size_t i = 0; readable && i < COUNT_OF(words); i++) {
        sampler->by_pcsr |= is_pc(words[i]);
    }
    return !link->broken;
}

static bool sample_pcsr(void *context, struct error *error)
{
    struct sampler *sampler = context;
    struct debug_link *link = sampler->probe->link;
    uint32_t words[LARGEST_BATCH];
    double start = clock_now();
    if (!link->operations->read_often(link, DWT_PCSR, words, sampler->batch, error)) {
        return false;
    }
    for (size_t i = 0; i < sampler->batch; i++) {
        if (is_pc(words[i])) {
            add(sampler, words[i], NO_INDEX);
        } else {
            sampler->unanswered++;
        }
    }
    if (sampler->probe->pull->options->rate_hz == 0) {
        double fitting = (double)sampler->batch * BATCH_SECONDS / (clock_now() - start);
        sampler->batch = (size_t)MAX(MIN(fitting, LARGEST_BATCH), 1);
    }
    return true;
}

static bool sample_halted(void *context, struct error *error)
{
    struct sampler *sampler = context;
    struct debug_link *link = sampler->probe->link;
    struct debug_registers registers;
    if (!probe_hold(sampler->probe, error) ||
        !link->operations->read_registers(link, sampler->stacks != NULL, &registers, error)) {
        return false;
    }
    if (link->state == DEBUG_HELD) {
        add(sampler, registers.pc,
            sampler->stacks != NULL ? stack_reader_walk(sampler->stacks, &registers, &sampler->samples)
                                    : NO_INDEX);
    }
    return true;
}

/* Random, so that no rhythm in the firmware can hide. */
static double gap_seconds(struct sampler *sampler)
{
    uint32_t rate_hz = sampler->probe->pull->options->rate_hz;
    if (rate_hz == 0 && sampler->by_pcsr) {
        return 0;
    }
    double period = 1.0 / (rate_hz != 0 ? rate_hz : HALTING_HZ);
    sampler->random = sampler->random * 1664525U + 1013904223U;
    double due = sampler->began +
                 period * ((double)(sampler->taken + sampler->unanswered) + sampler->random * 0x1p-32);
    return MAX(due - probe_clock(sampler->probe), sampler->by_pcsr ? 0 : period * sampler->random * 0x1p-33);
}

static bool gather(struct sampler *sampler, struct error *error)
{
    struct probe *probe = sampler->probe;
    double duration = probe->pull->options->duration;
    sampler->began = probe_clock(probe);
    double wall_began = clock_now();
    while (probe->link->state != DEBUG_STOPPED && !interrupt_requested() &&
           (duration == 0 || clock_now() - wall_began < duration)) {
        if (!probe_run(probe, gap_seconds(sampler), error) ||
            !probe_retry(probe, sampler->by_pcsr ? sample_pcsr : sample_halted, sampler, error)) {
            return false;
        }
        sampler->seconds = probe_clock(probe) - sampler->began;
        if (progress_due(probe->pull)) {
            struct capture so_far;
            capture_init(&so_far);
            publish(sampler, &so_far);
            progress_show(probe->pull, &so_far);
            capture_free(&so_far);
        }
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
    } else if (!probe->link->reads_need_halt) {
        why = "the core has no DWT_PCSR to read";
        if (!probe_run(probe, 0, error) || !probe_retry(probe, try_pcsr, sampler, error)) {
            return false;
        }
    }
    sampler->batch = probe->pull->options->rate_hz != 0 ? 1 : FIRST_BATCH;
    progress_clear();
    if (sampler->by_pcsr) {
        program_say("the firmware has no runtime: sampling DWT_PCSR, with no halt");
    } else if (probe->link->state != DEBUG_STOPPED) {
        program_say("the firmware has no runtime: sampling by halting, since %s. This disturbs the "
                    "firmware's timing", why);
    }
    return true;
}

bool probe_sample(struct probe *probe, struct error *error)
{
    struct pull *pull = probe->pull;
    struct debug_link *link = probe->link;
    if (link->halts_on_connect) {
        probe_take_over(probe);
    }
    probe->at_rest = link->state != DEBUG_RUNNING;
    if (!probe_check_code(probe, 0, 0, error) || !probe_visit(probe, error)) {
        return false;
    }
    probe_catch_exit(probe);

    struct sampler sampler = {.probe = probe};
    capture_init(&sampler.samples);
    bool ok = choose_method(&sampler, error) && gather(&sampler, error);
    progress_clear();
    if (ok && link->state == DEBUG_STOPPED) {
        probe_report_stop(probe);
    } else if (sampler.unanswered > sampler.taken / 100) {
        program_say("%" PRIu64 " reads of DWT_PCSR gave no PC, and their time is left out: the core "
                    "was asleep, in secure code or in a semihosting call", sampler.unanswered);
    }
    publish(&sampler, &pull->capture);
    pull->capture.facts.features |= probe->exited ? 0 : CAPTURE_STOPPED;
    pull->gathered = sampler.taken > 0;
    stack_reader_destroy(sampler.stacks);
    capture_free(&sampler.samples);
    return ok && (pull->gathered ||
                  error_set(error, "no sample was taken: firmware with no runtime must be running"));
}
