#include "analysis/stack_use/measure.h"

#include <string.h>

#include "base/memory.h"
#include "image/arch/arch.h"

#define EXCEPTION_FRAME_BYTES 32U
#define FLOAT_FRAME_BYTES 104U

/* Cortex-M's exceptions. Those between the first two are faults, which end a run. */
enum {
    NMI = 2,
    SVC = 11,
    MOST_EXCEPTIONS = 512,
};

const char *measure_name_at(const struct measure *measure, uint64_t address)
{
    const struct profile *profile = measure->builder->profile;
    uint32_t row = profile_row_at(profile, address);
    return profile->rows.items[row != NO_INDEX ? row : profile_pseudo_row(profile, PROFILE_OUTSIDE)]
        .name;
}

void stack_path_add(struct stack_path *path, struct stack_step step)
{
    path->bytes += step.bytes;
    VECTOR_PUSH(path->steps, step);
}

void measure_share_floats(struct measure *measure)
{
    bool floats = false;
    VECTOR_FOR_EACH (const struct owner, owner, measure->owners) {
        floats |= owner->floats && !owner->use.is_handler && !measure->process_stacks;
    }
    VECTOR_FOR_EACH (struct owner, owner, measure->owners) {
        owner->floats |= floats && !owner->use.is_handler;
    }
}

struct stack_step stack_exception_frame(uint64_t depth, bool floats)
{
    uint64_t bytes = floats ? FLOAT_FRAME_BYTES : EXCEPTION_FRAME_BYTES;
    return (struct stack_step){.name = "<exception frame>", .bytes = bytes + depth % 8};
}

struct stack_step measure_context_save(const struct measure *measure, const struct owner *handler,
                                       bool floats)
{
    struct stack_step step = {.name = "<saved registers>"};
    VECTOR_FOR_EACH (const uint64_t, entry, handler->entries) {
        struct context_save save = frame_context_save(measure->sizes, *entry);
        step.bytes = MAX(step.bytes, floats ? save.bytes_with_floats : save.bytes);
    }
    return step;
}

/* ---- The owners ---- */

static void add_contexts(struct measure *measure)
{
    const struct builder *builder = measure->builder;
    const struct profile *profile = builder->profile;
    for (size_t i = 0; i < builder->capture->contexts.count; i++) {
        const struct capture_context *context = &builder->capture->contexts.items[i];
        struct owner owner = {.kind = context->kind, .core = context->core};
        owner.use.name = profile->store->context_names.items[i];
        owner.use.is_handler = context->kind == CAPTURE_HANDLER;
        VECTOR_FOR_EACH (const struct profile_context, listed, profile->contexts) {
            owner.use.selected |= listed->selected && listed->name == owner.use.name;
        }
        bool shared;
        uint32_t handler = owner.use.is_handler && measure->cortex_m
                               ? image_handler(profile->image, context->id, &shared)
                               : NO_INDEX;
        if (context->entry != 0) {
            VECTOR_PUSH(owner.entries, context->entry);
        } else if (handler != NO_INDEX) {
            VECTOR_PUSH(owner.entries, builder->code.functions[handler].address);
        } else if (context->kind == CAPTURE_MAIN_THREAD &&
                   profile_row_at(profile, image_facts(profile->image)->reset) != NO_INDEX) {
            VECTOR_PUSH(owner.entries, image_facts(profile->image)->reset);
        }
        VECTOR_PUSH(measure->owners, owner);
    }
}

static bool has_handler_at(const struct measure *measure, uint64_t entry)
{
    bool found = false;
    VECTOR_FOR_EACH (const struct owner, owner, measure->owners) {
        found |=
            owner->use.is_handler && owner->entries.count > 0 && owner->entries.items[0] == entry;
    }
    return found;
}

