#include "analysis/addresses.h"

#include "base/memory.h"
#include "base/sort.h"

static size_t merge_addresses(struct profile_address *items, size_t count)
{
    sort_by_key(items, count, sizeof *items);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && items[kept - 1].address == items[i].address &&
            items[kept - 1].size == items[i].size) {
            items[kept - 1].seconds += items[i].seconds;
            items[kept - 1].events += items[i].events;
        } else {
            items[kept++] = items[i];
        }
    }
    return kept;
}

static int compare_masked_ends(const void *left, const void *right)
{
    const struct profile_address *a = left;
    const struct profile_address *b = right;
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds)
                                    : COMPARE(a->address, b->address);
}

void addresses_finish(struct profile *profile)
{
    profile->addresses.count = merge_addresses(profile->addresses.items, profile->addresses.count);
    profile->masked_ends.count =
        merge_addresses(profile->masked_ends.items, profile->masked_ends.count);
    VECTOR_SORT(profile->masked_ends, compare_masked_ends);
}
