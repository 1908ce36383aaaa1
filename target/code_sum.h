/* Checksums of the firmware's code, which tie a profile to its ELF. */
#ifndef BAREPROF_CODE_SUM_H
#define BAREPROF_CODE_SUM_H

#include "runtime.h"

/* Fills in `code` in the control block. */
BAREPROF_UNTRACED void bareprof_sum_code(void);

#endif
