#include "capture/capture.h"

#include "base/memory.h"

void capture_init(struct capture *capture)
{
    *capture = (struct capture){0};
    capture_add_context(capture, &(struct capture_context){.kind = CAPTURE_MAIN_THREAD});
}

static uint64_t pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

uint32_t capture_add_context(struct capture *capture, const struct capture_context *context)
{
    uint64_t name_hash = pair(context->core, 0) | context->kind << 16;
    name_hash ^= context->entry * 0x9e3779b97f4a7c15U;
    for (const char *letter = context->name; *letter != '\0'; letter++) {
        name_hash = (name_hash ^ (uint8_t)*letter) * 0x100000001b3U;
    }
    uint32_t fresh = (uint32_t)capture->contexts.count;
    uint32_t index = index_map_intern(&capture->context_index, context->id, name_hash, fresh);
    if (index == fresh) {
        VECTOR_PUSH(capture->contexts, *context);
    }
    return index;
}

static uint32_t frame_number(struct capture *capture, const struct capture_frame *frame,
                             size_t fresh)
{
    return index_map_intern(&capture->frame_index, frame->address, pair(frame->parent, frame->kind),
                            (uint32_t)fresh);
}

uint32_t capture_add_frame(struct capture *capture, struct capture_frame frame)
{
    size_t fresh = capture->frames.count;
    for (size_t i = capture->indexed_frames; i < fresh; i++) {
        frame_number(capture, &capture->frames.items[i], i);
    }
    uint32_t index = frame_number(capture, &frame, fresh);
    if (index == fresh) {
        VECTOR_PUSH(capture->frames, frame);
    }
    capture->indexed_frames = capture->frames.count;
    return index;
}

static uint32_t sample_number(struct capture *capture, const struct capture_sample *sample,
                              size_t fresh)
{
    /* The key is too long for one look-up, so the fields that seldom vary become a number first. */
    uint32_t variety =
        index_map_intern(&capture->sample_key_index, pair(sample->period, sample->flags),
                         sample->context, (uint32_t)capture->sample_key_index.count);
    return index_map_intern(&capture->sample_index, sample->pc, pair(variety, sample->caller),
                            (uint32_t)fresh);
}

void capture_add_sample(struct capture *capture, struct capture_sample sample)
{
    size_t fresh = capture->samples.count;
    for (size_t i = capture->indexed_samples; i < fresh; i++) {
        sample_number(capture, &capture->samples.items[i], i);
    }
    uint32_t index = sample_number(capture, &sample, fresh);
    if (index == fresh) {
        VECTOR_PUSH(capture->samples, sample);
    } else {
        capture->samples.items[index].events += sample.events;
        capture->samples.items[index].merge_variance += sample.merge_variance;
        capture->samples.items[index].cycles += sample.cycles;
    }
    capture->indexed_samples = capture->samples.count;
}

void capture_add_in_order(struct capture *capture, struct capture_sample sample)
{
    size_t count = capture->order.count;
    struct capture_sample *last = count > 0 ? &capture->order.items[count - 1] : NULL;
    if (count == CAPTURE_MOST_IN_ORDER ||
        (sample.events == 0 && (last == NULL || last->events == 0))) {
        return;
    }
    if (last != NULL && last->events > 0 && sample.events > 0 && last->pc == sample.pc &&
        last->context == sample.context && last->caller == sample.caller &&
        last->flags == sample.flags) {
        last->events += sample.events;
    } else {
        VECTOR_PUSH(capture->order, sample);
    }
}

void capture_add_arc(struct capture *capture, struct capture_arc arc)
{
    uint32_t fresh = (uint32_t)capture->arcs.count;
    uint32_t index = index_map_intern(&capture->arc_index, arc.caller, arc.callee, fresh);
    if (index == fresh) {
        VECTOR_PUSH(capture->arcs, arc);
    } else {
        capture->arcs.items[index].calls += arc.calls;
    }
}

