#include "analysis/profile.h"

#include "analysis/stack_use/stack_use.h"
#include "analysis/store.h"
#include "analysis/timeline/history.h"
#include "base/sort.h"

void profile_free(struct profile *profile)
{
    if (profile == NULL) {
        return;
    }
    stack_uses_free(profile->stack_uses);
    store_free(profile->store);
    VECTOR_FREE(profile->rows);
    VECTOR_FREE(profile->counts);
    VECTOR_FREE(profile->ranking);
    VECTOR_FREE(profile->callers_first);
    VECTOR_FREE(profile->edges);
    VECTOR_FREE(profile->edges_by_callee);
    VECTOR_FREE(profile->cycles);
    VECTOR_FREE(profile->cycle_members);
    VECTOR_FREE(profile->call_sites);
    VECTOR_FREE(profile->addresses);
    VECTOR_FREE(profile->masked_ends);
    VECTOR_FREE(profile->contexts);
    VECTOR_FREE(profile->cores);
    VECTOR_FREE(profile->timings);
    VECTOR_FREE(profile->diagnoses);
    VECTOR_FOR_EACH (struct history *, history, profile->histories) {
        history_free(*history);
    }
    VECTOR_FREE(profile->histories);
    free(profile);
}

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
