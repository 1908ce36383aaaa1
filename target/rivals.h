/* The handlers that the timer cannot preempt. The host names them as suspects for the events that
 * had to wait. */
#ifndef BAREPROF_RIVALS_H
#define BAREPROF_RIVALS_H

#include "arch/sampling.h"

extern uint32_t BAREPROF_PER_CORE(bareprof_rivals)[BAREPROF_RIVAL_WORDS];

BAREPROF_INLINE void bareprof_add_rival(uint32_t context)
{
    if (context / 32 < BAREPROF_RIVAL_WORDS) {
        bareprof_rivals[context / 32] |= 1u << context % 32;
    }
}

#endif
