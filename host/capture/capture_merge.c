/* Summing captures, whose indices and clocks differ. */
#include "base/memory.h"
#include "capture/capture.h"

/* Ticks of `into` in one tick of `from`. A capture with no clock yet takes the other's. */
static double clock_ratio(uint64_t *into_hz, uint64_t from_hz)
{
    if (*into_hz == 0) {
        *into_hz = from_hz;
    }
    return from_hz == 0 ? 1 : (double)*into_hz / (double)from_hz;
}

static uint64_t convert(uint64_t ticks, double ratio, uint64_t most)
{
    double converted = (double)ticks * ratio + 0.5;
    return converted < (double)most ? (uint64_t)converted : most;
}

static struct capture_sample renumbered(struct capture_sample sample, const uint32_t *contexts,
                                        const uint32_t *frames)
{
    sample.context = contexts[sample.context];
    sample.caller = sample.caller == NO_INDEX ? NO_INDEX : frames[sample.caller];
    return sample;
}

static void merge_samples(struct capture *into, const struct capture *from, double ratio)
{
    uint32_t *contexts = memory_allocate(from->contexts.count, sizeof *contexts);
    for (size_t i = 0; i < from->contexts.count; i++) {
        contexts[i] = capture_add_context(into, &from->contexts.items[i]);
    }
    uint32_t *frames = memory_allocate(from->frames.count, sizeof *frames);
    for (size_t i = 0; i < from->frames.count; i++) {
        struct capture_frame frame = from->frames.items[i];
        frame.parent = frame.parent == NO_INDEX ? NO_INDEX : frames[frame.parent];
        frames[i] = capture_add_frame(into, frame);
    }
    VECTOR_FOR_EACH (const struct capture_sample, original, from->samples) {
        struct capture_sample sample = renumbered(*original, contexts, frames);
        sample.period = (uint32_t)convert(sample.period, ratio, UINT32_MAX);
        capture_add_sample(into, sample);
    }
    uint32_t first_nesting = (uint32_t)into->nestings.count;
    VECTOR_FOR_EACH (const struct capture_nesting, original, from->nestings) {
        struct capture_nesting nesting = *original;
        nesting.context = contexts[nesting.context];
        nesting.caller = nesting.caller == NO_INDEX ? NO_INDEX : frames[nesting.caller];
        nesting.outer = nesting.outer == NO_INDEX ? NO_INDEX : first_nesting + nesting.outer;
        VECTOR_PUSH(into->nestings, nesting);
    }
    if (from->order.count > 0) {
        capture_add_in_order(into, (struct capture_sample){.caller = NO_INDEX});
    }
    VECTOR_FOR_EACH (const struct capture_sample, original, from->order) {
        capture_add_in_order(into, renumbered(*original, contexts, frames));
    }
    VECTOR_FOR_EACH (struct timeline *, timeline, from->timelines) {
        VECTOR_PUSH(into->timelines, timeline_copy(*timeline, contexts, frames));
    }
    free(contexts);
    free(frames);
}

static void merge_timings(struct capture *into, const struct capture *from, double ratio)
{
    VECTOR_FOR_EACH (const struct capture_timing, original, from->timings) {
        struct capture_timing timing = *original;
        timing.own *= ratio;
        timing.total *= ratio;
        timing.minimum *= ratio;
        timing.mean *= ratio;
        timing.maximum *= ratio;
        capture_add_timing(into, timing);
    }
}

void capture_merge(struct capture *into, const struct capture *from)
{
    struct capture_facts *sum = &into->facts;
    const struct capture_facts *added = &from->facts;
    double sample_ratio = clock_ratio(&sum->timer_hz, added->timer_hz);
    double timing_ratio = clock_ratio(&sum->timing_hz, added->timing_hz);

    /* Cycles of two cores, or of only part of the samples, add up to nothing. */
    bool same_model = into->samples.count == 0 || sum->cycle_model == added->cycle_model;
    sum->cycle_model = same_model ? added->cycle_model : CAPTURE_NO_CYCLES;

    merge_samples(into, from, sample_ratio);
    merge_timings(into, from, timing_ratio);
    VECTOR_FOR_EACH (const struct capture_arc, arc, from->arcs) {
        capture_add_arc(into, *arc);
    }
    VECTOR_FOR_EACH (const struct capture_rival, rival, from->rivals) {
        capture_add_rival(into, *rival);
    }
    VECTOR_FOR_EACH (const struct capture_core, core, from->cores) {
        capture_add_handler_ticks(into, core->number,
                                  convert(core->handler_ticks, sample_ratio, INT64_MAX));
    }

    sum->features |= added->features;
    if (added->firmware_id != 0) {
        sum->firmware_id = added->firmware_id;
    }
    if (added->period != 0) {
        sum->period = convert(added->period, sample_ratio, UINT32_MAX);
    }
    if ((added->features & CAPTURE_FAULTED) != 0) {
        sum->fault_pc = added->fault_pc;
        sum->fault_kind = added->fault_kind;
        sum->fault_target = added->fault_target;
    }
    sum->lost_events += added->lost_events;
    sum->longest_late_ticks =
        MAX(sum->longest_late_ticks, convert(added->longest_late_ticks, sample_ratio, INT64_MAX));
    sum->timer_range_ticks =
        MAX(sum->timer_range_ticks, convert(added->timer_range_ticks, sample_ratio, INT64_MAX));
    sum->folded_calls += added->folded_calls;
    sum->handler_ticks += convert(added->handler_ticks, sample_ratio, INT64_MAX);
    sum->sample_table_bytes = MAX(sum->sample_table_bytes, added->sample_table_bytes);
    sum->arc_slots = MAX(sum->arc_slots, added->arc_slots);
    sum->lost_calls += added->lost_calls;
    sum->arc_slots_needed = MAX(sum->arc_slots_needed, added->arc_slots_needed);
    sum->timing_hook_ticks += convert(added->timing_hook_ticks, timing_ratio, INT64_MAX);
    sum->timing_lost_slots += added->timing_lost_slots;
    sum->timing_lost_depth += added->timing_lost_depth;
    sum->timing_lost_counter += added->timing_lost_counter;
    sum->timing_stalls += added->timing_stalls;
    sum->timing_unannounced += added->timing_unannounced;
}
