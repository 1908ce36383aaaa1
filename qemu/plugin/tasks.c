/* The plugin sees the addresses that instructions touch, but no register. That is enough: whatever
 * resumes a context must load its callee-saved registers from where they were stored. So one of
 * them is watched, in the functions that move the stack pointer, and each address that it was
 * stored to stands for the task and the frame of that moment. A load from any other address starts
 * a new task. Where that fails, a task is told by the place at which it was left. */
#include "tasks.h"

#include "base/memory.h"
#include "calls.h"
#include "nestings.h"
#include "trace.h"

#define MOST_TASKS 1024U /* beyond them, the one that has waited longest is forgotten */
#define MOST_NAMESAKES                                                                             \
    32U /* tasks that begin at one address; later ones share the last context                      \
         */

#define NEW_CONTEXT_RESTORED (NO_INDEX - 1)

struct saved {
    struct task *task;
    uint64_t turn;
    size_t depth;
    struct frame top;
    struct frame below;
};

static VECTOR(struct task *) tasks;
static VECTOR(struct saved) saves;
static struct index_map save_index;
static VECTOR(uint32_t) namesakes;
static struct index_map namesake_index;
static uint64_t turns;

/* Of a frame whose call is not to be counted. */
static struct link no_link = {.target = UINT64_MAX};

struct task *tasks_create(void)
{
    struct task *task = NULL;
    for (size_t i = 0; i < tasks.count; i++) {
        task = task == NULL || tasks.items[i]->turn < task->turn ? tasks.items[i] : task;
    }
    if (task == NULL || (task->turn != 0 && tasks.count < MOST_TASKS)) {
        task = memory_allocate(1, sizeof *task);
        VECTOR_PUSH(tasks, task);
    }
    VECTOR_FREE(task->frames);
    *task = (struct task){
        .restored = NOTHING_RESTORED, .turn = ++turns, .cpu = machine.cpu, .at = &nowhere};
    VECTOR_PUSH(task->frames,
                (struct frame){NO_RETURN_ADDRESS, &nowhere, &no_link, .kind = FRAME_ROOT});
    return task;
}

void tasks_suspend(void)
{
    nestings_suspend();
    machine.task->at = machine.at;
    machine.task->stopped = task_clock();
}

void tasks_run(struct task *task)
{
    machine.task = machine.core->task = task;
    machine.at = task->at;
    task_set_clock(task->stopped);
}

/* A context belongs to one core, so a task that moves has its stack built again in the new core's.
 */
static void bring_to_core(struct task *task)
{
    uint32_t node = NO_INDEX;
    VECTOR_FOR_EACH (struct frame, frame, task->frames) {
        if (frame->from != &nowhere && node != NO_INDEX) {
            frame->from = tree_visit(node, frame->from->block);
        }
        if (frame->link == &no_link) {
            continue;
        }
        if (frame->kind < FRAME_CALL) {
            struct capture_context context =
                tree.places.contexts.items[tree.nodes.items[frame->link->node].context];
            context.core = machine.cpu;
            frame->link = tree_root(&context, frame->link->first);
        } else {
            frame->link = tree_link(frame->from, frame->link->first);
        }
        node = frame->link->node;
    }
    if (task->at != &nowhere) {
        task->at = tree_visit(node, task->at->block);
    }
}

static void switch_to(struct task *task, bool preempted)
{
    if (task->cpu != machine.cpu) {
        task->cpu = machine.cpu;
        bring_to_core(task);
    }
    const struct link *root = task->frames.items[0].link;
    trace_switch(root != &no_link ? tree.nodes.items[root->node].context : NO_INDEX);
    tasks_suspend();
    machine.task->preempted = preempted;
    machine.task->restored = NOTHING_RESTORED;
    task->turn = ++turns;
    tasks_run(task);
}

void tasks_switch_to_new(void)
{
    switch_to(tasks_create(), true);
}

static struct link *name_task(uint64_t entry, uint32_t most_namesakes, const struct block *first)
{
    uint32_t index = index_map_intern(&namesake_index, entry, 0, (uint32_t)namesakes.count);
    if (index == namesakes.count) {
        VECTOR_PUSH(namesakes, 0);
    }
    namesakes.items[index] = MIN(namesakes.items[index] + 1, most_namesakes);
    struct capture_context context = {
        .kind = CAPTURE_TASK, .id = namesakes.items[index], .core = machine.cpu, .entry = entry};
    struct link *root = task_top(machine.task)->link = tree_root(&context, first);
    trace_switch(tree.nodes.items[root->node].context);
    return root;
}

void tasks_begin(const struct block *first)
{
    bool in_shell = first->function->roles & PLAN_SHELL;
    struct link *root = name_task(first->start, in_shell ? 1 : MOST_NAMESAKES, first);
    root->calls++;
    machine.at = tree_visit(root->node, first);
}

void tasks_before_call(const struct block *callee)
{
    const struct link *root = task_top(machine.task)->link;
    if (machine.task->frames.count > 1 || root == &no_link ||
        !(root->first->function->roles & PLAN_SHELL)) {
        return;
    }
    const struct capture_context *context =
        &tree.places.contexts.items[tree.nodes.items[root->node].context];
    if (context->entry == root->target) {
        root = name_task(callee->start, MOST_NAMESAKES, root->first);
        machine.at = tree_visit(root->node, machine.at->block);
    }
}

