/* Blocks that no direct jump reaches: the cases of a switch, and C++'s landing pads. */
#include <string.h>

#include "base/memory.h"
#include "image/unwind/paths.h"

#define PROBE_STEPS 256

/* Runs one path from `address`, to see whether it contradicts `frame`. */
static bool frame_fits(const struct flow *flow, uint32_t address, struct frame frame)
{
    struct effect instruction;
    unsigned conditional = 0;
    for (int step = 0; step < PROBE_STEPS && code_decode(flow->code, address, &instruction);
         step++) {
        const struct node *known = flow_node_at(flow, address);
        if (known != NULL) {
            return !frames_clash(flow, &known->frame, &frame);
        }
        address += instruction.size;
        if (instruction.operation == OPERATION_IF_THEN) {
            conditional = instruction.constant & 0xf;
            continue;
        }
        bool may_skip = conditional != 0 || instruction.condition != CONDITION_ALWAYS;
        conditional = conditional << 1 & 0xf;
        if (may_skip || !frame_execute(&frame, flow->code, &instruction)) {
            continue;
        }
        struct value target = frame.registers[REGISTER_PC];
        if (instruction.link != REGISTER_ZERO) {
            return frame.slots[KEPT_RETURN] != 0 && is_own(flow, address - instruction.size);
        }
        if (target.kind != VALUE_CONSTANT) {
            return target.kind == VALUE_UNKNOWN || is_empty(flow, &frame);
        }
        address = (uint32_t)target.number & ~1U;
        if (!is_own(flow, address) && is_as_at_entry(flow, &frame)) {
            return true;
        }
    }
    return is_own(flow, address);
}

/* The frames that a blind jump or an exception can bring, one for each depth, deepest first. */
struct suspects {
    struct frame frames[4];
    unsigned count;
    size_t nodes_seen;
};

static int32_t depth_of(const struct flow *flow, const struct frame *frame)
{
    struct value sp = flow_sp(flow, frame);
    return sp.kind == VALUE_STACK ? sp.number : INT32_MIN;
}

static void gather_suspects(const struct flow *flow, struct suspects *suspects)
{
    for (; suspects->nodes_seen < flow->nodes.count; suspects->nodes_seen++) {
        const struct node *node = &flow->nodes.items[suspects->nodes_seen];
        bool after_call = node->place.key & 1 && node->frame.slots[KEPT_RETURN] != 0;
        if (!(node->jumps_blind || after_call) || !is_own(flow, node->place.key & ~1U)) {
            continue;
        }
        int32_t depth = depth_of(flow, &node->frame);
        unsigned at = 0;
        while (at < suspects->count && depth_of(flow, &suspects->frames[at]) < depth) {
            at++;
        }
        if (at < suspects->count && depth_of(flow, &suspects->frames[at]) == depth) {
            frame_join(&suspects->frames[at], &node->frame);
        } else if (suspects->count < COUNT_OF(suspects->frames)) {
            memmove(&suspects->frames[at + 1], &suspects->frames[at],
                    (suspects->count++ - at) * sizeof suspects->frames[0]);
            suspects->frames[at] = node->frame;
        }
    }
}

void flow_reach_hidden_blocks(struct flow *flow)
{
    struct suspects suspects = {0};
    bool *reached = memory_allocate(flow->size / 2 + 1, sizeof *reached);
    size_t marked = 0;
    struct effect instruction;
    for (uint32_t offset = 0; offset < flow->size && !flow->broken; offset += instruction.size) {
        uint32_t address = flow->start + offset;
        for (; marked < flow->nodes.count; marked++) {
            uint32_t key = flow->nodes.items[marked].place.key;
            if (!(key & 1) && is_own(flow, key)) {
                reached[(key - flow->start) / 2] = true;
            }
        }
        if (!code_decode(flow->code, address, &instruction)) {
            instruction.size = 2;
            continue;
        }
        if (reached[offset / 2] || instruction.operation == OPERATION_NOP) {
            continue;
        }
        gather_suspects(flow, &suspects);
        for (unsigned i = 0; i < suspects.count; i++) {
            if (frame_fits(flow, address, suspects.frames[i])) {
                flow_start_at(flow, address, &suspects.frames[i]);
                break;
            }
        }
    }
    free(reached);
}
