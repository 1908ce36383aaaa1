#include "calls.h"

#include "base/memory.h"
#include "trace.h"

/* Calls that never return would pile up for ever. At this depth the outer half is forgotten. */
#define MOST_FRAMES 65536U

static void begin_call(struct frame *frame)
{
    struct function *function = frame->link->timed;
    frame->start = task_clock();
    frame->began = core_ticks();
    frame->traced = function != NULL && function->traced && frame->kind >= FRAME_CALL;
    if (frame->traced) {
        trace_begin(function);
    }
}

static void end_call(const struct frame *frame)
{
    struct function *function = frame->link->timed;
    if (function == NULL) {
        return;
    }
    struct cost cost = cost_minus(task_clock(), frame->start);
    if (frame->traced) {
        trace_end(function);
    }
    uint64_t elapsed =
        core_ticks() - MIN(frame->began, core_ticks()); /* it may have changed cores */
    function->longest_elapsed = MAX(function->longest_elapsed, elapsed);
    function->calls++;
    function->sum.instructions += cost.instructions;
    function->sum.cycles += cost.cycles;
    function->least.instructions = MIN(function->least.instructions, cost.instructions);
    function->least.cycles = MIN(function->least.cycles, cost.cycles);
    function->most.instructions = MAX(function->most.instructions, cost.instructions);
    function->most.cycles = MAX(function->most.cycles, cost.cycles);
}

void calls_unwind_to(size_t depth)
{
    struct task *task = machine.task;
    while (task->frames.count > depth) {
        const struct frame *frame = &task->frames.items[--task->frames.count];
        end_call(frame);
        if (frame->kind == FRAME_HANDLER) {
            task->handlers--;
            trace_exit();
        }
    }
}

static void make_room(struct task *task)
{
    if (task->frames.count >= MOST_FRAMES) {
        size_t kept = 1;
        bool keeping = false; /* a tail call cannot stay without the frame that it ends with */
        for (size_t i = 1; i < task->frames.count; i++) {
            enum frame_kind kind = task->frames.items[i].kind;
            keeping |= i >= MOST_FRAMES / 2 && kind != FRAME_TAIL_CALL;
            if (keeping || kind == FRAME_HANDLER) {
                task->frames.items[kept++] = task->frames.items[i];
            }
        }
        task->frames.count = kept;
    }
    VECTOR_RESERVE(task->frames, 1);
}

struct frame *calls_push(enum frame_kind kind, uint64_t return_address, struct visit *from,
                         struct link *link)
{
    struct task *task = machine.task;
    if (task->frames.count == task->frames.capacity) {
        make_room(task);
    }
    struct frame *frame = &task->frames.items[task->frames.count++];
    frame->kind = kind;
    frame->return_address = return_address;
    frame->from = from;
    frame->link = link;
    begin_call(frame);
    task->handlers += kind == FRAME_HANDLER;
    return frame;
}

size_t calls_base(const struct task *task)
{
    size_t index = task->frames.count - 1;
    while (task->frames.items[index].kind >= FRAME_CALL) {
        index--;
    }
    return index;
}

static void refill(uint32_t cycles)
{
    machine.at->refills += cycles;
    machine.clock.cycles += cycles;
}

/* Functions that hand over to each other for ever, as states do, must not deepen the stack. So a
 * tail call of a function that has itself only handed over takes that call's place. */
static bool repeat_tail_call(const struct step *step)
{
    struct task *task = machine.task;
    size_t index = task->frames.count - 1;
    for (; task->frames.items[index].link->target != step->link->target; index--) {
        if (task->frames.items[index].kind != FRAME_TAIL_CALL) {
            return false;
        }
    }
    struct frame *frame = &task->frames.items[index];
    calls_unwind_to(index + 1);
    if (frame->kind >= FRAME_CALL) {
        end_call(frame);
        begin_call(frame);
    }
    machine.at = tree_visit(frame->link->node, step->block);
    return true;
}

void calls_take_step(const struct step *step)
{
    refill(step->refill);
    if (step->kind == STEP_CALL) {
        step->link->calls++;
        calls_push(FRAME_CALL, step->link->site, machine.at, step->link);
    } else if (step->kind == STEP_TAIL_CALL) {
        step->link->calls++;
        if (repeat_tail_call(step)) {
            return;
        }
        calls_push(FRAME_TAIL_CALL, task_top(machine.task)->return_address, machine.at, step->link);
    }
    machine.at = step->visit;
}

/* Goes on in the function that made the call of frame `index`. */
static void return_through(size_t index, const struct block *next)
{
    struct visit *caller = machine.task->frames.items[index].from;
    refill(machine.at->block->refill);
    calls_unwind_to(index);
    if (caller->after_call == NULL || caller->after_call->block != next) {
        caller->after_call = tree_visit(caller->node, next);
    }
    machine.at = caller->after_call;
}

