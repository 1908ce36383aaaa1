/* Follows every path from one entry point, to find the frame at each instruction that it reaches.
 */
#ifndef IMAGE_UNWIND_FLOW_H
#define IMAGE_UNWIND_FLOW_H

#include "base/index_map.h"
#include "image/unwind/described.h"
#include "image/unwind/frame.h"

/* An address has several nodes where paths must be kept apart for a while. */
struct place {
    uint32_t key;      /* an instruction's address, or a return address plus one */
    uint8_t it_state;  /* Thumb's */
    uint8_t assumed;   /* the condition that is known to hold */
    bool in_millicode; /* inside a routine that builds its caller's frame */
};

/* A call or a tail call. */
struct departure {
    uint32_t target; /* unless it is `computed` */
    uint32_t back;   /* the return address of a call */
    uint32_t depth;  /* of the frame that it leaves behind */
    bool computed;
    bool tail;
};

struct node {
    struct place place;
    struct frame frame;
    bool queued;
    bool followed;              /* a return site whose routine is traced as a part of this one */
    bool jumps_blind;           /* to an address that is computed */
    bool departs;               /* by a call, or a computed jump that may be a tail call */
    struct departure departure; /* without its depth */
};

/* Set the first two members, and trace it again and again. */
struct flow {
    const struct code *code;
    const struct described_frames *described;
    struct index_map helpers; /* the addresses of routines that build or pop their caller's frame */

    VECTOR(struct node) nodes;
    bool returns;     /* by itself or through a tail call */
    bool leaves_trap; /* it is an exception's entry */
    bool unmasks;
    bool floats;
    bool sets_main_sp;
    bool pops_caller; /* it pops what it never pushed */
    bool broken;      /* it is too large, or it pops so and this was no entry point */
    VECTOR(uint32_t) tail_calls;

    struct value exit_sp; /* if it `returns`: what every return has */
    struct described_rows hints;
    uint32_t start; /* of the function that holds the entry point */
    uint32_t size;
    struct index_map index;
    VECTOR(uint32_t) queue;
    VECTOR(uint32_t) doubtful; /* return sites, which a call may never come back to */
};

void flow_trace(struct flow *flow, uint32_t entry, unsigned link);
void flow_free(struct flow *flow);

/* Whether the routine returns with a frame built or popped. */
bool flow_moves_stack(const struct flow *flow);

/* frame_ways, and for a routine that has popped its caller's frame, BAREPROF_RULE_RESUMES. */
struct ways flow_ways(const struct flow *flow, const struct node *node);

#endif
