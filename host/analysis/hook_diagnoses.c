#include "analysis/hook_diagnoses.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/diagnoses.h"
#include "bareprof_format.h"
#include "base/memory.h"
#include "capture/timeline.h"

#define NOTABLE_SHARE 0.02
#define NOTABLE_EVENTS 8
#define SYSTICK 15 /* on Cortex-M, the first exception that gets hooks */

static void diagnose_lost_timings(struct profile *profile)
{
    const struct capture_facts *facts = &profile->summary.facts;
    if (facts->timing_lost_slots > 0) {
        diagnoses_put(profile, PROFILE_TIMINGS_LOST,
                      string_format("%" PRIu64 " calls were not timed because the table was full. "
                                    "Build with more TIMING_SLOTS, or time fewer functions.",
                                    facts->timing_lost_slots));
    }
    if (facts->timing_lost_depth > 0) {
        diagnoses_put(profile, PROFILE_TIMINGS_LOST,
                      string_format("%" PRIu64 " calls were too deep to time, and count as their "
                                    "callers' own time. Build with a larger TIMING_DEPTH.",
                                    facts->timing_lost_depth));
    }
    if (facts->timing_lost_counter > 0) {
        diagnoses_put(profile, PROFILE_TIMINGS_LOST,
                      string_format("%" PRIu64 " calls were not timed because the counter had "
                                    "stopped, and could not be restarted. Check COUNTER_ADDRESS.",
                                    facts->timing_lost_counter));
    } else if (facts->timing_stalls > 0) {
        diagnoses_put(profile, PROFILE_TIMINGS_LOST,
                      string_copy("The cycle counter was stopped, as a debugger may do when it "
                                  "leaves, and was restarted. The calls that were under way have "
                                  "no part in the figures for one call."));
    }
    if (facts->features & CAPTURE_TIMING_UNPRIVILEGED) {
        diagnoses_put(profile, PROFILE_TIMINGS_LOST,
                      string_copy("Some code ran unprivileged, where hooks can read no counter. "
                                  "Its calls and regions were not timed, but samples cover it."));
    }
    if (facts->timing_unannounced > 0) {
        diagnoses_put(profile, PROFILE_TIMINGS_ESTIMATED,
                      string_copy("Tasks or fibres were switched without notice. Calls that span "
                                  "a switch are timed by samples, and have no part in the minimum "
                                  "and maximum. Have the scheduler call bareprof_task_switch()."));
    }
}

static const char *hook_advice(const struct profile *profile)
{
    return image_facts(profile->image)->cortex_m
               ? "Hooks need VTOR, no TIMING_VECTORS OFF, and a handler that is an ordinary "
                 "function. Else call its body through bareprof_run_handler()."
               : "Have the dispatcher call handlers through bareprof_run_handler().";
}

static bool is_timed(const struct profile *profile, const struct profile_context *handler)
{
    VECTOR_FOR_EACH (const struct profile_timing, timing, profile->timings) {
        if (strcmp(timing->name, handler->name) == 0 ||
            strcmp(timing->name, BAREPROF_HANDLERS_REGION) == 0) {
            return true;
        }
    }
    return false;
}

static void diagnose_untimed_handlers(struct profile *profile)
{
    bool unhooked = profile->summary.facts.features & CAPTURE_HANDLERS_UNHOOKED;
    VECTOR_FOR_EACH (const struct profile_context, context, profile->contexts) {
        bool system = image_facts(profile->image)->cortex_m && context->id < SYSTICK;
        if (profile->timings.count > 0 && context->kind == CAPTURE_HANDLER && context->id != 0 &&
            (unhooked || system) && context->share > NOTABLE_SHARE &&
            context->events >= NOTABLE_EVENTS && !is_timed(profile, context)) {
            diagnoses_put(profile, PROFILE_HANDLER_UNTIMED,
                          string_format("%s took %.1f%% of the run. Unless it has hooks or holds a "
                                        "region, its time is in that of what it interrupted. %s",
                                        context->name, 100 * context->share,
                                        system ? "Put a region in it." : hook_advice(profile)));
        }
    }
}

static bool has_switches(const struct capture *capture)
{
    VECTOR_FOR_EACH (struct timeline *const, timeline, capture->timelines) {
        VECTOR_FOR_EACH (const struct timeline_subject, subject, (*timeline)->subjects) {
            if (subject->kind == TIMELINE_CONTEXT && subject->passes > 0 &&
                capture->contexts.items[subject->id].kind == CAPTURE_TASK) {
                return true;
            }
        }
        struct timeline_reader reader = timeline_read(*timeline);
        for (struct timeline_event event; timeline_next(&reader, &event);) {
            if (event.kind == TIMELINE_SWITCH) {
                return true;
            }
        }
    }
    return false;
}

static void diagnose_timeline(struct profile *profile, const struct capture *capture)
{
    size_t handlers = 0;
    size_t tasks = 0;
    VECTOR_FOR_EACH (const struct profile_context, context, profile->contexts) {
        handlers += context->kind == CAPTURE_HANDLER && context->events > 0;
        tasks += context->kind == CAPTURE_TASK && context->events > 0;
    }
    if (handlers > 0 && (capture->facts.features & CAPTURE_HANDLERS_UNHOOKED)) {
        diagnoses_put(profile, PROFILE_TIMELINE_PARTIAL,
                      string_format("The timeline lacks handlers that have no hooks, and shows "
                                    "their time as that of what they interrupted. %s",
                                    hook_advice(profile)));
    }
    if (tasks > 1 && !has_switches(capture)) {
        diagnoses_put(profile, PROFILE_TIMELINE_PARTIAL,
                      string_copy("Several tasks ran, but the timeline has no switch. Compile the "
                                  "kernel with bareprof_kernel.h, or have the scheduler call "
                                  "bareprof_task_switch()."));
    }
    if (capture->facts.features & CAPTURE_TIMELINE_CROWDED) {
        diagnoses_put(profile, PROFILE_TIMELINE_PARTIAL,
                      string_copy("The target had no slot for some handlers or regions, so their "
                                  "counts and maxima cover only the recorded events. Build with "
                                  "more TIMELINE_SLOTS."));
    }
}

void hook_diagnoses_add(struct builder *builder)
{
    if (builder->capture->facts.features & CAPTURE_EXACT) {
        return;
    }
    diagnose_lost_timings(builder->profile);
    diagnose_untimed_handlers(builder->profile);
    if (builder->capture->timelines.count > 0) {
        diagnose_timeline(builder->profile, builder->capture);
    }
}