void calls_return(const struct block *next)
{
    size_t index = machine.task->frames.count - 1;
    while (machine.task->frames.items[index].kind == FRAME_TAIL_CALL) {
        index--;
    }
    return_through(index, next);
}

void calls_lose_track(const struct block *next)
{
    size_t base = calls_base(machine.task);
    uint32_t root = machine.task->frames.items[base].link->node;
    calls_unwind_to(base + 1);
    machine.at = tree_visit(tree_cut_root(tree.nodes.items[root].context), next);
}

/* A C++ throw, or a helper that returns to a case of its caller's switch. */
static bool return_to_function(const struct block *next)
{
    const struct frame *frames = machine.task->frames.items;
    for (size_t i = machine.task->frames.count - 1; frames[i].kind >= FRAME_CALL; i--) {
        if (frames[i].kind == FRAME_CALL &&
            frames[i].from->block->ends_in->family == next->function->family) {
            return_through(i, next);
            return true;
        }
    }
    return false;
}

/* The call or tail call that entered the veneer becomes one of `next`. */
static bool leave_veneer(const struct block *next)
{
    struct frame *top = task_top(machine.task);
    if (!(machine.at->block->ends_in->roles & PLAN_VENEER) || top->kind < FRAME_CALL ||
        top->link->is_arc) {
        return false;
    }
    refill(machine.at->block->refill);
    struct link *link = tree_link(top->from, next);
    struct step step = {next, tree_visit(link->node, next), link,
                        .kind = top->kind == FRAME_CALL ? STEP_CALL : STEP_TAIL_CALL};
    machine.at = top->from;
    machine.task->frames.count--;
    calls_take_step(&step);
    return true;
}

static void take_new_step(enum step_kind kind, uint32_t cycles, const struct block *next)
{
    struct visit *from = machine.at;
    struct link *link = kind != STEP_JUMP ? tree_link(from, next) : NULL;
    struct step step = {next, tree_visit(link != NULL ? link->node : from->node, next), link,
                        cycles, kind};

    /* What these do depends on more than the block that follows. */
    const struct block *block = from->block;
    bool returns = block->last.branch >= BRANCH_RETURN && next->start != block->end;
    bool switches = block_is_indirect(block) && (block->ends_in->roles & PLAN_SWITCHER);
    if (!returns && !switches && !block->sleeps && !block->masks) {
        from->steps[from->steps[0].block != NULL] = step;
    }
    calls_take_step(&step);
}

static void follow_branch(const struct block *next)
{
    const struct block *block = machine.at->block;
    enum branch branch = block->last.branch;
    bool stays = next->function == block->ends_in;
    bool to_start = block_starts_function(next) || (next->function->roles & ROLE_OUTSIDE);
    bool may_return = branch >= BRANCH_INDIRECT_JUMP;

    if (branch == BRANCH_CALL || branch == BRANCH_INDIRECT_CALL) {
        /* Thumb-1 uses bl as a long jump. */
        bool calls = !stays || block_starts_function(next);
        take_new_step(calls ? STEP_CALL : STEP_JUMP, block->refill, next);
    } else if (may_return && next->start == task_top(machine.task)->return_address) {
        calls_return(next);
    } else if (stays) {
        take_new_step(STEP_JUMP, block->refill, next);
    } else if (leave_veneer(next)) {
        return;
    } else if (to_start) {
        take_new_step(STEP_TAIL_CALL, block->refill, next);
    } else if (!may_return || !return_to_function(next)) {
        if (branch < BRANCH_RETURN) {
            take_new_step(STEP_JUMP, block->refill, next);
        } else {
            calls_lose_track(next);
        }
    }
}

void calls_follow(const struct block *next)
{
    const struct block *block = machine.at->block;
    bool taken = block_is_indirect(block)
                     ? !block->last.conditional || next->start != block->end
                     : block->last.branch != BRANCH_NONE && next->start == block->last.target;
    if (taken) {
        follow_branch(next);
    } else {
        take_new_step(STEP_JUMP, 0, next);
    }
}

bool calls_leads_to(const struct block *from, const struct block *next)
{
    bool falls = next->start == from->end;
    if (from->last.branch == BRANCH_NONE) {
        /* An instruction runs again once a handler has mended its fault. */
        return (falls && !program_is_vector(next->start)) ||
               next->start == block_last_address(from);
    }
    return (falls && from->last.conditional) ||
           (!block_is_indirect(from) && next->start == from->last.target);
}
