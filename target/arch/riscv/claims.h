/* How a slot of the arc table is claimed on RISC-V: by AMOs, which work in every privilege mode.
 * lr and sc would undo a caller's own reservation, and trap in some tightly coupled memories. */
#ifndef BAREPROF_ARCH_RISCV_CLAIMS_H
#define BAREPROF_ARCH_RISCV_CLAIMS_H

#include "../interrupts.h"

/* The hook cannot tell the privilege mode, and counts in all of them. */
#define BAREPROF_HOOK_SKIPS_UNPRIVILEGED false

/* With several cores, the mask also keeps a task on the core whose table it changes. */
#if defined(__riscv_atomic) && BAREPROF_CORES == 1

#define bareprof_claims_begin() 0
#define bareprof_claims_end(before) ((void)(before))

BAREPROF_INLINE void bareprof_claim_count(volatile uint32_t *used)
{
    __atomic_fetch_add(used, 1, __ATOMIC_RELAXED);
}

/* A link is the upper half of a word, and every link but a free slot's is at least the last's. */
BAREPROF_INLINE bool bareprof_claim_link(volatile uint16_t *link)
{
    uint32_t before;
    __asm__ volatile("amomaxu.w %0, %2, (%1)"
                     : "=r"(before)
                     : "r"(link - 1), "r"(BAREPROF_LINK_LAST << 16)
                     : "memory");
    return before >> 16 == BAREPROF_LINK_FREE;
}

#else
#define bareprof_claims_begin bareprof_mask
#define bareprof_claims_end bareprof_unmask
#include "../masked_claims.h"
#endif

#endif