/* A function that several vectors share stands in for handlers that the firmware does not have. */
static void add_handlers_that_never_ran(struct measure *measure)
{
    const struct image *image = measure->builder->profile->image;
    uint64_t table;
    bool has_table = image_vector_table(image, &table);
    for (uint64_t number = NMI; has_table && number < MOST_EXCEPTIONS &&
                                image_function_at(image, table + 4 * number) == NO_INDEX;
         number = number == NMI ? SVC : number + 1) {
        bool shared;
        uint32_t function = image_handler(image, number, &shared);
        uint64_t entry =
            function != NO_INDEX ? measure->builder->code.functions[function].address : 0;
        if (function != NO_INDEX && !shared && !has_handler_at(measure, entry)) {
            struct owner owner = {.kind = CAPTURE_HANDLER};
            owner.use =
                (struct stack_use){.name = measure_name_at(measure, entry), .is_handler = true};
            VECTOR_PUSH(owner.entries, entry);
            VECTOR_PUSH(measure->owners, owner);
        }
    }
}

/* A kernel whose tasks have the process stack reads its pointer in a handler. */
static bool finds_process_stacks(const struct measure *measure)
{
    const struct capture *capture = measure->builder->capture;
    size_t known =
        capture->facts.features & CAPTURE_EXACT ? capture->contexts.count : measure->owners.count;
    bool tasks = false;
    bool switcher = false;
    for (size_t i = 0; measure->cortex_m && i < known; i++) {
        const struct owner *owner = &measure->owners.items[i];
        tasks |= owner->kind == CAPTURE_TASK;
        switcher |= owner->use.is_handler && owner->entries.count > 0 &&
                    frame_context_save(measure->sizes, owner->entries.items[0]).reads_process_stack;
    }
    return tasks && switcher;
}

/* ---- The result ---- */

static int compare_uses(const void *left, const void *right)
{
    const struct stack_use *a = left;
    const struct stack_use *b = right;
    if (a->is_handler != b->is_handler) {
        return COMPARE(a->is_handler, b->is_handler);
    }
    return a->deepest.bytes != b->deepest.bytes ? COMPARE(b->deepest.bytes, a->deepest.bytes)
                                                : strcmp(a->name, b->name);
}

static void free_use(struct stack_use *use)
{
    VECTOR_FREE(use->deepest.steps);
    VECTOR_FREE(use->worst.steps);
    VECTOR_FREE(use->obstacles);
}

void stack_uses_free(struct stack_uses *uses)
{
    if (uses != NULL) {
        VECTOR_FOR_EACH (struct stack_use, use, uses->list) {
            free_use(use);
        }
        VECTOR_FREE(uses->list);
        free(uses);
    }
}

static struct stack_uses *collect(struct measure *measure)
{
    const struct profile *profile = measure->builder->profile;
    struct stack_uses *uses = memory_allocate(1, sizeof *uses);
    uses->handlers_apart = measure->handlers_apart;
    VECTOR_FOR_EACH (struct owner, owner, measure->owners) {
        owner->use.selected |= !profile->summary.filtered;
        owner->use.exact = profile->summary.facts.features & CAPTURE_EXACT && !owner->inexact &&
                           profile->summary.facts.folded_calls == 0;
        if (owner->use.deepest.steps.count + owner->use.worst.steps.count > 0) {
            VECTOR_PUSH(uses->list, owner->use);
        } else {
            free_use(&owner->use);
        }
        VECTOR_FREE(owner->entries);
    }
    VECTOR_FREE(measure->owners);
    VECTOR_SORT(uses->list, compare_uses);
    return uses;
}

bool stack_uses_build(struct builder *builder, struct error *error)
{
    const struct image *image = builder->profile->image;
    struct measure measure = {.builder = builder,
                              .sizes = frame_sizes_create(image, error),
                              .cortex_m = image_facts(image)->cortex_m,
                              .handlers_apart = image_architecture(image)->banked_stacks};
    if (measure.sizes == NULL) {
        return false;
    }
    add_contexts(&measure);
    add_handlers_that_never_ran(&measure);
    measure.process_stacks = finds_process_stacks(&measure);
    measure.interrupt_stack = (uint32_t)measure.owners.count;
    VECTOR_PUSH(measure.owners, (struct owner){.use.name = "<interrupt stack>"});

    measure_deepest(&measure);
    measure_worst(&measure);
    builder->profile->stack_uses = collect(&measure);
    frame_sizes_destroy(measure.sizes);
    return true;
}
