/* QEMU does not announce exceptions. One has struck when a block follows that the instruction
 * before it cannot have led to. After an indirect branch, which can lead anywhere, it is told by
 * its vector, and where that branch was going is known only once the handler has returned. */
#include "flow.h"

#include "calls.h"
#include "cycles.h"
#include "masks.h"
#include "nestings.h"
#include "run.h"
#include "tasks.h"
#include "trace.h"

#define MOST_NESTED_HANDLERS 64U
#define ARM_LOAD_PC 0xe59ff000U /* ldr pc, [pc, #offset] */

static bool is_outside(const struct block *block)
{
    return block->function->roles & ROLE_OUTSIDE;
}

/* Outside of Cortex-M, no table names the vectors. A vector is a slot with one jump, or on RISC-V
 * the start of a handler.
 */
static bool looks_like_vector(const struct block *next)
{
    if (program_is_vector(next->start)) {
        return true;
    }
    if (program.plan.cortex_m) {
        return false;
    }
    if (block_starts_function(next)) {
        return machine.task->handlers == 0 && (next->function->roles & ROLE_LEAVES_TRAP) &&
               program_set_at(next->start) == PLAN_RISCV;
    }
    return next->length == 1 && !next->last.conditional &&
           (next->last.branch == BRANCH_JUMP || next->last.branch == BRANCH_INDIRECT_JUMP) &&
           program_function_at(next->last.target) != next->function &&
           (machine.at == &nowhere || machine.at->block->ends_in != next->function);
}

static bool enters_handler(const struct block *next)
{
    if (machine.at == &nowhere) {
        return program_is_vector(next->start);
    }
    const struct block *block = machine.at->block;
    const struct frame *top = task_top(machine.task);
    if (tasks_resumes_at(machine.at, top, next)) {
        return false;
    }
    if (!block_is_indirect(block) || looks_like_vector(next)) {
        return true;
    }
    /* No compiler returns to the start of a function. */
    return block->last.branch == BRANCH_RETURN && block_starts_function(next) &&
           top->return_address != NO_RETURN_ADDRESS && !(block->ends_in->roles & PLAN_SWITCHER);
}

/* Where a vector is only a slot that jumps on, the handler is what it jumps to. */
static uint64_t handler_at(const struct block *vector)
{
    if (vector->length > 1 || program.plan.cortex_m) {
        return vector->start;
    }
    uint32_t bits = vector->instructions[0].bits;
    if ((bits & ~0xfffU) == ARM_LOAD_PC && program_set_at(vector->start) == PLAN_ARM) {
        uint64_t literal = vector->start + 8 + (bits & 0xfff);
        uint32_t handler = program_bits_at(program_function_at(literal), literal);
        return handler != 0 ? handler & ~1U : vector->start;
    }
    return vector->last.branch == BRANCH_JUMP ? vector->last.target : vector->start;
}

static void enter_handler(const struct block *next)
{
    if (machine.at != &nowhere && !block_is_indirect(machine.at->block) &&
        !program_is_vector(next->start)) {
        program_learn_vector(next->start);
        tree_forget_steps_to(next->start);
    }
    nestings_settle();
    tasks_before_handler();

    struct capture_context context = {.kind = CAPTURE_HANDLER,
                                      .id = program_vector_number(next->start),
                                      .core = machine.cpu,
                                      .entry = handler_at(next)};
    struct link *root = tree_root(&context, next);
    root->calls++;
    trace_enter(tree.nodes.items[root->node].context);
    masks_enter_handler();
    calls_push(FRAME_HANDLER, NO_RETURN_ADDRESS, machine.at, root)->restored =
        machine.task->restored;
    machine.task->restored = NOTHING_RESTORED;
    machine.at = tree_visit(root->node, next);
    machine.at->entries++;
    machine.clock.cycles += cycles_to_enter_handler();
}

/* A Cortex-M handler ends by a branch like any other. Where a vector follows a branch that may not
 * have been its last, the new handler is taken to nest, and the question comes up again after it.
 */
static bool leaves_cortex_m_handler(const struct block *block, const struct block *next)
{
    const struct task *task = machine.task;
    const struct frame *handler = &task->frames.items[calls_base(task)];
    bool returns = block->last.branch == BRANCH_RETURN;
    bool restored = task->restored != NOTHING_RESTORED;
    bool in_callee = task_top(task)->return_address != NO_RETURN_ADDRESS;

    if (program_is_vector(next->start)) {
        return !in_callee && ((returns && !block->last.conditional) || restored ||
                              (returns && next->start == handler->link->target));
    }
    bool resumes = tasks_resumes_at(handler->from, handler - 1, next);
    if (in_callee) {
        return (block->ends_in->roles & PLAN_SWITCHER) && (resumes || tasks_switch_is_pending());
    }
    if (next->function == block->ends_in) {
        return returns && resumes;
    }
    return returns || resumes || restored || !block_starts_function(next);
}

/* Whether the last instruction can have been a return. */
static bool branched_away(const struct block *next)
{
    const struct block *block = machine.at->block;
    return machine.at != &nowhere && block->last.branch >= BRANCH_INDIRECT_JUMP &&
           !(block->last.conditional && next->start == block->end);
}

static bool leaves_handler(const struct block *next)
{
    if (machine.task->handlers == 0 || !branched_away(next)) {
        return false;
    }
    const struct block *block = machine.at->block;
    if (!program.plan.cortex_m) {
        return block->last.branch == BRANCH_LEAVE_TRAP;
    }
    return next->start != task_top(machine.task)->return_address &&
           leaves_cortex_m_handler(block, next);
}

