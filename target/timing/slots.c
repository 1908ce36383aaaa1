#include "slots.h"

#ifdef BAREPROF_TIMING

#include "calls.h"

struct bareprof_timing bareprof_timing;

struct bareprof_timed *bareprof_untimed(bool region)
{
    static struct bareprof_timed bareprof_untimed_slots[2];
    return &bareprof_untimed_slots[region];
}

struct bareprof_timed *bareprof_claim_slot(uintptr_t address, uint32_t salt, bool region)
{
    uint32_t key = (uint32_t)address ^ salt;
    struct bareprof_timed *slot = bareprof_timing_home(key);
    for (uint32_t left = BAREPROF_TIMING_SLOTS; left != 0; left--) {
        if (slot->key == 0) {
            slot->address = (uint32_t)address;
            slot->unfinished = region ? BAREPROF_TIMED_REGION : 0;
            slot->least = INT32_MAX;
            slot->most = INT32_MIN;
            slot->key = key;
        }
        if (slot->key == key) {
            return slot;
        }
        slot = slot == &bareprof_timing.slots[BAREPROF_TIMING_SLOTS - 1] ? bareprof_timing.slots
                                                                         : slot + 1;
    }
    return bareprof_untimed(region);
}

#endif
