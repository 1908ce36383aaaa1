#include "analysis/diagnoses.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/exact.h"
#include "analysis/losses.h"
#include "analysis/suspects.h"
#include "base/memory.h"
#include "image/unwind.h"

#define NOTABLE_SHARE 0.02
#define NOTABLE_UNCOUNTED 0.1
#define NOTABLE_EVENTS 8
#define LEAST_IDLE_LEFT 0.25 /* of the overhead, for the load to be beyond doubt */

void diagnoses_put(struct profile *profile, enum profile_diagnosis_kind kind, char *text)
{
    VECTOR_PUSH(profile->diagnoses,
                (struct profile_diagnosis){kind, store_keep(profile->store, text)});
}

static const char *priority_advice(const struct profile *profile)
{
    return image_facts(profile->image)->cortex_m
               ? "Give the other interrupts a lower priority (a higher number) than the timer's."
               : "Let the timer preempt the other interrupt handlers.";
}

static void diagnose_timer(struct builder *builder)
{
    struct profile *profile = builder->profile;
    const struct profile_summary *summary = &profile->summary;

    /* All that a dead timer missed is charged to one place, when the profile stops. */
    bool none =
        summary->events == 0 || (summary->samples == 0 && builder->capture->samples.count == 1 &&
                                 summary->masked_seconds > 0);
    bool explained = (summary->facts.features & CAPTURE_FAULTED) || summary->facts.lost_events > 0;
    if (summary->facts.features & CAPTURE_TIMER_TAKEN) {
        diagnoses_put(
            profile, PROFILE_TIMER_TAKEN,
            string_format(
                "The sampling timer was already in use, so it was left alone and there are "
                "no samples%s. Give the profiler a timer of its own.",
                summary->events > 0 ? " from then on" : ""));
    } else if (none && !explained &&
               (summary->facts.sample_table_bytes > 0 || summary->facts.timer_hz > 0)) {
        diagnoses_put(
            profile, PROFILE_TIMER_NEVER_FIRED,
            string_copy("There are no samples. Unless the run was shorter than one period, the "
                        "timer never fired: check that it is clocked, that its vector is "
                        "bareprof_timer_handler, and that interrupts are enabled."));
    } else if (!(summary->facts.features & CAPTURE_HANDLER_APART) &&
               builder->blocked_events >= NOTABLE_EVENTS &&
               builder->blocked_seconds > NOTABLE_SHARE * summary->seconds) {
        diagnoses_put(
            profile, PROFILE_TIMER_PRIORITY_LOW,
            string_format("The timer's priority is probably too low: for %.1f%% of the run it was "
                          "held off by something other than a masked section, so that time is in "
                          "<masked> and not in its functions. %s",
                          100 * builder->blocked_seconds / summary->seconds,
                          priority_advice(profile)));
    }
}

static void diagnose_wrap(struct profile *profile)
{
    const struct capture_facts *facts = &profile->summary.facts;
    if (losses_in_time(facts) && facts->timer_hz > 0) {
        double milliseconds = 1e3 / (double)facts->timer_hz;
        diagnoses_put(
            profile, PROFILE_TIMER_WRAPPED,
            string_format("The timer was held off for much of its range: %.1f ms of %.1f ms. A "
                          "longer stretch loses whole ranges, so the duration and masked time are "
                          "lower bounds. Give the profiler a 32-bit timer.",
                          (double)facts->longest_late_ticks * milliseconds,
                          (double)facts->timer_range_ticks * milliseconds));
    }
}

static bool is_notable(const struct profile *profile, const struct profile_row *row)
{
    return row->events >= NOTABLE_EVENTS && row->self > NOTABLE_SHARE * profile->summary.seconds;
}

static void diagnose_suspects(const struct builder *builder)
{
    struct profile *profile = builder->profile;
    VECTOR_FOR_EACH (const struct suspects, suspects, builder->suspects) {
        const struct profile_row *row = &profile->rows.items[suspects->row];
        const struct profile_row *masked = &profile->rows.items[suspects->masked_row];
        if (is_notable(profile, row) || is_notable(profile, masked)) {
            diagnoses_put(
                profile, PROFILE_HANDLERS_UNSEEN,
                string_format("The timer cannot interrupt %s, so that time is not broken down by "
                              "function. %s",
                              suspects->names, priority_advice(profile)));
            return;
        }
    }
}

/* Hooks after a masked sleep make each of its samples late, so a handler that the runtime cannot
 * see stands out there only if the hooks take a steady time. */