void tasks_note_save(uint64_t address)
{
    struct task *task = machine.task;
    const struct frame *top = task_top(task);
    struct saved saved = {task, task->turn, task->frames.count, *top,
                          top->kind != FRAME_ROOT ? top[-1] : *top};
    uint32_t index = index_map_intern(&save_index, address, 0, (uint32_t)saves.count);
    if (index == saves.count) {
        VECTOR_PUSH(saves, saved);
    } else {
        saves.items[index] = saved;
    }
}

void tasks_note_restore(uint64_t address)
{
    uint32_t index = index_map_find(&save_index, address, 0);
    const struct saved *saved = index != NO_INDEX ? &saves.items[index] : NULL;
    bool current =
        saved != NULL && (saved->task == machine.task || saved->turn == saved->task->turn);
    machine.task->restored = current ? index : NEW_CONTEXT_RESTORED;
}

static const struct saved *saved_of(uint32_t restored)
{
    return restored < saves.count ? &saves.items[restored] : NULL;
}

bool tasks_switch_is_pending(void)
{
    const struct saved *saved = saved_of(machine.task->restored);
    return saved != NULL ? saved->task != machine.task
                         : machine.task->restored == NEW_CONTEXT_RESTORED;
}

static bool is_frame(size_t depth, const struct frame *frame)
{
    const struct task *task = machine.task;
    return depth - 1 < task->frames.count &&
           task->frames.items[depth - 1].return_address == frame->return_address &&
           task->frames.items[depth - 1].start.instructions == frame->start.instructions;
}

/* Puts the stack back as it was when the context was saved, with `block` running on top of it. */
static bool rewind_to(const struct saved *saved, const struct block *block)
{
    uint32_t node = saved->top.link->node;
    if (is_frame(saved->depth, &saved->top)) {
        calls_unwind_to(saved->depth);
        node = task_top(machine.task)->link != &no_link ? task_top(machine.task)->link->node
                                                        : machine.at->node;
    } else if (saved->top.kind >= FRAME_CALL && is_frame(saved->depth - 1, &saved->below)) {
        /* setjmp returns for a second time. */
        calls_unwind_to(saved->depth - 1);
        calls_push(saved->top.kind, saved->top.return_address, saved->top.from, &no_link);
    } else {
        return false;
    }
    machine.at = tree_visit(node, block);
    return true;
}

static void switch_to_restored(uint32_t restored, const struct block *switcher, bool preempted)
{
    const struct saved *saved = saved_of(restored);
    switch_to(saved != NULL ? saved->task : tasks_create(), preempted);
    if (saved != NULL && !saved->task->preempted) {
        rewind_to(saved, switcher);
    }
}

void tasks_after_handler(uint32_t restored, const struct block *last)
{
    const struct saved *saved = saved_of(restored);
    if (saved != NULL ? saved->task != machine.task : restored == NEW_CONTEXT_RESTORED) {
        switch_to_restored(restored, last, true);
    }
}

/* An interrupt between the load of a context and the jump to it breaks into the new task. */
void tasks_before_handler(void)
{
    const struct saved *saved = saved_of(machine.task->restored);
    if (saved != NULL && saved->task != machine.task && !saved->task->preempted) {
        switch_to_restored(machine.task->restored, machine.at->block, false);
    }
}

bool tasks_after_branch(const struct block *next)
{
    struct task *task = machine.task;
    uint32_t restored = task->restored;
    const struct saved *saved = saved_of(restored);
    const struct block *block = machine.at->block;
    bool as_expected = next->start == task_top(task)->return_address;

    if (!tasks_switch_is_pending()) {
        task->restored = NOTHING_RESTORED;
        return saved != NULL && !as_expected && rewind_to(saved, block);
    }
    /* A helper has loaded the context for its caller, or it was no context at all. */
    bool unwinds = saved == NULL && !block_starts_function(next) && !program_is_vector(next->start);
    if (unwinds || (as_expected && (saved == NULL || saved->task->preempted))) {
        task->restored = as_expected && task->handlers > 0 ? restored : NOTHING_RESTORED;
        return false;
    }
    switch_to_restored(restored, block, false);
    return true;
}

bool tasks_resumes_at(const struct visit *at, const struct frame *top, const struct block *next)
{
    return at != &nowhere &&
           (calls_leads_to(at->block, next) ||
            (at->block->last.branch >= BRANCH_INDIRECT_JUMP && top->return_address == next->start));
}

bool tasks_find_resumer(const struct block *next)
{
    bool plausible =
        machine.at == &nowhere ? block_starts_function(next) : block_is_indirect(machine.at->block);
    if (plausible || tasks_resumes_at(machine.at, task_top(machine.task), next)) {
        return true;
    }
    struct task *oldest = NULL;
    for (size_t i = 0; i < tasks.count; i++) {
        struct task *task = tasks.items[i];
        if (task != machine.task && tasks_resumes_at(task->at, task_top(task), next) &&
            (oldest == NULL || task->turn < oldest->turn)) {
            oldest = task;
        }
    }
    if (oldest != NULL) {
        if (machine.at == &nowhere) {
            machine.task->turn = 0; /* it was no task, and its place is free */
        }
        switch_to(oldest, true);
    }
    return oldest != NULL;
}
