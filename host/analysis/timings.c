#include "analysis/timings.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

static int compare_timings(const void *left, const void *right)
{
    const struct profile_timing *a = left;
    const struct profile_timing *b = right;
    return a->own != b->own ? COMPARE(b->own, a->own) : strcmp(a->name, b->name);
}

void timings_name(struct builder *builder)
{
    struct profile *profile = builder->profile;
    uint64_t hz = builder->capture->facts.timing_hz;
    double tick = hz > 0 ? 1 / (double)hz : 0;
    VECTOR_FOR_EACH (const struct capture_timing, timing, builder->capture->timings) {
        bool region = timing->kind == CAPTURE_TIMED_REGION;
        uint32_t row = region ? NO_INDEX : profile_row_at(profile, timing->address);
        const char *name = region            ? image_string(profile->image, timing->address)
                           : row != NO_INDEX ? profile->rows.items[row].name
                                             : NULL;
        if (name == NULL) {
            name = store_keep(profile->store, string_format("0x%08" PRIx64, timing->address));
        }
        VECTOR_PUSH(profile->timings,
                    (struct profile_timing){
                        name, row, timing->hits, timing->own * tick, timing->total * tick,
                        timing->minimum * tick, timing->mean * tick, timing->maximum * tick,
                        timing->minimum_cycles, timing->mean_cycles, timing->maximum_cycles});
    }
    VECTOR_SORT(profile->timings, compare_timings);
}
