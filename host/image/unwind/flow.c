#include "image/unwind/paths.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

#define MAX_NODES 400000U /* a function of about 1 MiB */

static struct place plain_place(uint32_t key)
{
    return (struct place){.key = key, .assumed = CONDITION_ALWAYS};
}

static uint64_t path_of(struct place place)
{
    return (uint64_t)place.in_millicode << 16 | (uint64_t)place.assumed << 8 | place.it_state;
}

struct node *flow_node_at(const struct flow *flow, uint32_t key)
{
    uint32_t index = index_map_find(&flow->index, key, path_of(plain_place(key)));
    return index == NO_INDEX ? NULL : &flow->nodes.items[index];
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

/* ---- Edges ---- */

static void take_hint(const struct flow *flow, uint32_t key, struct frame *frame)
{
    size_t before = VECTOR_COUNT_UP_TO(flow->hints.list, key);
    const struct described_row *hint = before > 0 ? &flow->hints.list.items[before - 1] : NULL;
    if (hint == NULL || hint->address != key) {
        return;
    }
    frame->registers[hint->base] =
        (struct value){VALUE_STACK, (int32_t)(0 - (uint32_t)hint->offset)};
    frame->new_stack = false;
    for (unsigned i = 0; i < KEPT_COUNT; i++) {
        frame->slots[i] = hint->slots[i] != 0 ? hint->slots[i] : frame->slots[i];
    }
}

static void note_exit(struct flow *flow, struct value sp)
{
    bool agrees = !flow->returns || value_equals(flow->exit_sp, sp);
    flow->exit_sp = agrees ? sp : (struct value){VALUE_UNKNOWN, 0};
    flow->returns = true;
}

static void reach(struct flow *flow, struct place place, const struct frame *frame)
{
    struct frame hinted;
    if (flow->hints.list.count != 0) {
        hinted = *frame;
        take_hint(flow, place.key, &hinted);
        frame = &hinted;
    }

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
            note_exit(flow, flow_sp(flow, frame));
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

static void depart(struct flow *flow, uint32_t index, struct departure departure)
{
    flow->nodes.items[index].departs = true;
    flow->nodes.items[index].departure = departure;
}

static void call(struct flow *flow, uint32_t index, const struct effect *instruction, uint32_t back,
                 struct frame *frame)
{
    const struct convention *convention = flow->code->convention;
    struct value target = frame->registers[REGISTER_PC];
    struct place place = plain_place((uint32_t)target.number & ~1U);
    bool direct = target.kind == VALUE_CONSTANT;
    struct value link = {VALUE_CONSTANT, (int32_t)back};

    if (instruction->link != convention->link ||
        (direct && index_map_find(&flow->helpers, place.key, 0) != NO_INDEX)) {
        /* While such a routine runs, its caller is as it was before the call. */
        frame->registers[instruction->link] = link;
        reach(flow, plain_place(back + 1), frame);
        place.in_millicode = true;
        if (direct && !flow->broken) {
            flow_node_at(flow, back + 1)->followed = true;
            reach(flow, place, frame);
        }
        return;
    }
    if (direct && is_own(flow, place.key) && place.key != flow->start) {
        /* A far jump, or a subroutine that shares the frame. */
        frame->registers[instruction->link] = link;
        reach(flow, place, frame);
    } else {
        depart(flow, index,
               (struct departure){.target = place.key, .back = back, .computed = !direct});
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
    struct value sp = flow_sp(flow, &frame);
    flow->unmasks |= instruction->operation == OPERATION_UNMASK;
    flow->sets_main_sp |= instruction->operation == OPERATION_SET_MAIN_SP;
    flow->floats |= instruction->floating;
    flow->pops_caller |= sp.kind == VALUE_STACK && sp.number > 0;
    if (instruction->operation == OPERATION_LEAVE_TRAP) {
        flow->leaves_trap = true;
    } else if (instruction->operation == OPERATION_TRAP) {
        reach(flow, plain_place(next.key + 1), &frame);
    } else if (!jumps) {
        go_to(flow, next, &frame);
    } else if (instruction->link != REGISTER_ZERO) {
        call(flow, index, instruction, next.key, &frame);
    } else if (target.kind == VALUE_CONSTANT) {
        struct place place = plain_place((uint32_t)target.number & ~1U);
        place.in_millicode = next.in_millicode;
        go_to(flow, place, &frame);
    } else if (value_is_kept(target, KEPT_RETURN)) {
        note_exit(flow, sp);
    } else {
        flow->nodes.items[index].jumps_blind = true;
        if (is_as_at_entry(flow, &frame)) {
            note_exit(flow, sp);
        }
        if (is_as_at_entry(flow, &frame) && instruction->first != REGISTER_PC) {
            depart(flow, index, (struct departure){.computed = true, .tail = true});
        }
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
    if (flow->nodes.items[index].followed) {
        return;
    }
    struct frame frame = flow->nodes.items[index].frame;
    uint32_t back = flow->nodes.items[index].place.key - 1;
    struct effect instruction;
    for (uint32_t address = back;; address += instruction.size) {
        const struct node *known = flow_node_at(flow, address);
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

void flow_start_at(struct flow *flow, uint32_t address, const struct frame *frame)
{
    reach(flow, plain_place(address), frame);
    run(flow);
}

/* ---- A whole routine ---- */

bool flow_moves_stack(const struct flow *flow)
{
    return flow->returns && flow->exit_sp.kind == VALUE_STACK && flow->exit_sp.number != 0;
}

struct ways flow_ways(const struct flow *flow, const struct node *node)
{
    const struct convention *convention = flow->code->convention;
    struct value sp = flow_sp(flow, &node->frame);
    if (sp.kind != VALUE_STACK || sp.number <= 0 || !flow_moves_stack(flow)) {
        return frame_ways(&node->frame, convention);
    }
    /* The caller's frame pointers are what the registers hold now. */
    struct frame popped = frame_at_entry(convention, REGISTER_ZERO);
    for (unsigned i = 0; i < BAREPROF_LINK_REGISTERS; i++) {
        popped.registers[convention->links[i]] = node->frame.registers[convention->links[i]];
    }
    popped.registers[convention->sp].number =
        (int32_t)((uint32_t)sp.number - (uint32_t)flow->exit_sp.number);
    struct ways ways = frame_ways(&popped, convention);
    ways.flags |= ways.flags == 0 ? BAREPROF_RULE_RESUMES : 0;
    return ways;
}

static void trace(struct flow *flow, uint32_t entry, unsigned link)
{
    flow->returns = flow->leaves_trap = flow->pops_caller = flow->broken = false;
    flow->unmasks = flow->floats = flow->sets_main_sp = false;
    flow->nodes.count = flow->tail_calls.count = 0;
    index_map_free(&flow->index);

    struct frame frame = frame_at_entry(flow->code->convention, link);
    if (is_hook(flow, entry)) {
        frame.registers[flow->code->convention->sp].number = frame.slots[KEPT_HOOKED_RETURN] = -4;
    }
    flow_start_at(flow, entry, &frame);
    if (entry == flow->start) {
        flow_reach_hidden_blocks(flow);
    }
    flow->broken |= flow->pops_caller && !flow_moves_stack(flow);
}

static bool is_lost(const struct flow *flow, const struct node *node)
{
    return flow_ways(flow, node).flags & BAREPROF_RULE_UNKNOWN;
}

/* Takes the compiler's word where the trace was lost, and where it agrees on the frame's size. */
static void choose_hints(struct flow *flow)
{
    bool lost = flow->broken;
    for (size_t i = 0; !lost && i < flow->nodes.count; i++) {
        lost = is_lost(flow, &flow->nodes.items[i]);
    }
    if (!lost) {
        return;
    }
    described_function(flow->described, flow->start, &flow->hints);
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct described_row, hint, flow->hints.list) {
        const struct node *node = flow_node_at(flow, (uint32_t)hint->address);
        struct value base = {VALUE_STACK, (int32_t)(0 - (uint32_t)hint->offset)};
        if (flow->broken || node == NULL || is_lost(flow, node) ||
            value_equals(node->frame.registers[hint->base], base)) {
            flow->hints.list.items[kept++] = *hint;
        }
    }
    flow->hints.list.count = kept;
}

void flow_trace(struct flow *flow, uint32_t entry, unsigned link)
{
    const struct image_function *function = code_function_at(flow->code, entry);
    flow->start = (uint32_t)function->address;
    flow->size = (uint32_t)MIN(function->size, 4U * MAX_NODES);
    flow->hints.list.count = 0;
    trace(flow, entry, link);
    if (entry == flow->start && flow->nodes.count < MAX_NODES) {
        choose_hints(flow);
    }
    if (flow->hints.list.count != 0) {
        trace(flow, entry, link);
    }
}

void flow_free(struct flow *flow)
{
    VECTOR_FREE(flow->nodes);
    VECTOR_FREE(flow->tail_calls);
    VECTOR_FREE(flow->queue);
    VECTOR_FREE(flow->doubtful);
    VECTOR_FREE(flow->hints.list);
    index_map_free(&flow->index);
    index_map_free(&flow->helpers);
}
