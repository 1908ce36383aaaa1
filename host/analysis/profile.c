#include "analysis/profile.h"

#include "analysis/store.h"
#include "base/sort.h"

uint32_t profile_pseudo_row(const struct profile *profile, enum profile_row_kind kind)
{
    return profile->store->first_pseudo_row + kind - PROFILE_IDLE;
}

double profile_duration(const struct profile *profile)
{
    double seconds = 0;
    VECTOR_FOR_EACH (const struct profile_core, core, profile->cores) {
        seconds = core->seconds > seconds ? core->seconds : seconds;
    }
    return seconds;
}

uint32_t profile_row_at(const struct profile *profile, uint64_t address)
{
    const struct unit *unit = store_unit_at(profile->store, address);
    return unit != NULL ? unit->row : NO_INDEX;
}

struct profile_span profile_addresses_in(const struct profile *profile, uint64_t start,
                                         uint64_t end)
{
    size_t first = start > 0 ? VECTOR_COUNT_UP_TO(profile->addresses, start - 1) : 0;
    size_t last = end > start ? VECTOR_COUNT_UP_TO(profile->addresses, end - 1) : first;
    return (struct profile_span){(uint32_t)first, (uint32_t)(last - first)};
}
