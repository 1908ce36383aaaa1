/* The two claims of the arc table, for a CPU that makes them with interrupts masked. */
#ifndef BAREPROF_ARCH_MASKED_CLAIMS_H
#define BAREPROF_ARCH_MASKED_CLAIMS_H

#include "../runtime.h"

BAREPROF_INLINE void bareprof_claim_count(volatile uint32_t *used)
{
    (*used)++;
}

/* Makes a free slot the last of its chain, and says whether it was free. */
BAREPROF_INLINE bool bareprof_claim_link(volatile uint16_t *link)
{
    bool was_free = *link == BAREPROF_LINK_FREE;
    if (was_free) {
        *link = BAREPROF_LINK_LAST;
    }
    return was_free;
}

#endif
