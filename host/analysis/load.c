#include "analysis/load.h"

#include "analysis/intervals.h"
#include "base/memory.h"

#define LEAST_IDLE 0.01 /* of the run; with less, the firmware is taken to work flat out */

static double returned_seconds(const struct core_tally *tally)
{
    bool waits = tally->idle.seconds > LEAST_IDLE * tally->all.seconds;
    return waits ? tally->hooks.seconds + tally->handler_seconds : 0;
}

struct amount load_idle_growth(const struct core_tally *tally)
{
    double returned = returned_seconds(tally);
    return returned > 0 ? (struct amount){1 + returned / tally->idle.seconds,
                                          1 + tally->hooks.events / tally->idle.events}
                        : (struct amount){1, 1};
}

static struct profile_load load_of(const struct core_tally *tally, double returned, double ratio)
{
    double busy = MAX(tally->all.seconds - tally->idle.seconds - tally->hooks.seconds, 0);
    double whole = busy + tally->idle.seconds + returned;
    if (whole <= 0) {
        return (struct profile_load){0};
    }
    bool exact = ratio == 0;
    double count =
        exact ? 0 : (tally->all.events - (returned > 0 ? 0 : tally->hooks.events)) / ratio;
    return (struct profile_load){
        .share = busy / whole,
        .low = exact ? busy / whole
                     : intervals_end(MAX(busy - tally->unsure_seconds, 0) / whole, count,
                                     INTERVAL_LOW),
        .high = exact ? busy / whole : intervals_end(busy / whole, count, INTERVAL_HIGH),
        .with_profiler = 1 - tally->idle.seconds / (tally->all.seconds + tally->handler_seconds),
    };
}

static void add_amount(struct amount *sum, struct amount more)
{
    sum->seconds += more.seconds;
    sum->events += more.events;
}

void load_measure(struct builder *builder, const struct core_tally *tallies, double ratio)
{
    struct profile *profile = builder->profile;
    ratio = profile_is_exact(profile) ? 0 : ratio;
    struct core_tally shown = {0};
    double shown_returned = 0;
    VECTOR_FOR_EACH (struct profile_core, core, profile->cores) {
        const struct core_tally *tally = &tallies[core->number];
        double returned = returned_seconds(tally);
        core->seconds = tally->all.seconds + tally->handler_seconds;
        core->load = load_of(tally, returned, ratio);
        profile->summary.returned_seconds += returned;
        if (!builder->options->one_core || builder->options->core == core->number) {
            add_amount(&shown.all, tally->all);
            add_amount(&shown.idle, tally->idle);
            add_amount(&shown.hooks, tally->hooks);
            shown.unsure_seconds += tally->unsure_seconds;
            shown.handler_seconds += tally->handler_seconds;
            shown_returned += returned;
        }
    }
    profile->summary.load = load_of(&shown, shown_returned, ratio);
}
