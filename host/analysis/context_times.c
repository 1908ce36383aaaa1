#include "analysis/context_times.h"

#include <string.h>

#include "analysis/store.h"
#include "base/memory.h"
#include "base/string_map.h"

uint32_t *context_positions(const struct profile *profile)
{
    struct string_map by_name = {0};
    for (uint32_t i = 0; i < profile->contexts.count; i++) {
        const char *name = profile->contexts.items[i].name;
        string_map_intern(&by_name, name, strlen(name), i);
    }
    uint32_t *positions = memory_allocate(profile->store->context_names.count, sizeof *positions);
    for (size_t i = 0; i < profile->store->context_names.count; i++) {
        const char *name = profile->store->context_names.items[i];
        positions[i] = string_map_find(&by_name, name, strlen(name));
    }
    string_map_free(&by_name);
    return positions;
}

context_time_list context_times(const struct profile *profile, const bool *detailed)
{
    context_time_list times = {0};
    struct index_map index = {0};
    uint32_t *positions = context_positions(profile);
    VECTOR_FOR_EACH (const struct kept_sample, sample, profile->store->samples) {
        uint64_t address =
            sample->row == sample->code_row && detailed[sample->row] ? sample->pc : 0;
        uint32_t context = positions[sample->context];
        uint32_t fresh = (uint32_t)times.count;
        uint32_t at =
            index_map_intern(&index, address, (uint64_t)context << 32 | sample->row, fresh);
        if (at == fresh) {
            VECTOR_PUSH(times, (struct context_time){address, context, sample->row, 0, 0});
        }
        times.items[at].seconds += sample->seconds;
        times.items[at].events += sample->events;
    }
    free(positions);
    index_map_free(&index);
    return times;
}
