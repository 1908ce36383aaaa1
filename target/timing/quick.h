/* What the hooks need for a routine call: the running track's clock and stack of calls, and the
 * arithmetic of one call. tracks.h explains tracks. */
#ifndef BAREPROF_TIMING_QUICK_H
#define BAREPROF_TIMING_QUICK_H

#include "counter.h"
#include "layout.h"
#include "timing.h"

enum bareprof_call_state {
    BAREPROF_CALL_WHOLE,  /* none of its time is in the table yet */
    BAREPROF_CALL_BOOKED, /* it is long, and its time so far is there as partial */
    BAREPROF_CALL_BROKEN, /* it spans a stop, so its time stays partial */
};

#define BAREPROF_CALL_WATCHED 0u /* in place of an address: no exit hook matches it */

/* A call under way. */
struct bareprof_call {
    uintptr_t quick; /* the function or name, while its exit is routine */
    struct bareprof_timed *slot;
    uint32_t depth; /* the slot's, before this call */
    uint32_t start; /* on its track's clock */
    uintptr_t sp;
    struct bareprof_call *parent;
    struct bareprof_call *next; /* kept after a call ends, for the next one at this depth */

    /* These hold only while the call is watched. */
    uintptr_t address;
    int64_t booked;
    uint8_t state;
    bool estimated; /* part of its time comes from samples, so it is no extreme */
};

/* Ticks that hooks take unseen. */
struct bareprof_cost {
    uint32_t inner; /* between the entry's and the exit's reading of the counter */
    uint32_t outer; /* outside them, so in the caller's time */
};

/* A gate that is not open sends its hook on the detour. */
struct bareprof_running_clock {
    uint32_t entry_gate; /* open: BAREPROF_GATE_OPEN ^ the number of the track's handler */
    uint32_t salt;       /* keeps the track's slots apart from others' */
    uint32_t multiplier;
    struct bareprof_timed *slots;
    const volatile uint32_t *counter; /* for assembly */
    struct bareprof_call *top;
    uint32_t lag;       /* the counter minus the track's clock */
    uint32_t exit_gate; /* open: BAREPROF_GATE_OPEN */
    struct bareprof_cost quick;
    uint32_t step;    /* the cost of BAREPROF_STEP_INSTRUCTIONS */
    uint32_t nesting; /* what is taken out for a recursive call, on top of `quick` */

    struct bareprof_cost entry_detour; /* these two on top of `quick` */
    struct bareprof_cost exit_detour;
    uint32_t search;  /* what the two readings around a search in C miss of it */
    uint32_t handler; /* what a handler's hooks and the sampler cost their victim unseen */
    uint32_t sampler;
    bool by_cycles; /* else by the steady counter */
};
extern struct bareprof_running_clock BAREPROF_PER_CORE(bareprof_clock);

/* A key whose home slot is taken gets any free one, in a chain that leaves the home and leads back
 * to it. So a search is short however full the table is. A slot's links are set when it is taken.
 * Those of a free slot may be left from before a reset, and then lead to no match. */
struct bareprof_links {
    uint16_t first; /* of the chain whose home this slot is */
    uint16_t next;  /* in the chain that this slot is in */
};
extern struct bareprof_links BAREPROF_PER_CORE(bareprof_timing_links)[BAREPROF_TIMING_SLOTS];

#ifdef BAREPROF_TIMING_IN_ASSEMBLY
#define BAREPROF_CHECK_OFFSET(type, member, offset)                                                \
    typedef char type##_##member##_is_at[offsetof(struct type, member) == (offset) ? 1 : -1]
