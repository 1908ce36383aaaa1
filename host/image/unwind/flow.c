#include "image/unwind/flow.h"

#include <string.h>

#include "base/memory.h"

#define MAX_NODES 400000U /* a function of about 1 MiB */
#define PROBE_STEPS 256

static struct place plain_place(uint32_t key)
{
    return (struct place){.key = key, .assumed = CONDITION_ALWAYS};
}

static uint64_t path_of(struct place place)
{
    return (uint64_t)place.in_millicode << 16 | (uint64_t)place.assumed << 8 | place.it_state;
}

static struct node *find_node(const struct flow *flow, uint32_t key)
{
    uint32_t index = index_map_find(&flow->index, key, path_of(plain_place(key)));
    return index == NO_INDEX ? NULL : &flow->nodes.items[index];
}

static bool is_own(const struct flow *flow, uint32_t address)
{
    return address - flow->start < flow->size;
}

static bool starts_function(const struct flow *flow, uint32_t address)
{
    const struct image_function *function = code_function_at(flow->code, address);
    return function != NULL && (uint32_t)function->address == address;
}

/* Arm's -pg hook, or a veneer that leads to it. */
static bool is_hook(const struct flow *flow, uint32_t address)
{
    const struct image_function *function = code_function_at(flow->code, address);
    return function != NULL && (uint32_t)function->address == address &&
           strstr(function->name, "__gnu_mcount_nc") != NULL;
}

static struct value sp_of(const struct flow *flow, const struct frame *frame)
{
    return frame->registers[flow->code->convention->sp];
}

static bool is_empty(const struct flow *flow, const struct frame *frame)
{
    return value_equals(sp_of(flow, frame), (struct value){VALUE_STACK, 0});
}

static bool is_as_at_entry(const struct flow *flow, const struct frame *frame)
{
    return is_empty(flow, frame) &&
           value_is_kept(frame->registers[flow->code->convention->link], KEPT_RETURN);
}

/* Whether one instruction cannot have both frames. */
static bool frames_clash(const struct flow *flow, const struct frame *a, const struct frame *b)
{
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        unsigned pointer = flow->code->convention->pointers[i];
        if (a->registers[pointer].kind == VALUE_STACK &&
            value_equals(a->registers[pointer], b->registers[pointer])) {
            return false;
        }
    }
    return !value_equals(sp_of(flow, a), sp_of(flow, b));
}

/* ---- Edges ---- */

static void reach(struct flow *flow, struct place place, const struct frame *frame)
{
    /* Paths stay apart only through a run of conditional instructions. */
    struct effect next;
    if (place.assumed != CONDITION_ALWAYS && place.it_state == 0 &&
        !(code_decode(flow->code, place.key, &next) && next.condition < CONDITION_ALWAYS)) {
        place.assumed = CONDITION_ALWAYS;
    }
    flow->broken |= flow->nodes.count == MAX_NODES;
    if (flow->broken) {
        return;
    }

    uint32_t fresh = (uint32_t)flow->nodes.count;
    uint32_t index = index_map_intern(&flow->index, place.key, path_of(place), fresh);
    if (index == fresh) {
        VECTOR_PUSH(flow->nodes, (struct node){.place = place, .frame = *frame});
    } else if (!frame_join(&flow->nodes.items[index].frame, frame)) {
        return;
    }
    if (!flow->nodes.items[index].queued) {
        flow->nodes.items[index].queued = true;
        if (place.key & 1) {
            VECTOR_PUSH(flow->doubtful, index);
        } else {
            VECTOR_PUSH(flow->queue, index);
        }
    }
}

/* Assembly runs on into other functions, with its frame or as a tail call. */
static void go_to(struct flow *flow, struct place place, const struct frame *frame)
{
    if (is_own(flow, place.key)) {
        place.in_millicode = false;
    } else if (!place.in_millicode) {
        bool starts = starts_function(flow, place.key);
        bool outside = code_function_at(flow->code, place.key) == NULL;
        if ((starts || outside) && is_as_at_entry(flow, frame)) {
            flow->returns = true;
            VECTOR_PUSH(flow->tail_calls, place.key);
            return;
        }
        if (frame_ways(frame, flow->code->convention).flags & BAREPROF_RULE_UNKNOWN ||
            is_hook(flow, place.key)) {
            return;
        }
    }
    reach(flow, place, frame);
}

static void call(struct flow *flow, const struct effect *instruction, uint32_t back,
                 struct frame *frame)
{
    const struct convention *convention = flow->code->convention;
    struct value target = frame->registers[REGISTER_PC];
    struct place place = plain_place((uint32_t)target.number & ~1U);
    bool direct = target.kind == VALUE_CONSTANT;
    struct value link = {VALUE_CONSTANT, (int32_t)back};

    if (instruction->link != convention->link) {
        /* While such a routine runs, its caller is as it was before the call. */
        frame->registers[instruction->link] = link;
        reach(flow, plain_place(back + 1), frame);
        place.in_millicode = true;
        if (direct) {
            reach(flow, place, frame);
        }
        return;
    }
    if (direct && is_own(flow, place.key) && place.key != flow->start) {
        /* A far jump, or a subroutine that shares the frame. */
        frame->registers[instruction->link] = link;
        reach(flow, place, frame);
    }
    frame_after_call(frame, convention, direct && is_hook(flow, place.key));
    reach(flow, plain_place(back + 1), frame);
}

