/* The state of one walk up a stack, in the timer interrupt or on the host. */
#ifndef BAREPROF_WALK_H
#define BAREPROF_WALK_H

#include <stdbool.h>

#include "../include/bareprof_stacks_format.h"

struct bareprof_walk {
    const struct bareprof_unwind_header *table;

    /* The frame in hand. */
    uint32_t pc;   /* where the timer or another handler broke in last */
    uint32_t link; /* the last return address as it was stored, which may be an EXC_RETURN */
    uint32_t sp;
    uint32_t pointers[BAREPROF_FRAME_POINTERS];
    const struct bareprof_unwind_rule *callee; /* the rule of the frame before it */

    /* From `sp` up, memory can be read as far as `readable`, which never passes `ram_end`. */
    uint32_t readable;
    uint32_t ram_start;
    uint32_t ram_end;

    /* The buffer. */
    uint32_t *next; /* where the next caller goes */
    uint32_t *end;

    /* The registers that can hold a return address. They serve the frame whose caller goes in
     * `first`, since a call overwrites them. */
    const uint32_t *links;
    const uint32_t *first;
    uint32_t link_store[BAREPROF_LINK_REGISTERS]; /* for when they lie in no array */

    /* Cortex-M. */
    bool in_handler;
    uint32_t process_sp;
};

#endif
