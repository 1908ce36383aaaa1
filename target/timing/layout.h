/* What the quick hooks' assembly knows of the C structures. quick.h checks each number. */
#ifndef BAREPROF_TIMING_LAYOUT_H
#define BAREPROF_TIMING_LAYOUT_H

/* Not 0, so that the gates are shut in RAM that is zeroed, and most likely in RAM that is not. */
#define BAREPROF_GATE_OPEN 0x00b700b7

/* A call whose stack pointer is at most this many bytes below its caller's is on the same stack.
 * Any other needs a closer look. */
#define BAREPROF_REACH 256

/* The most slots in a chain, and the most that one masked step looks at. */
#define BAREPROF_PROBES 8

#define BAREPROF_CLOCK_SLOTS 12
#define BAREPROF_CLOCK_COUNTER 16
#define BAREPROF_CLOCK_TOP 20
#define BAREPROF_CLOCK_LAG 24
#define BAREPROF_CLOCK_STEP 40
#define BAREPROF_CLOCK_NESTING 44
#define BAREPROF_CALL_SLOT 4
#define BAREPROF_CALL_SP 16
#define BAREPROF_CALL_NEXT 24
#define BAREPROF_SLOT_DEPTH 4
#define BAREPROF_SLOT_HITS 8
#define BAREPROF_SLOT_LEAST 24
#define BAREPROF_SLOT_CHILDREN 32
#define BAREPROF_SLOT_NESTED 40
#define BAREPROF_SLOT_BYTES_LOG2 6

#endif
