/* The distributor of a GIC v1 or v2, at BAREPROF_GIC_BASE. Assembly includes this too. */
#ifndef BAREPROF_ARCH_GIC_H
#define BAREPROF_ARCH_GIC_H

#include "../../config.h"

#if defined(__arm__) && !defined(BAREPROF_CORTEX_M)
#define BAREPROF_CORTEX_A 1

#if !defined(BAREPROF_OFF) && (!defined(BAREPROF_GIC_BASE) || !defined(BAREPROF_TIMER_IRQ))
#error "On Cortex-A, define BAREPROF_GIC_BASE (the distributor) and BAREPROF_TIMER_IRQ as numbers"
#endif

#define GIC_TIMER_WORD(offset) (BAREPROF_GIC_BASE + (offset) + BAREPROF_TIMER_IRQ / 32 * 4)
#define GIC_TIMER_BIT (1 << (BAREPROF_TIMER_IRQ % 32))
#define GIC_SET_PENDING GIC_TIMER_WORD(0x200)
#define GIC_CLEAR_PENDING GIC_TIMER_WORD(0x280)

#endif
#endif
