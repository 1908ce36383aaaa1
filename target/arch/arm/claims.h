/* How a slot of the arc table is claimed on Arm: with interrupts masked. An exclusive access would
 * undo that of a caller which is between its own ldrex and strex, on every try. Unprivileged code
 * cannot mask, and has no other way. */
#ifndef BAREPROF_ARCH_ARM_CLAIMS_H
#define BAREPROF_ARCH_ARM_CLAIMS_H

#include "../interrupts.h"

#define BAREPROF_HOOK_SKIPS_UNPRIVILEGED true

#define bareprof_claims_begin bareprof_mask
#define bareprof_claims_end bareprof_unmask

#if defined(BAREPROF_UNPRIVILEGED) && !defined(__ARM_ARCH_6M__)

BAREPROF_INLINE void bareprof_claim_count(volatile uint32_t *used)
{
    __atomic_fetch_add(used, 1, __ATOMIC_RELAXED);
}

BAREPROF_INLINE bool bareprof_claim_link(volatile uint16_t *link)
{
    uint16_t expected = BAREPROF_LINK_FREE;
    return __atomic_compare_exchange_n(link, &expected, BAREPROF_LINK_LAST, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

#else
#include "../masked_claims.h"
#endif

#endif
