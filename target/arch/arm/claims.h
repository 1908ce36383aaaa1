/* How a slot of the arc table is claimed on Arm: with interrupts masked. An exclusive access would
 * undo that of a caller which is between its own ldrex and strex, on every try. Unprivileged code
 * cannot mask, and has no other way. */
#ifndef BAREPROF_ARCH_ARM_CLAIMS_H
#define BAREPROF_ARCH_ARM_CLAIMS_H

#include "../interrupts.h"

#define bareprof_claims_begin bareprof_mask
#define bareprof_claims_end bareprof_unmask

/* For the timer's handler: whether code runs here whose calls the hook does not count. */
BAREPROF_INLINE bool bareprof_hook_misses_code(void)
{
    uint32_t status;
#ifdef BAREPROF_CORTEX_M
    __asm__ volatile("mrs %0, control" : "=r"(status));
    return (status & 1) != 0;
#else
    __asm__ volatile("mrs %0, spsr" : "=r"(status));
    return (status & 0xf) == 0;
#endif
}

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
