#include "nestings.h"

#include "base/memory.h"

#define EXCEPTION_FRAME_BYTES 32U /* only to rank moments; the report counts them properly */

/* The host knows which stack the handlers run on, so one moment is kept for each way to ask. */
enum question {
    WITH_HANDLERS, /* the deepest of one thread and the handlers on top of it */
    HANDLERS_ALONE,
    UNDER_HANDLER, /* the deepest at which one handler broke into one thread */
    NESTED_IN_ITSELF,
    PARKED,
};

struct level {
    uint64_t pc;
    uint32_t node;
    uint32_t bytes;
};

struct moment {
    uint64_t bytes;
    bool parked;
    VECTOR(struct level) levels; /* outermost first */
};

static VECTOR(struct moment) moments;
static struct index_map moment_index;
static struct moment now;

static uint32_t context_of(struct level level)
{
    return tree.nodes.items[level.node].context;
}

static struct level level_at(const struct visit *visit, uint64_t pc)
{
    return (struct level){pc, visit->node,
                          tree.nodes.items[visit->node].stack_bytes + program_frame_bytes(pc)};
}

/* Where code that has run `at` stands, with `top` as its last frame. */
static struct level level_after(const struct visit *at, const struct frame *top)
{
    const struct block *block = at->block;
    if (block->last.branch == BRANCH_RETURN && !block->last.conditional) {
        while (top->kind == FRAME_TAIL_CALL) {
            top--;
        }
        if (top->kind == FRAME_CALL) {
            return level_at(top->from, top->return_address);
        }
    }
    return level_at(at, block->last.branch == BRANCH_NONE ? block->end : block_last_address(block));
}

static void offer(enum question question, uint32_t first, uint32_t second, uint64_t bytes)
{
    uint32_t fresh = (uint32_t)moments.count;
    uint32_t index =
        index_map_intern(&moment_index, (uint64_t)question << 32 | first, second, fresh);
    if (index == fresh) {
        VECTOR_PUSH(moments, (struct moment){.parked = question == PARKED});
    }
    struct moment *best = &moments.items[index];
    if (index == fresh || bytes > best->bytes || question == PARKED) {
        best->bytes = bytes;
        best->levels.count = 0;
        VECTOR_FOR_EACH (const struct level, level, now.levels) {
            VECTOR_PUSH(best->levels, *level);
        }
    }
}

static uint64_t with_exception_frame(uint64_t bytes)
{
    return program.plan.cortex_m ? bytes + bytes % 8 + EXCEPTION_FRAME_BYTES : bytes;
}

static void offer_handlers(const struct visit *deepest)
{
    now.levels.count = 0;
    VECTOR_FOR_EACH (const struct frame, frame, machine.task->frames) {
        if (frame->kind == FRAME_HANDLER && frame->from != &nowhere) {
            VECTOR_PUSH(now.levels, level_after(frame->from, frame - 1));
        }
    }
    if (now.levels.count == 0) {
        return;
    }
    struct level innermost = level_at(deepest, deepest->block->start + deepest->block->deepest);
    uint64_t handlers = innermost.bytes;
    bool nested_in_itself = false;
    for (size_t i = 1; i < now.levels.count; i++) {
        handlers += with_exception_frame(now.levels.items[i].bytes);
        nested_in_itself |= context_of(now.levels.items[i]) == context_of(innermost);
    }
    VECTOR_PUSH(now.levels, innermost);

    struct level thread = now.levels.items[0];
    offer(WITH_HANDLERS, context_of(thread), 0, with_exception_frame(thread.bytes) + handlers);
    offer(HANDLERS_ALONE, machine.cpu, tree.places.contexts.items[context_of(thread)].kind,
          handlers);
    offer(UNDER_HANDLER, context_of(thread), context_of(now.levels.items[1]), thread.bytes);
    if (nested_in_itself) {
        offer(NESTED_IN_ITSELF, context_of(innermost), 0, handlers);
    }
}

void nestings_settle(void)
{
    if (machine.deeper_bytes != 0 && machine.task->handlers > 0) {
        offer_handlers(machine.deepest);
    }
    machine.deeper_bytes = 0;
}

void nestings_suspend(void)
{
    nestings_settle();
    if (machine.at == &nowhere || machine.task->handlers > 0) {
        return;
    }
    struct level level = level_after(machine.at, task_top(machine.task));
    if (tree.places.contexts.items[context_of(level)].kind == CAPTURE_MAIN_THREAD) {
        now.levels.count = 0;
        VECTOR_PUSH(now.levels, level);
        offer(PARKED, context_of(level), 0, 0);
    }
}

void nestings_write(struct capture *capture)
{
    nestings_settle();
    VECTOR_FOR_EACH (const struct moment, moment, moments) {
        uint32_t outer = NO_INDEX;
        VECTOR_FOR_EACH (const struct level, level, moment->levels) {
            const struct node *node = &tree.nodes.items[level->node];
            VECTOR_PUSH(capture->nestings,
                        (struct capture_nesting){level->pc, node->context, node->frame, outer,
                                                 moment->parked});
            outer = (uint32_t)capture->nestings.count - 1;
        }
    }
}
