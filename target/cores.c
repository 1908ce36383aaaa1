#include "cores.h"

#include "arch/hooks.h"

#if BAREPROF_CORES == 1 && defined(BAREPROF_KNOWS_CORE) && !defined(BAREPROF_OFF)

#ifdef BAREPROF_CORE_IS_IN_REGISTER
BAREPROF_NAMED uint32_t bareprof_profiled_core;
#endif

BAREPROF_COLD bool bareprof_core_is_left_out(void)
{
#ifdef BAREPROF_CORE_IS_IN_REGISTER
    uintptr_t masked = bareprof_mask();
    bool can_tell = bareprof_privileged(masked);
    bareprof_unmask(masked);
    if (!can_tell) {
        return false;
    }
    if (bareprof_control.address == 0) {
        bareprof_profiled_core = bareprof_core_number();
    }
#endif
    bool left_out = !bareprof_core_is_profiled();
    if (left_out) {
        bareprof_control.left_out = 1;
    }
    return left_out;
}

#elif BAREPROF_CORES > 1

/* A core that has not answered after so many looks has its interrupts masked, or sleeps. Its
 * profile then stands still as it is. */
#define PATIENCE (1u << 23)

volatile uint32_t bareprof_asked;
volatile uint32_t BAREPROF_PER_CORE(bareprof_heard);

static volatile bool bareprof_wants_turn[BAREPROF_CORES];

BAREPROF_COLD bool bareprof_core_is_left_out(void)
{
    bool left_out = bareprof_core() >= BAREPROF_CORES;
    if (left_out) {
        bareprof_control_by_core[0].left_out = 1;
    }
    return left_out;
}

BAREPROF_INLINE void bareprof_fence(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

BAREPROF_COLD void bareprof_heed_cores(void)
{
    uint32_t asked = bareprof_asked;
    if (asked % BAREPROF_WISHES == BAREPROF_END) {
        bareprof_stop();
    }
    bareprof_fence();
    bareprof_heard = asked;
}

BAREPROF_INLINE bool bareprof_any_wants_turn(uint32_t first, uint32_t end)
{
    while (first < end && !bareprof_wants_turn[first]) {
        first++;
    }
    return first < end;
}

/* The one-bit lock of Burns and Lamport, since a Cortex-M0+ has no atomic instruction. */
BAREPROF_COLD void bareprof_take_turn(void)
{
    uint32_t own = bareprof_core();
    do {
        bareprof_wants_turn[own] = false;
        while (bareprof_any_wants_turn(0, own)) {
        }
        bareprof_wants_turn[own] = true;
        bareprof_fence();
    } while (bareprof_any_wants_turn(0, own));
    while (bareprof_any_wants_turn(own + 1, BAREPROF_CORES)) {
    }
    bareprof_fence();
}

BAREPROF_COLD void bareprof_end_turn(void)
{
    bareprof_fence();
    bareprof_wants_turn[bareprof_core()] = false;
}

BAREPROF_INLINE void bareprof_ask(enum bareprof_wish wish)
{
    bareprof_fence();
    bareprof_asked = (bareprof_asked / BAREPROF_WISHES + 1) * BAREPROF_WISHES + wish;
}

BAREPROF_INLINE void bareprof_await_answer(uint32_t core)
{
    bareprof_control_block *control = &bareprof_control_by_core[core];
    for (uint32_t looks = 0; looks < PATIENCE && control->state == BAREPROF_RUNNING &&
                             bareprof_heard_by_core[core] != bareprof_asked;
         looks++) {
    }
    bareprof_fence();
}

BAREPROF_COLD void bareprof_dump_cores(const struct bareprof_sink *sink, enum bareprof_wish wish)
{
    bareprof_take_turn();
    bareprof_ask(wish);
    for (uint32_t core = 0; core < BAREPROF_CORES; core++) {
        if (bareprof_control_by_core[core].magic == BAREPROF_MAGIC) {
            bareprof_await_answer(core);
            bareprof_put_dump_of(core, sink);
        }
    }
    bareprof_ask(BAREPROF_GO_ON);
    bareprof_end_turn();
}

#endif