static void leave_handler(void)
{
    struct task *task = machine.task;
    const struct block *last = machine.at->block;
    size_t base = calls_base(task);
    struct frame handler = task->frames.items[base];
    uint32_t restored = task->restored;

    machine.at->refills += cycles_to_leave_handler();
    machine.clock.cycles += cycles_to_leave_handler();
    nestings_settle();
    masks_leave_handler();
    calls_unwind_to(base);
    task_set_clock(handler.start);
    task->restored = handler.restored;
    machine.at = handler.from;
    tasks_after_handler(restored, last);
}

static bool leaves_switcher(const struct block *next)
{
    return machine.task->restored != NOTHING_RESTORED && branched_away(next) &&
           (machine.at->block->ends_in->roles & PLAN_SWITCHER) &&
           (machine.at->block->last.branch == BRANCH_LEAVE_TRAP || !program_is_vector(next->start));
}

/* A kernel for ARMv6-M may start its first task by a jump, and load no registers for it. Start-up
 * code that moves main to the process stack does so before it has made any call. */
static bool jumps_to_first_task(const struct block *next)
{
    const struct block *block = machine.at->block;
    return machine.at != &nowhere && block->last.branch == BRANCH_INDIRECT_JUMP &&
           (block->ends_in->roles & ROLE_SETS_PROCESS_STACK) && machine.task->handlers == 0 &&
           task_top(machine.task)->kind >= FRAME_CALL && block_starts_function(next);
}

/* No task was left where the core goes on. Returns whether `next` has been reached. */
static bool resume_unknown(const struct block *last, const struct block *next)
{
    bool switched = last->ends_in->roles & ROLE_SETS_STACK;
    if (machine.at != &nowhere && block_starts_function(next) && !switched) {
        return false; /* an unknown handler follows, or the last one sends the core on a detour */
    }
    if (machine.at != &nowhere && !switched) {
        calls_lose_track(next); /* a handler has moved the PC */
        return true;
    }
    if (machine.at != &nowhere) {
        tasks_switch_to_new();
    }
    tasks_begin(next);
    return true;
}

static void begin_main_thread(const struct block *next)
{
    /* What runs before the ELF's code is QEMU's own boot loader. */
    if (!is_outside(next)) {
        struct capture_context main_thread = {.kind = CAPTURE_MAIN_THREAD, .core = machine.cpu};
        struct link *root = task_top(machine.task)->link = tree_root(&main_thread, next);
        trace_switch(tree.nodes.items[root->node].context);
        masks_reset();
        machine.at = tree_visit(root->node, next);
        machine.core->booting = false;
    }
}

static void reset(const struct block *next)
{
    tasks_switch_to_new();
    machine.core->booting = true;
    begin_main_thread(next);
}

/* Ends the run where the firmware can only spin from now on. */
static void look_for_fault(const struct block *next)
{
    const struct task *task = machine.task;
    uint32_t bits = next->instructions[0].bits;
    bool is_no_code =
        bits == 0 || bits == UINT32_MAX || (program.plan.cortex_m && next->start == 0);
    if (is_outside(next) && is_no_code) {
        run_fault(CAPTURE_FAULT_WILD_JUMP, machine.core->last_exit, machine.core->landed);
    }
    bool spins = next->last.branch == BRANCH_JUMP && next->last.target == next->start &&
                 !next->last.conditional && next->harmless;
    if (task->handlers == 0 || (!spins && task->handlers < MOST_NESTED_HANDLERS)) {
        return;
    }
    const struct frame *first = task->frames.items;
    while (first->kind != FRAME_HANDLER) {
        first++;
    }
    const struct frame *handler = spins ? &task->frames.items[calls_base(task)] : first;
    const struct block *broken = handler->from->block;
    if (broken != NULL && is_outside(broken)) {
        run_fault(CAPTURE_FAULT_WILD_JUMP, machine.core->last_exit, machine.core->landed);
    }
    if (broken != NULL && block_is_indirect(broken)) {
        run_fault(CAPTURE_FAULT_WILD_JUMP, block_last_address(broken), 0);
    }
    run_fault(CAPTURE_FAULT_STUCK, broken != NULL ? block_last_address(broken) : 0, next->start);
}

static void advance(const struct block *next)
{
    const struct block *last = machine.at->block;
    if (last != NULL && last->masks) {
        masks_follow(last);
    } else if (last != NULL && last->last.branch == BRANCH_LEAVE_TRAP &&
               machine.task->handlers == 0) {
        masks_leave_handler(); /* as a kernel starts a task */
    }
    bool resumed = false;
    for (;; resumed = true) {
        if (leaves_handler(next)) {
            leave_handler();
        } else if (!leaves_switcher(next) || !tasks_after_branch(next)) {
            break;
        }
    }
    if (resumed && !looks_like_vector(next) && !tasks_find_resumer(next) &&
        resume_unknown(last, next)) {
        return;
    }
    if (!enters_handler(next)) {
        if (jumps_to_first_task(next)) {
            tasks_switch_to_new();
        }
        if (machine.at != &nowhere && machine.at->block->last.branch == BRANCH_INDIRECT_CALL) {
            tasks_before_call(next);
        }
        (machine.at == &nowhere ? tasks_begin : calls_follow)(next);
    } else if (next->start == machine.core->reset_address) {
        reset(next);
    } else {
        enter_handler(next);
    }
}

void flow_explain(const struct block *next)
{
    const struct block *last = machine.at->block;
    if (is_outside(next) && (last == NULL || !(last->ends_in->roles & ROLE_OUTSIDE))) {
        machine.core->last_exit = last != NULL ? block_last_address(last) : 0;
        machine.core->landed = next->start;
    }
    if (machine.core->booting) {
        begin_main_thread(next);
    } else {
        advance(next);
    }
    look_for_fault(next);
}