static void diagnose_unseen_wakers(const struct builder *builder)
{
    double events = 0;
    bool told_apart = false;
    const char *names = NULL;
    VECTOR_FOR_EACH (const struct capture_sample, sample, builder->capture->samples) {
        unsigned landing = landings_at(&builder->landings, sample->pc);
        if ((sample->flags & CAPTURE_SAMPLE_PERHAPS_BEHIND) &&
            (landing & (LANDING_WAKE | LANDING_SHARED_WAKE)) && !(landing & LANDING_DIRECT_WAKE) &&
            suspects_of(builder, sample->context)->count > 0) {
            events += (double)sample->events;
            told_apart |= (sample->flags & CAPTURE_SAMPLE_BEHIND_HANDLER) != 0;
            names = suspects_of(builder, sample->context)->names;
        }
    }
    if (!told_apart && events >= NOTABLE_EVENTS &&
        events > NOTABLE_SHARE * builder->profile->summary.events) {
        diagnoses_put(
            builder->profile, PROFILE_LOAD_UNSURE,
            string_format("The load may be too low. If %s ends a masked sleep and keeps the "
                          "timer out, this core cannot tell its time from the sleep. %s",
                          names, priority_advice(builder->profile)));
    }
}

static void diagnose_load(struct profile *profile)
{
    const struct profile_load *load = &profile->summary.load;
    const struct profile_row *unsure =
        &profile->rows.items[profile_pseudo_row(profile, PROFILE_IDLE_OR_MASKED)];
    if (is_notable(profile, unsure)) {
        diagnoses_put(
            profile, PROFILE_IDLE_UNSURE,
            string_copy("One routine ends both the firmware's sleep and its critical sections, so "
                        "<idle or masked> holds both. Build with STACKS to tell them apart."));
    }
    double idle_left = 1 - load->with_profiler;
    double overhead = load->with_profiler - load->share;
    if (profile->summary.returned_seconds > 0 && overhead > NOTABLE_SHARE &&
        idle_left < LEAST_IDLE_LEFT * overhead) {
        diagnoses_put(
            profile, PROFILE_LOAD_UNSURE,
            string_format("The profiler left only %.1f%% of the time idle. If the firmware fell "
                          "behind, or does not wait for a clock, its load is up to %.1f%%. Profile "
                          "it without CALLS or TIMING to be sure.",
                          100 * idle_left, 100 * load->share / (1 - overhead)));
    }
}

static void diagnose_calls(struct builder *builder)
{
    struct profile *profile = builder->profile;
    const struct capture_facts *facts = &profile->summary.facts;
    bool ran_freely = !(facts->features & (CAPTURE_FAULTED | CAPTURE_CALLS_UNPRIVILEGED |
                                           CAPTURE_TIMING_UNPRIVILEGED));
    if ((facts->features & CAPTURE_HAS_CALLS) && builder->capture->arcs.count == 0 && ran_freely &&
        !losses_in_calls(facts)) {
        diagnoses_put(
            profile, PROFILE_NOT_INSTRUMENTED,
            string_copy("No call was counted: no function that ran was instrumented. Compile with "
                        "-pg (clang: -Xclang -pg), and with -flto pass that to the link as well."));
    }
    if ((facts->features & CAPTURE_HAS_TIMING) && builder->capture->timings.count == 0 &&
        ran_freely && builder->capture->timelines.count == 0) {
        diagnoses_put(
            profile, PROFILE_NOT_INSTRUMENTED,
            string_copy(
                facts->timing_hz == 0
                    ? "Nothing was timed: the counter does not tick. Check that the sampling timer "
                      "runs, and that COUNTER_ADDRESS, if given, counts up."
                    : "Nothing was timed: no function that ran was instrumented, and no region "
                      "ended. Compile with -finstrument-functions."));
    }
    if (facts->lost_calls > 0) {
        diagnoses_put(profile, PROFILE_CALLS_LOST,
                      string_format("Call counts are lower bounds: %" PRIu64
                                    " calls found no room in %" PRIu64
                                    " arc slots. Build with ARC_SLOTS %" PRIu64
                                    " to count them all.",
                                    facts->lost_calls, facts->arc_slots,
                                    MAX(facts->arc_slots_needed, 2 * facts->arc_slots)));
    }
    if (facts->features & CAPTURE_CALLS_CUT_SHORT) {
        diagnoses_put(
            profile, PROFILE_CALLS_LOST,
            string_copy("Call counts are lower bounds: the firmware was reset, or emptied its "
                        "profile, before its last calls were read."));
    }
    if (facts->features & CAPTURE_CALLS_UNPRIVILEGED) {
        diagnoses_put(
            profile, PROFILE_CALLS_UNPRIVILEGED,
            string_copy("Some code ran unprivileged. It was sampled, but its calls were not "
                        "counted, since it may have no right to the profiler's RAM. If no MPU "
                        "forbids that, build with UNPRIVILEGED."));
    }
    if (builder->clobbered_calls > 0) {
        diagnoses_put(
            profile, PROFILE_CALLERS_UNKNOWN,
            string_format("%" PRIu64
                          " calls are counted under <unknown>: their functions overwrite "
                          "LR before the hook. Compile with -ffixed-r8 -ffixed-r9 -ffixed-r10 "
                          "-ffixed-r11, or with -Os.",
                          builder->clobbered_calls));
    } else if ((double)builder->unknown_calls > NOTABLE_SHARE * (double)profile->summary.calls &&
               builder->unknown_calls >= NOTABLE_EVENTS) {
        diagnoses_put(profile, PROFILE_CALLERS_UNKNOWN,
                      string_format("%" PRIu64
                                    " calls are counted under <unknown>: no call to them precedes "
                                    "their return address. If they are tail calls, compile with "
                                    "-fno-optimize-sibling-calls.",
                                    builder->unknown_calls));
    }
}