BAREPROF_CHECK_OFFSET(bareprof_running_clock, salt, 4);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, multiplier, 8);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, slots, BAREPROF_CLOCK_SLOTS);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, counter, BAREPROF_CLOCK_COUNTER);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, top, BAREPROF_CLOCK_TOP);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, lag, BAREPROF_CLOCK_LAG);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, exit_gate, BAREPROF_CLOCK_LAG + 4);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, quick, BAREPROF_CLOCK_LAG + 8);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, step, BAREPROF_CLOCK_STEP);
BAREPROF_CHECK_OFFSET(bareprof_running_clock, nesting, BAREPROF_CLOCK_NESTING);
BAREPROF_CHECK_OFFSET(bareprof_call, slot, BAREPROF_CALL_SLOT);
BAREPROF_CHECK_OFFSET(bareprof_call, depth, BAREPROF_CALL_SLOT + 4);
BAREPROF_CHECK_OFFSET(bareprof_call, start, BAREPROF_CALL_SLOT + 8);
BAREPROF_CHECK_OFFSET(bareprof_call, sp, BAREPROF_CALL_SP);
BAREPROF_CHECK_OFFSET(bareprof_call, parent, BAREPROF_CALL_SP + 4);
BAREPROF_CHECK_OFFSET(bareprof_call, next, BAREPROF_CALL_NEXT);
BAREPROF_CHECK_OFFSET(bareprof_links, next, 2);
BAREPROF_CHECK_OFFSET(bareprof_timed, depth, BAREPROF_SLOT_DEPTH);
BAREPROF_CHECK_OFFSET(bareprof_timed, hits, BAREPROF_SLOT_HITS);
BAREPROF_CHECK_OFFSET(bareprof_timed, sum, BAREPROF_SLOT_HITS + 8);
BAREPROF_CHECK_OFFSET(bareprof_timed, least, BAREPROF_SLOT_LEAST);
BAREPROF_CHECK_OFFSET(bareprof_timed, most, BAREPROF_SLOT_LEAST + 4);
BAREPROF_CHECK_OFFSET(bareprof_timed, children, BAREPROF_SLOT_CHILDREN);
BAREPROF_CHECK_OFFSET(bareprof_timed, nested, BAREPROF_SLOT_NESTED);
BAREPROF_CHECK_OFFSET(bareprof_timed, address, (1 << BAREPROF_SLOT_BYTES_LOG2) - 4);
#endif

BAREPROF_INLINE uint32_t bareprof_clock_ticks(void)
{
    return bareprof_counter_read(bareprof_clock.by_cycles);
}

/* Where the search for a key begins. */
BAREPROF_INLINE uint32_t bareprof_timing_home(uint32_t key)
{
    return key * BAREPROF_HASH_MULTIPLIER >> BAREPROF_HASH_SHIFT(BAREPROF_TIMING_SLOTS);
}

/* Returns the index of the key's slot in the chain of `home`, or else `home`. `left` is how many
 * more slots the chain may take. */
BAREPROF_INLINE uint32_t bareprof_follow_chain(uint32_t home, uint32_t key, uint32_t *left)
{
    uint32_t index = bareprof_timing_links[home].first;
    for (*left = BAREPROF_PROBES; index != home && bareprof_timing.slots[index].key != key;
         index = bareprof_timing_links[index].next) {
        if (--*left == 0) {
            return home;
        }
    }
    return index;
}

BAREPROF_INLINE void bareprof_count_hit(struct bareprof_timed *slot, int64_t ticks)
{
    slot->hits++;
    slot->sum += ticks;
}

/* Tells those around a call of the time that it took. */
BAREPROF_INLINE void bareprof_charge(const struct bareprof_call *call, int32_t ticks)
{
    call->parent->slot->children += ticks;
    if (call->depth != 0) {
        call->slot->nested += ticks;
    }
}

/* The hooks' detours, for all that is not routine. They leave their own time out. Interrupts must
 * be masked, and `masked` is what bareprof_mask returned. `mark` is the hook's second argument. */
BAREPROF_UNTRACED void bareprof_detour_enter(uintptr_t address, uintptr_t mark, uintptr_t sp,
                                             uintptr_t masked);
BAREPROF_UNTRACED void bareprof_detour_exit(uintptr_t address, uintptr_t sp, uintptr_t masked);

/* Ends the calls that a jump to a function with this stack pointer leaves. `inlined`: also those of
 * functions that are inlined in it. */
BAREPROF_UNTRACED void bareprof_timing_jump(uintptr_t sp, bool inlined);

#endif
