/* Tells the firmware's own instructions from the profiler's. */
#ifndef ANALYSIS_CODE_OVERHEAD_H
#define ANALYSIS_CODE_OVERHEAD_H

#include "analysis/code_reader.h"

/* Whether it is in the runtime, or in the sequence that calls one of its hooks. Ask in order of
 * address, so that each function is decoded once. */
bool code_is_overhead(struct code_reader *reader, uint32_t function, uint64_t pc);

#endif
