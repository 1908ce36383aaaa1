/* The worst case by the code alone. Priorities are not known, so every handler may interrupt every
 * other, each at its deepest. */
#include <string.h>

#include "analysis/stack_use/measure.h"
#include "base/memory.h"

_Static_assert((int)STACK_HANDLER_NESTS == FRAME_OBSTACLE_KINDS,
               "the kinds before it are the image's");

static void bound_own_code(const struct measure *measure, struct owner *owner)
{
    struct stack_use *use = &owner->use;
    struct frame_bound bound;
    frame_bound_find(measure->sizes, owner->entries.items, owner->entries.count, &bound);
    VECTOR_FOR_EACH (const struct frame_step, step, bound.path) {
        stack_path_add(&use->worst, (struct stack_step){measure_name_at(measure, step->address),
                                                        step->bytes, false});
    }
    VECTOR_FOR_EACH (const struct frame_obstacle, obstacle, bound.obstacles) {
        VECTOR_PUSH(use->obstacles,
                    (struct stack_obstacle){measure_name_at(measure, obstacle->address),
                                            (enum stack_obstacle_kind)obstacle->kind});
    }
    owner->floats |= bound.floats;
    frame_bound_free(&bound);

    /* Only a Cortex-M's own hardware keeps a handler from being entered again. */
    if (owner->nests || (use->is_handler && !measure->cortex_m && bound.unmasks)) {
        VECTOR_PUSH(use->obstacles, (struct stack_obstacle){use->name, STACK_HANDLER_NESTS});
    }
    if (owner->entries.count == 0 && use->deepest.steps.count > 0 &&
        owner != &measure->owners.items[measure->interrupt_stack]) {
        VECTOR_PUSH(use->obstacles, (struct stack_obstacle){"<cut>", STACK_VARIES});
    }
}

static void add_handlers(const struct measure *measure, struct owner *stack)
{
    bool floats = stack->floats;
    VECTOR_FOR_EACH (const struct owner, handler, measure->owners) {
        floats |= handler->use.is_handler && handler->floats;
    }
    VECTOR_FOR_EACH (const struct owner, handler, measure->owners) {
        if (!handler->use.is_handler || handler->core != stack->core) {
            continue;
        }
        if (measure->handlers_apart) {
            stack->inexact = true;
            VECTOR_PUSH(stack->use.obstacles,
                        (struct stack_obstacle){handler->use.name, STACK_HANDLER_APART});
            continue;
        }
        if (measure->cortex_m) {
            stack_path_add(&stack->use.worst,
                           stack_exception_frame(stack->use.worst.bytes, floats));
        }
        stack_path_add(&stack->use.worst,
                       (struct stack_step){handler->use.name, handler->use.worst.bytes, false});
        VECTOR_FOR_EACH (const struct stack_obstacle, obstacle, handler->use.obstacles) {
            VECTOR_PUSH(stack->use.obstacles, *obstacle);
        }
    }
}

static void add_context_switch(const struct measure *measure, struct owner *task)
{
    struct stack_step most = {0};
    VECTOR_FOR_EACH (const struct owner, handler, measure->owners) {
        if (handler->use.is_handler) {
            struct stack_step save = measure_context_save(measure, handler, task->floats);
            most = save.bytes > most.bytes ? save : most;
        }
    }
    stack_path_add(&task->use.worst, stack_exception_frame(task->use.worst.bytes, task->floats));
    if (most.bytes > 0) {
        stack_path_add(&task->use.worst, most);
    }
}

static int compare_obstacles(const void *left, const void *right)
{
    const struct stack_obstacle *a = left;
    const struct stack_obstacle *b = right;
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : strcmp(a->name, b->name);
}

static void list_obstacles_once(struct stack_use *use)
{
    VECTOR_SORT(use->obstacles, compare_obstacles);
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct stack_obstacle, obstacle, use->obstacles) {
        if (kept == 0 || compare_obstacles(&use->obstacles.items[kept - 1], obstacle) != 0) {
            use->obstacles.items[kept++] = *obstacle;
        }
    }
    use->obstacles.count = kept;
}

void measure_worst(struct measure *measure)
{
    VECTOR_FOR_EACH (struct owner, owner, measure->owners) {
        bound_own_code(measure, owner);
    }
    measure_share_floats(measure);
    VECTOR_FOR_EACH (struct owner, owner, measure->owners) {
        bool in_use = owner->use.worst.steps.count + owner->use.deepest.steps.count > 0;
        if (in_use && owner->kind == CAPTURE_TASK && measure->process_stacks) {
            add_context_switch(measure, owner);
        } else if (in_use && !owner->use.is_handler) {
            add_handlers(measure, owner);
        }
    }
    VECTOR_FOR_EACH (struct owner, owner, measure->owners) {
        struct stack_use *use = &owner->use;
        if (use->obstacles.count == 0 && use->deepest.bytes > use->worst.bytes) {
            /* Its stacks were cut, so the function that it starts in is not known. */
            VECTOR_PUSH(use->obstacles,
                        (struct stack_obstacle){use->deepest.steps.items[0].name, STACK_VARIES});
        }
        list_obstacles_once(use);
    }
}
