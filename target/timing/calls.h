/* The calls under way, and the arithmetic of one call.
 *
 * Each task or handler has a track: a stack of calls, and a clock of its own that stands still
 * while another track runs and while a hook does. So a call's time is the difference of two
 * readings. */
#ifndef BAREPROF_TIMING_CALLS_H
#define BAREPROF_TIMING_CALLS_H

#include "../arch/interrupts.h"
#include "counter.h"
#include "timing.h"

/* The stack pointer of whoever called the running function. */
#if defined(__riscv) && defined(__clang__)
#define BAREPROF_ENTRY_SP                                                                          \
    ((uintptr_t)__builtin_frame_address(0)) /* clang 14 crashes on the other */
#else
#define BAREPROF_ENTRY_SP ((uintptr_t)__builtin_dwarf_cfa())
#endif

struct bareprof_call {
    uintptr_t quick; /* the address whose exit needs nothing but bareprof_pop, or 0 */
    struct bareprof_timed *slot;
    uint32_t depth; /* the slot's, before this call */
    uint32_t start;
    uintptr_t sp;
    struct bareprof_call *parent;
    struct bareprof_call *next; /* kept after a call ends, for the next one at this depth */

    /* These hold once `quick` is 0. */
    uintptr_t address;
    int64_t booked; /* time that is in the slot already, as partial */
    enum {
        BAREPROF_CALL_WHOLE,
        BAREPROF_CALL_BOOKED,
        BAREPROF_CALL_BROKEN
    } state;
};

/* Ticks that a pair of hooks takes unseen. */
struct bareprof_cost {
    uint32_t inner; /* between their two readings of the counter, so in the call's time */
    uint32_t outer; /* outside them, so in the caller's */
};

/* arch/cortex_m/timing.S knows the order up to `step`, and that of a call up to `next`. */
struct bareprof_clock {
    uint32_t entry_gate; /* BAREPROF_GATE_OPEN ^ the track's handler; else the hook must detour */
    uint32_t salt;       /* keeps the track's slots apart from others' */
    uint32_t multiplier;
    struct bareprof_timed *slots;
    const volatile uint32_t *counter;
    struct bareprof_call *top;
    uint32_t lag;       /* the counter minus the track's clock */
    uint32_t exit_gate; /* BAREPROF_GATE_OPEN, or the hook must detour */
    struct bareprof_cost quick;
    uint32_t step; /* the cost of a few more instructions on the quick path */

    struct bareprof_cost entry_detour; /* on top of `quick` */
    struct bareprof_cost interrupt;    /* `inner` on top of both; `outer` is its victim's, in all */
    uint32_t sampler;                  /* what the sampler costs its victim unseen */
    uint32_t task;                     /* the track's */
    uint32_t pretend;                  /* a handler's number, during calibration */
    uint32_t ready; /* BAREPROF_MAGIC. The hooks may run before RAM is initialised. */
};
#define BAREPROF_GATE_OPEN 0x00b700b7u

extern struct bareprof_clock bareprof_clock;

BAREPROF_INLINE uint32_t bareprof_clock_ticks(void)
{
    return bareprof_counter_read(bareprof_clock.counter);
}

BAREPROF_INLINE struct bareprof_timed *bareprof_timing_home(uint32_t key)
{
    return bareprof_clock.slots +
           (key * bareprof_clock.multiplier >> BAREPROF_HASH_SHIFT(BAREPROF_TIMING_SLOTS));
}

/* `start` is the caller's to set, as late as it can. */
BAREPROF_INLINE void bareprof_push(struct bareprof_call *call, struct bareprof_timed *slot,
                                   uintptr_t address, uintptr_t sp)
{
    call->quick = address;
    call->slot = slot;
    call->depth = slot->depth++;
    call->sp = sp;
    bareprof_clock.top = call;
}

/* Counts a whole call whose time is in `ticks`, and as an extreme in `extreme`. */
BAREPROF_INLINE void bareprof_count_hit(struct bareprof_timed *slot, int64_t ticks, int32_t extreme)
{
    slot->hits++;
    slot->sum += ticks;
    slot->least = extreme < slot->least ? extreme : slot->least;
    slot->most = extreme > slot->most ? extreme : slot->most;
}

/* Tells those around a call of the time that it took. */
BAREPROF_INLINE void bareprof_charge(const struct bareprof_call *call, int32_t ticks)
{
    call->parent->slot->children += ticks;
    if (call->depth != 0) {
        call->slot->nested += ticks;
        bareprof_clock.lag += bareprof_clock.step;
    }
}

BAREPROF_INLINE void bareprof_pop(const struct bareprof_call *call, uint32_t time)
{
    int32_t ticks = (int32_t)(time - call->start);
    bareprof_count_hit(call->slot, ticks, ticks);
    bareprof_charge(call, ticks);
    call->slot->depth = call->depth;
    bareprof_clock.top = call->parent;
}

/* The handle of the running task, or 0. `switching`: the kernel may have chosen it, and not yet
 * changed to its stack. */
#ifdef BAREPROF_TASKS
BAREPROF_UNTRACED uint32_t bareprof_running_task(bool switching);
#else
#define bareprof_running_task(switching) ((void)(switching), 0u)
#endif

/* The hooks' detours, for all that is not routine. Interrupts must be masked. They leave their own
 * time out. `mark` is the hook's second argument. */
BAREPROF_UNTRACED void bareprof_detour_enter(uintptr_t address, uintptr_t mark, uintptr_t sp);
BAREPROF_UNTRACED void bareprof_detour_exit(uintptr_t address);

/* Ends the calls that a jump to a function with this stack pointer leaves. `inlined`: also those of
 * functions that are inlined in it. */
BAREPROF_UNTRACED void bareprof_timing_jump(uintptr_t sp, bool inlined);

/* Sends interrupts through bareprof_run_handler, by a copy of the vector table. */
#if defined(BAREPROF_TIMING_VECTORS) && defined(BAREPROF_CORTEX_M)
BAREPROF_UNTRACED void bareprof_divert_vectors(void);
#else
#define bareprof_divert_vectors() ((void)0)
#endif

/* Gives the hooks their first track. */
BAREPROF_UNTRACED void bareprof_tracks_open(void);

#endif
