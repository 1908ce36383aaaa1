/* Checks a return address against the code before a caller is named. */
#ifndef ANALYSIS_CODE_CALLERS_H
#define ANALYSIS_CODE_CALLERS_H

#include "analysis/code_reader.h"

#define FIRST_EXC_RETURN 0xffffff00U /* on Cortex-M, what a handler has for a return address */

enum caller_verdict {
    CALLER_FOUND,
    CALLER_INTERRUPT,
    CALLER_TASK,
    CALLER_UNKNOWN,
    CALLER_CLOBBERED, /* unknown, because the callee overwrote its return address before the hook */
};

/* Who called `callee` (which may be NO_INDEX). When found, `site` is inside the instruction. */
enum caller_verdict code_find_caller(struct code_reader *reader, uint64_t return_address,
                                     uint32_t callee, uint64_t *site);

#endif
