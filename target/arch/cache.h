/* A data cache can hold the newest counts, where a RAM dump, a reset or a probe on the system bus
 * does not see them. */
#ifndef BAREPROF_ARCH_CACHE_H
#define BAREPROF_ARCH_CACHE_H

#include "../runtime.h"

/* Every Arm architecture that allows a data cache: Cortex-A, M7, M55 and M85 among them. */
#if defined(__arm__) && (!defined(BAREPROF_CORTEX_M) || defined(__ARM_FEATURE_DSP))
#define BAREPROF_MAY_CACHE 1

/* Writes the control block and the tables back to RAM. Needs privileged mode. */
BAREPROF_UNTRACED void bareprof_cache_clean(void);
#else
#define bareprof_cache_clean() ((void)0)
#endif

#endif
