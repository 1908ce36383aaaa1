/* Follows every path from one entry point, to find the frame at each instruction that it reaches.
 */
#ifndef IMAGE_UNWIND_FLOW_H
#define IMAGE_UNWIND_FLOW_H

#include "base/index_map.h"
#include "image/unwind/frame.h"

/* An address has several nodes where paths must be kept apart for a while. */
struct place {
    uint32_t key;      /* an instruction's address, or a return address plus one */
    uint8_t it_state;  /* Thumb's */
    uint8_t assumed;   /* the condition that is known to hold */
    bool in_millicode; /* inside a routine that builds its caller's frame */
};

struct node {
    struct place place;
    struct frame frame;
    bool queued;
    bool jumps_blind; /* to an address that is computed */
};

/* A zeroed flow is ready, and may be traced again and again. */
struct flow {
    VECTOR(struct node) nodes;
    bool returns;     /* by itself or through a tail call */
    bool leaves_trap; /* it is an exception's entry */
    bool broken;      /* it pops what it never pushed: this was no entry point */
    VECTOR(uint32_t) tail_calls;

    const struct code *code;
    uint32_t start; /* of the function that holds the entry point */
    uint32_t size;
    struct index_map index;
    VECTOR(uint32_t) queue;
    VECTOR(uint32_t) doubtful; /* return sites, which a call may never come back to */
};

void flow_trace(struct flow *flow, const struct code *code, uint32_t entry, unsigned link);
void flow_free(struct flow *flow);

#endif
