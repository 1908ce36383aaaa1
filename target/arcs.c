#include "arcs.h"

#ifdef BAREPROF_CALLS

#define HOMES (BAREPROF_ARC_SLOTS / 2)

#define CHECK(name, condition) typedef char bareprof_hooks_rely_on_##name[(condition) ? 1 : -1]
#define IN_TABLE(member) offsetof(struct bareprof_arc_table, member)
#define IN_SLOT(member) offsetof(struct bareprof_arc, member)
CHECK(sketch, IN_TABLE(header.sketch) == 0);
CHECK(sketch_size, BAREPROF_SKETCH_WORDS == 1 << (32 - BAREPROF_SKETCH_SHIFT));
CHECK(lost, IN_TABLE(header.lost) == BAREPROF_ARCS_LOST);
CHECK(lost_high, IN_TABLE(header.lost_high) == BAREPROF_ARCS_LOST + BAREPROF_ARC_CARRY);
CHECK(multiplier, IN_TABLE(header.multiplier) == BAREPROF_ARCS_MULTIPLIER);
CHECK(slots, IN_TABLE(slots) == BAREPROF_ARCS_FIRST_SLOT);
CHECK(slot_size, sizeof(struct bareprof_arc) == 1 << BAREPROF_ARC_SIZE_SHIFT);
CHECK(sum, IN_SLOT(sum) == BAREPROF_ARC_SUM);
CHECK(caller, IN_SLOT(caller) == BAREPROF_ARC_CALLER);
CHECK(count, IN_SLOT(count) == BAREPROF_ARC_COUNT);
CHECK(count_high, IN_SLOT(count_high) == BAREPROF_ARC_COUNT + BAREPROF_ARC_CARRY);
CHECK(link, IN_SLOT(link) == BAREPROF_ARC_LINK);
CHECK(last, BAREPROF_LINK_LAST == BAREPROF_ARC_NO_NEXT);

BAREPROF_NAMED volatile struct bareprof_arc_table BAREPROF_PER_CORE(bareprof_arcs)
    __attribute__((aligned(16)));

/* The upper half's slots below this one are taken, unless the table has been zeroed since. */
static uint32_t BAREPROF_PER_CORE(bareprof_next_slot);

/* The sum comes last: a hook or a host that sees it finds the caller in place. */
BAREPROF_INLINE void bareprof_fill(volatile struct bareprof_arc *slot, uint32_t sum,
                                   uint32_t caller)
{
    bareprof_claim_count(&bareprof_arcs.header.used);
    if (slot != bareprof_arcs.slots) {
        slot->caller = caller;
        slot->count = 0; /* a hook that a reset preempted may have left a call here */
        slot->sum = sum;
    }
}

/* Returns the index of a slot of the upper half, or BAREPROF_ARC_SLOTS if none is free. */
BAREPROF_INLINE uint32_t bareprof_claim_upper_slot(void)
{
    bool zeroed = bareprof_arcs.slots[HOMES].link == BAREPROF_LINK_FREE;
    uint32_t index = zeroed || bareprof_next_slot < HOMES ? HOMES : bareprof_next_slot;
    while (index < BAREPROF_ARC_SLOTS && !bareprof_claim_link(&bareprof_arcs.slots[index].link)) {
        index++;
    }
    bareprof_next_slot = index;
    return index;
}

BAREPROF_INLINE void bareprof_add_arc(uint32_t sum, volatile struct bareprof_arc *last,
                                      uint32_t caller, uint32_t hash)
{
    volatile struct bareprof_arc *slot = &bareprof_arcs.slots[hash >> BAREPROF_HOME_SHIFT];
    if (bareprof_claim_link(&slot->link)) {
        bareprof_fill(slot, sum, caller);
        return;
    }
    uint32_t index = bareprof_claim_upper_slot();
    if (index >= BAREPROF_ARC_SLOTS) {
        volatile uint32_t *highest = &bareprof_arcs.header.sketch[hash >> BAREPROF_SKETCH_SHIFT];
        *highest = hash > *highest ? hash : *highest;
        return;
    }
    slot = &bareprof_arcs.slots[index];
    bareprof_fill(slot, sum, caller);
    /* Links lead only upwards, so that no preemption can make a chain into a loop. */
    if (slot > last && last->link == BAREPROF_LINK_LAST) {
        last->link = (uint16_t)index;
    }
}

/* A task may have moved to another core since the hook's search, which then begins again. */
BAREPROF_INLINE bool bareprof_is_own_slot(const volatile struct bareprof_arc *slot)
{
    return BAREPROF_CORES == 1 ||
           (bareprof_core() < BAREPROF_CORES &&
            (uintptr_t)slot - (uintptr_t)bareprof_arcs.slots < sizeof bareprof_arcs.slots);
}

/* Apart, so that the core's number is not read before interrupts are masked. */
#if BAREPROF_CORES > 1
BAREPROF_COLD static
#else
BAREPROF_INLINE
#endif
    void
    bareprof_add_if_open(uint32_t sum, volatile struct bareprof_arc *last, uint32_t caller,
                         uint32_t hash)
{
    if (bareprof_is_own_slot(last) && bareprof_arcs.header.multiplier == BAREPROF_ARCS_OPEN) {
        bareprof_add_arc(sum, last, caller, hash);
    }
}

/* The table may have changed since the hook's search. The arc may then get two slots, which the
 * host adds up. */
BAREPROF_NAMED BAREPROF_COLD void bareprof_arcs_make_room(uint32_t sum,
                                                          volatile struct bareprof_arc *last,
                                                          uint32_t caller, uint32_t hash)
{
    uintptr_t before = bareprof_claims_begin();
    bareprof_add_if_open(sum, last, caller, hash);
    bareprof_claims_end(before);
}

#endif
