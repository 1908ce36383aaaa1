/* The counter that times calls: the core's cycle counter where that ticks and the build names no
 * other, and else the steady counter. */
#ifndef BAREPROF_TIMING_COUNTER_H
#define BAREPROF_TIMING_COUNTER_H

#include "../arch/hooks.h"
#include "../hooks/counter.h"

#if BAREPROF_HAS_CYCLES && !defined(BAREPROF_COUNTER_ADDRESS)
#define BAREPROF_TRY_CYCLES true
#else
#define BAREPROF_TRY_CYCLES false
#endif

/* A coarse counter is read in sixteenths, which the calibration needs. */
BAREPROF_INLINE uint32_t bareprof_counter_read(bool by_cycles)
{
    if (BAREPROF_TRY_CYCLES && by_cycles) {
        return bareprof_cycles();
    }
    return bareprof_steady_read() << BAREPROF_STEADY_FRACTION;
}

BAREPROF_INLINE void bareprof_counter_start(bool by_cycles)
{
    if (BAREPROF_TRY_CYCLES && by_cycles) {
        bareprof_cycles_start();
    }
}

/* Whether the counter moves within a few readings. A coarse one need not. */
BAREPROF_INLINE bool bareprof_counter_moves(bool by_cycles, uint32_t readings)
{
    uint32_t before = bareprof_counter_read(by_cycles);
    while (readings-- != 0) {
        if (bareprof_counter_read(by_cycles) != before) {
            return true;
        }
    }
    return false;
}

#endif
