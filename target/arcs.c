#include "arcs.h"

#include "arch/interrupts.h"

#ifdef BAREPROF_CALLS

/* Free slots keep searches short and finite. Slot 0 is not among them. */
#define USABLE_SLOTS (BAREPROF_ARC_SLOTS / 8 * 7 - 1)

BAREPROF_NAMED volatile struct bareprof_arcs bareprof_arcs __attribute__((aligned(16)));

typedef char bareprof_offset_is_as_hooks_expect
    [offsetof(struct bareprof_arcs, slots) == BAREPROF_ARC_SLOTS_OFFSET ? 1 : -1];

/* Adds one to a count whose high word follows it. */
BAREPROF_INLINE void bareprof_increment(volatile uint32_t *word)
{
    if (bareprof_add_one(word) == 0) {
        word[1]++; /* no other call wraps this count before we are done */
    }
}

/* Besides the calls, this sketches how many different arcs were lost. */
BAREPROF_NAMED BAREPROF_COLD void bareprof_arcs_lose(uint32_t sum, uint32_t caller)
{
    (void)caller;
    uint32_t hash = sum * BAREPROF_HASH_MULTIPLIER;
    hash = (hash ^ hash >> 15) * BAREPROF_HASH_MULTIPLIER;
    hash ^= hash >> 15;
    bareprof_arcs.header.sketch[hash >> 29] |= hash & (0 - hash);
    bareprof_increment(&bareprof_arcs.header.lost);
}

#if !defined(__ARM_ARCH_ISA_THUMB) || __ARM_ARCH_ISA_THUMB < 2
BAREPROF_NAMED BAREPROF_COLD void bareprof_arcs_miss(uint32_t sum, uint32_t caller)
{
    if (bareprof_control.magic != BAREPROF_MAGIC || bareprof_arcs.header.multiplier == 0) {
        return;
    }
    volatile struct bareprof_arc *slot = &bareprof_arcs.slots[bareprof_arcs_home(sum)];
    for (;; slot++) {
        if (slot == bareprof_arcs.slots || slot == bareprof_arcs.slots + BAREPROF_ARC_SLOTS) {
            slot = &bareprof_arcs.slots[1];
        }
        if (slot->sum == sum && slot->caller == caller) {
            break;
        }
        if (slot->count_high != 0) {
            continue;
        }
        if (bareprof_add_one(&bareprof_arcs.header.used) > USABLE_SLOTS) {
            bareprof_arcs.header.used = USABLE_SLOTS;
            bareprof_arcs_lose(sum, caller);
            return;
        }
        /* Whoever preempts a claim passes the slot by, and at worst makes a twin. */
        if (bareprof_exchange(&slot->count_high, 0, BAREPROF_ARC_TAKEN)) {
            slot->caller = caller;
            slot->sum = sum;
            break;
        }
    }
    bareprof_increment(&slot->count);
}
#endif

#endif