static void diagnose_uncounted(struct builder *builder)
{
    struct profile *profile = builder->profile;
    double share = profile->summary.uncounted_seconds / profile->summary.firmware_seconds;
    if (!(share > NOTABLE_UNCOUNTED)) {
        return;
    }
    const bool *counted = code_index(&builder->code)->counted;
    VECTOR_FOR_EACH (const uint32_t, index, profile->ranking) {
        const struct profile_row *row = &profile->rows.items[*index];
        if (row->kind == PROFILE_FUNCTION && !counted[row->function] &&
            row->events >= NOTABLE_EVENTS) {
            diagnoses_put(
                profile, PROFILE_CALLERS_INFERRED,
                string_format(
                    "%.1f%% of the time is in code that has no hooks, such as %s. Its "
                    "calls are not counted, and its callers are inferred from the machine "
                    "code. Build with STACKS to measure them.",
                    100 * share, row->name));
            return;
        }
    }
}

/* The name of the kernel that the firmware links, or NULL. */
static const char *kernel_of(const struct image *image)
{
    static const struct {
        const char *symbol;
        const char *name;
    } kernels[] = {
        {"vTaskSwitchContext", "FreeRTOS"}, {"_tx_thread_schedule", "ThreadX"},
        {"z_thread_entry", "Zephyr"},       {"osRtxInfo", "RTX"},
        {"chSysInit", "ChibiOS"},           {"rt_schedule", "RT-Thread"},
        {"OSTCBCur", "uC/OS-II"},           {"OSTCBCurPtr", "uC/OS-III"},
    };
    struct image_symbol symbol;
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        if (image_find_symbol(image, kernels[i].symbol, &symbol)) {
            return kernels[i].name;
        }
    }
    return NULL;
}

static void diagnose_tasks(struct profile *profile)
{
    const struct capture_facts *facts = &profile->summary.facts;
    bool could_have = facts->sample_table_bytes > 0 && profile->summary.events > 0 &&
                      !(facts->features & CAPTURE_HAS_TASKS);
    const char *kernel = could_have ? kernel_of(profile->image) : NULL;
    if (kernel != NULL) {
        diagnoses_put(
            profile, PROFILE_NO_TASKS,
            string_format("The firmware uses %s, but this profile does not tell its tasks apart. "
                          "Build with TASKS.",
                          kernel));
    }
}

static void diagnose_stacks(struct profile *profile)
{
    const struct profile_summary *summary = &profile->summary;
    bool on_target = summary->measured && summary->facts.sample_table_bytes > 0;
    struct error error;
    if (on_target && !unwind_table_check(profile->image, &error)) {
        diagnoses_put(profile, PROFILE_STACKS_CUT, string_format("%s.", error.message));
        return;
    }
    if (summary->cut_seconds <= NOTABLE_SHARE * summary->firmware_seconds) {
        return;
    }
    bool any_caller = false;
    VECTOR_FOR_EACH (const struct stack_frame, frame, profile->store->frames) {
        any_caller |= frame->row == NO_INDEX || frame->row < profile->store->first_pseudo_row;
    }
    if (on_target && !any_caller) {
        diagnoses_put(
            profile, PROFILE_STACKS_CUT,
            string_copy(
                "No stack has a caller: the firmware that ran has no unwind table. Run "
                "gmonstacks on the ELF before making the .bin or .hex, and flash it again."));
    } else {
        diagnoses_put(
            profile, PROFILE_STACKS_CUT,
            string_format("%.1f%% of the time is in stacks that could not be followed to their "
                          "root. They start at <cut>, and their outer callers' totals are too low.",
                          100 * summary->cut_seconds / summary->firmware_seconds));
    }
}

void diagnoses_add(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct profile_summary *summary = &profile->summary;
    if (summary->facts.features & CAPTURE_FAULTED) {
        uint32_t row = summary->fault_row = profile_row_at(profile, summary->facts.fault_pc);
        char *known = exact_describe_fault(profile);
        diagnoses_put(profile, PROFILE_FAULTED,
                      known != NULL
                          ? known
                          : string_format("The firmware faulted at 0x%08" PRIx64
                                          ", %s%s. The profile ends there.",
                                          summary->facts.fault_pc,
                                          row != NO_INDEX ? "in " : "outside every function",
                                          row != NO_INDEX ? profile->rows.items[row].name : ""));
    }
    if (profile_is_exact(profile)) {
        char *folding = exact_describe_folding(profile);
        if (folding != NULL) {
            diagnoses_put(profile, PROFILE_STACKS_FOLDED, folding);
        }
        return;
    }
    diagnose_timer(builder);
    diagnose_wrap(profile);
    diagnose_suspects(builder);
    diagnose_unseen_wakers(builder);
    diagnose_load(profile);
    diagnose_calls(builder);
    diagnose_uncounted(builder);
    diagnose_tasks(profile);
    diagnose_stacks(profile);
}