static void execute(struct flow *flow, uint32_t index, const struct effect *instruction,
                    struct place next)
{
    struct frame frame = flow->nodes.items[index].frame;
    bool jumps = frame_execute(&frame, flow->code, instruction);
    struct value target = frame.registers[REGISTER_PC];
    struct value sp = sp_of(flow, &frame);
    flow->broken |= sp.kind == VALUE_STACK && sp.number > 0;
    if (instruction->operation == OPERATION_LEAVE_TRAP) {
        flow->leaves_trap = true;
    } else if (instruction->operation == OPERATION_TRAP) {
        reach(flow, plain_place(next.key + 1), &frame);
    } else if (!jumps) {
        go_to(flow, next, &frame);
    } else if (instruction->link != REGISTER_ZERO) {
        call(flow, instruction, next.key, &frame);
    } else if (target.kind == VALUE_CONSTANT) {
        struct place place = plain_place((uint32_t)target.number & ~1U);
        place.in_millicode = next.in_millicode;
        go_to(flow, place, &frame);
    } else if (value_is_kept(target, KEPT_RETURN)) {
        flow->returns = true;
    } else {
        flow->nodes.items[index].jumps_blind = true;
        flow->returns |= is_as_at_entry(flow, &frame);
    }
}

static void visit(struct flow *flow, uint32_t index)
{
    struct place place = flow->nodes.items[index].place;
    struct effect instruction;
    if (!code_decode(flow->code, place.key, &instruction)) {
        return;
    }
    struct place next = place;
    next.key += instruction.size;
    unsigned condition = instruction.condition;
    if (instruction.operation == OPERATION_IF_THEN) {
        next.it_state = (uint8_t)instruction.constant;
    } else if (place.it_state != 0) {
        condition = place.it_state >> 4;
        unsigned rest = (place.it_state & 0xe0U) | ((unsigned)place.it_state << 1 & 0x1f);
        next.it_state = (uint8_t)(place.it_state & 7 ? rest : 0);
    }

    bool tested = condition < CONDITION_ALWAYS;
    if (condition != CONDITION_ALWAYS && !(tested && place.assumed == condition)) {
        struct frame skipped = flow->nodes.items[index].frame;
        next.assumed = (uint8_t)(tested ? condition ^ 1 : CONDITION_ALWAYS);
        go_to(flow, next, &skipped);
    }
    if (!(tested && place.assumed == (condition ^ 1))) {
        next.assumed = (uint8_t)(tested ? condition : CONDITION_ALWAYS);
        execute(flow, index, &instruction, next);
    }
}

/* What follows a call that never returns is data, another function, or a block that is reached
 * from elsewhere. So the way on from a call is taken last, and only if it fits. */
static void come_back(struct flow *flow, uint32_t index)
{
    struct frame frame = flow->nodes.items[index].frame;
    uint32_t back = flow->nodes.items[index].place.key - 1;
    struct effect instruction;
    for (uint32_t address = back;; address += instruction.size) {
        const struct node *known = find_node(flow, address);
        if (!code_decode(flow->code, address, &instruction) || starts_function(flow, address) ||
            (known != NULL && frames_clash(flow, &known->frame, &frame))) {
            return;
        }
        if (instruction.operation != OPERATION_NOP) {
            break;
        }
    }
    reach(flow, plain_place(back), &frame);
}

static void run(struct flow *flow)
{
    size_t taken = 0;
    while (flow->queue.count != 0 || taken < flow->doubtful.count) {
        bool sure = flow->queue.count != 0;
        uint32_t index =
            sure ? flow->queue.items[--flow->queue.count] : flow->doubtful.items[taken++];
        flow->nodes.items[index].queued = false;
        (sure ? visit : come_back)(flow, index);
    }
    flow->doubtful.count = 0;
}

/* ---- Blocks that no direct jump reaches: the cases of a switch, and C++'s landing pads ---- */

/* Runs one path from `address`, to see whether it contradicts `frame`. */
static bool frame_fits(const struct flow *flow, uint32_t address, struct frame frame)
{
    struct effect instruction;
    unsigned conditional = 0;
    for (int step = 0; step < PROBE_STEPS && code_decode(flow->code, address, &instruction);
         step++) {
        const struct node *known = find_node(flow, address);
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
    struct value sp = sp_of(flow, frame);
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

static void reach_hidden_blocks(struct flow *flow)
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
                reach(flow, plain_place(address), &suspects.frames[i]);
                run(flow);
                break;
            }
        }
    }
    free(reached);
}

void flow_trace(struct flow *flow, const struct code *code, uint32_t entry, unsigned link)
{
    const struct image_function *function = code_function_at(code, entry);
    flow->code = code;
    flow->start = (uint32_t)function->address;
    flow->size = (uint32_t)MIN(function->size, 4U * MAX_NODES);
    flow->returns = flow->leaves_trap = flow->broken = false;
    flow->nodes.count = flow->tail_calls.count = 0;
    index_map_free(&flow->index);

    struct frame frame = frame_at_entry(code->convention, link);
    if (is_hook(flow, entry)) {
        frame.registers[code->convention->sp].number = frame.slots[KEPT_HOOKED_RETURN] = -4;
    }
    reach(flow, plain_place(entry), &frame);
    run(flow);
    if (entry == flow->start) {
        reach_hidden_blocks(flow);
    }
}

void flow_free(struct flow *flow)
{
    VECTOR_FREE(flow->nodes);
    VECTOR_FREE(flow->tail_calls);
    VECTOR_FREE(flow->queue);
    VECTOR_FREE(flow->doubtful);
    index_map_free(&flow->index);
}