void capture_add_timing(struct capture *capture, struct capture_timing timing)
{
    uint32_t fresh = (uint32_t)capture->timings.count;
    uint32_t index = index_map_intern(&capture->timing_index, timing.address, timing.kind, fresh);
    if (index == fresh) {
        VECTOR_PUSH(capture->timings, timing);
        return;
    }
    struct capture_timing *sum = &capture->timings.items[index];
    double share = (double)timing.hits / (double)MAX(sum->hits + timing.hits, 1);
    sum->hits += timing.hits;
    sum->own += timing.own;
    sum->total += timing.total;
    sum->minimum = MIN(sum->minimum, timing.minimum);
    sum->maximum = MAX(sum->maximum, timing.maximum);
    sum->mean += (timing.mean - sum->mean) * share;
    sum->minimum_cycles = MIN(sum->minimum_cycles, timing.minimum_cycles);
    sum->maximum_cycles = MAX(sum->maximum_cycles, timing.maximum_cycles);
    sum->mean_cycles += (timing.mean_cycles - sum->mean_cycles) * share;
}

void capture_add_rival(struct capture *capture, struct capture_rival rival)
{
    uint32_t fresh = (uint32_t)capture->rivals.count;
    if (index_map_intern(&capture->rival_index, rival.number, rival.core, fresh) == fresh) {
        VECTOR_PUSH(capture->rivals, rival);
    }
}

static struct capture_core *find_core(const struct capture *capture, uint32_t number)
{
    VECTOR_FOR_EACH (struct capture_core, core, capture->cores) {
        if (core->number == number) {
            return core;
        }
    }
    return NULL;
}

void capture_add_handler_ticks(struct capture *capture, uint32_t core, uint64_t ticks)
{
    struct capture_core *known = find_core(capture, core);
    if (core == 0) {
        capture->facts.handler_ticks += ticks;
    } else if (known != NULL) {
        known->handler_ticks += ticks;
    } else {
        VECTOR_PUSH(capture->cores, ((struct capture_core){core, ticks}));
    }
}

uint64_t capture_handler_ticks(const struct capture *capture, uint32_t core)
{
    const struct capture_core *known = find_core(capture, core);
    return core == 0 ? capture->facts.handler_ticks : known != NULL ? known->handler_ticks : 0;
}

uint64_t capture_samples_taken(const struct capture *capture)
{
    uint64_t samples = 0;
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        bool held_off = sample->flags & (CAPTURE_SAMPLE_LATE | CAPTURE_SAMPLE_BEHIND_HANDLER);
        samples += held_off ? 0 : sample->events;
    }
    return samples;
}

uint64_t capture_events(const struct capture *capture)
{
    uint64_t events = 0;
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        events += sample->events;
    }
    return events;
}

uint64_t capture_calls(const struct capture *capture)
{
    uint64_t calls = 0;
    VECTOR_FOR_EACH (const struct capture_arc, arc, capture->arcs) {
        calls += arc->calls;
    }
    return calls;
}

double capture_seconds(const struct capture *capture)
{
    bool apart = capture->facts.features & CAPTURE_HANDLER_APART;
    double by_core[CAPTURE_MOST_CORES] = {0};
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        by_core[capture->contexts.items[sample->context].core] +=
            (double)sample->events * sample->period;
    }
    double longest = 0;
    for (uint32_t core = 0; core < CAPTURE_MOST_CORES; core++) {
        double handler = apart ? (double)capture_handler_ticks(capture, core) : 0;
        longest = MAX(longest, by_core[core] + handler);
    }
    return capture->facts.timer_hz == 0 ? 0 : longest / (double)capture->facts.timer_hz;
}

const char *capture_cycle_model_name(uint64_t model)
{
    static const char *const names[CAPTURE_CYCLE_MODELS] = {
        [CAPTURE_CORTEX_M0] = "cortex-m0",
        [CAPTURE_CORTEX_M0PLUS] = "cortex-m0plus",
        [CAPTURE_CORTEX_M3] = "cortex-m3",
        [CAPTURE_CORTEX_M4] = "cortex-m4",
    };
    return model < CAPTURE_CYCLE_MODELS ? names[model] : NULL;
}
