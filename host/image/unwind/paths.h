/* What flow.c and hidden_blocks.c share. */
#ifndef IMAGE_UNWIND_PATHS_H
#define IMAGE_UNWIND_PATHS_H

#include "image/unwind/flow.h"

/* The node of an address on a path that assumes nothing, or NULL. */
struct node *flow_node_at(const struct flow *flow, uint32_t key);

/* Follows every path from there. */
void flow_start_at(struct flow *flow, uint32_t address, const struct frame *frame);

void flow_reach_hidden_blocks(struct flow *flow);

static inline bool is_own(const struct flow *flow, uint32_t address)
{
    return address - flow->start < flow->size;
}

static inline struct value flow_sp(const struct flow *flow, const struct frame *frame)
{
    return frame->registers[flow->code->convention->sp];
}

static inline bool is_empty(const struct flow *flow, const struct frame *frame)
{
    return value_equals(flow_sp(flow, frame), (struct value){VALUE_STACK, 0});
}

static inline bool is_as_at_entry(const struct flow *flow, const struct frame *frame)
{
    return is_empty(flow, frame) &&
           value_is_kept(frame->registers[flow->code->convention->link], KEPT_RETURN);
}

/* Whether one instruction cannot have both frames. */
static inline bool frames_clash(const struct flow *flow, const struct frame *a,
                                const struct frame *b)
{
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        unsigned pointer = flow->code->convention->pointers[i];
        if (a->registers[pointer].kind == VALUE_STACK &&
            value_equals(a->registers[pointer], b->registers[pointer])) {
            return false;
        }
    }
    return !value_equals(flow_sp(flow, a), flow_sp(flow, b));
}

#endif
