#include "analysis/hidden_hooks.h"

#include "base/memory.h"

/* A hook that has more to do, as after an interrupt or a task switch, costs up to so many usual
 * ones. The capture counts only the usual cost. */
#define DEAREST_HOOK 16

/* Timings that hold less of the work than the samples saw do not cover the firmware. The margin is
 * for the samples' noise. */
#define LEAST_COVERED 0.85

/* In seconds, without hooks. */
struct timed_work {
    double all;
    double sleeper_own;
    double sleeper_total;
};

bool hidden_hooks_possible(const struct builder *builder)
{
    const struct capture_facts *facts = &builder->capture->facts;
    return facts->timing_hook_ticks > 0 && facts->timing_hz > 0 && facts->timing_lost_slots == 0 &&
           (facts->features & CAPTURE_HANDLER_APART) && builder->profile->cores.count == 1 &&
           !builder->options->literal;
}

bool hidden_hooks_hide_in(enum verdict verdict, bool idle)
{
    return verdict >= VERDICT_MASKED && !idle;
}

void sightings_add(struct sightings *sightings, const struct builder *builder, uint64_t pc,
                   enum verdict verdict, bool idle, double seconds)
{
    size_t count = builder->code.function_count;
    if (sightings->idle_in == NULL) {
        sightings->idle_in = memory_allocate(count + 1, sizeof *sightings->idle_in);
        sightings->visible_in = memory_allocate(count + 1, sizeof *sightings->visible_in);
    }
    size_t function = MIN(image_function_at(builder->code.image, pc), count);
    sightings->all += seconds;
    if (verdict == VERDICT_OVERHEAD) {
        sightings->hooks += seconds;
    } else if (idle) {
        sightings->idle_in[function] += seconds;
    } else if (hidden_hooks_hide_in(verdict, idle)) {
        sightings->hidden += seconds;
    } else {
        sightings->visible += seconds;
        sightings->visible_in[function] += seconds;
    }
}

void sightings_free(struct sightings *sightings)
{
    free(sightings->idle_in);
    free(sightings->visible_in);
}

/* The function in which most idle time ended, or the number of functions if there was none. */
static size_t find_sleeper(const struct builder *builder, const struct sightings *sightings)
{
    size_t sleeper = builder->code.function_count;
    for (size_t i = 0; i < builder->code.function_count; i++) {
        sleeper = sightings->idle_in[i] > sightings->idle_in[sleeper] ? i : sleeper;
    }
    return sleeper;
}

static struct timed_work add_timings(const struct builder *builder, size_t sleeper)
{
    struct timed_work work = {0};
    double tick = 1 / (double)builder->capture->facts.timing_hz;
    VECTOR_FOR_EACH (const struct capture_timing, timing, builder->capture->timings) {
        work.all += timing->own * tick;
        if (timing->kind != CAPTURE_TIMED_REGION &&
            image_function_at(builder->code.image, timing->address) == sleeper) {
            work.sleeper_own += timing->own * tick;
            work.sleeper_total += timing->total * tick;
        }
    }
    return work;
}

/* All that a sleep routine calls is idle time. A main loop that sleeps calls the work too, so there
 * only its own time is. If the sleep is in no timed function, the work comes out too long, and
 * nothing is taken for hooks. */
double hidden_hooks_part(const struct builder *builder, const struct sightings *sightings)
{
    if (sightings->hidden <= 0) {
        return 0;
    }
    size_t sleeper = find_sleeper(builder, sightings);
    struct timed_work timed = add_timings(builder, sleeper);
    double visible = sightings->visible - sightings->visible_in[sleeper];
    double work = timed.all - timed.sleeper_total;
    work = work >= LEAST_COVERED * visible ? work : timed.all - timed.sleeper_own;
    if (work < LEAST_COVERED * visible) {
        return 0;
    }
    const struct capture_facts *facts = &builder->capture->facts;
    double usual = (double)facts->timing_hook_ticks / (double)facts->timing_hz;
    double unseen = MIN(sightings->all - timed.all, DEAREST_HOOK * usual) - sightings->hooks;
    double hooks = MIN(sightings->hidden + visible - work, unseen);
    return MIN(MAX(hooks / sightings->hidden, 0), 1);
}
