/* What the table of calls needs of a CPU family. masked_claims.h explains the claims themselves,
 * which stand between bareprof_claims_begin and bareprof_claims_end. */
#ifndef BAREPROF_ARCH_CLAIMS_H
#define BAREPROF_ARCH_CLAIMS_H

#if defined(__arm__)
#include "arm/claims.h"
#elif defined(__riscv)
#include "riscv/claims.h"
#endif

#endif
