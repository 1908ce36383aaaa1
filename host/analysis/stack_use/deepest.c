/* The deepest moment that the capture shows of each stack: the sum of the frames that were on it.
 */
#include "analysis/stack_use/measure.h"
#include "base/memory.h"

/* The part of a moment's stack that belongs to one thread or handler. */
struct level {
    uint64_t pc;
    uint32_t caller;
    uint32_t context; /* NO_INDEX if it is not known */
};

/* For a frame of the capture: what lies on the stack up to it. */
struct frame_sum {
    uint64_t own;      /* within its level */
    uint64_t handlers; /* in the handlers further out, */
    uint64_t thread;   /* and the thread that they broke into */
    uint64_t root;     /* an address in the level's outermost function; 0 if none lies above */
    bool in_handler;
    bool cut;
    bool varies;
};

struct search {
    struct measure *measure;
    const struct capture *capture;
    struct frame_sum *sums;
    VECTOR(struct level) levels; /* of the moment in hand, innermost first */
};

/* ---- One moment ---- */

static void offer(struct owner *owner, const struct stack_path *path)
{
    struct stack_path *best = &owner->use.deepest;
    if (best->steps.count == 0 || path->bytes > best->bytes) {
        best->bytes = best->steps.count = 0;
        VECTOR_FOR_EACH (const struct stack_step, step, path->steps) {
            stack_path_add(best, *step);
        }
    }
}

/* A stack that is being added up. */
struct pile {
    struct owner *owner;
    struct stack_path path;
};

static void move_pile(struct pile *pile, struct owner *owner)
{
    if (pile->owner != NULL) {
        offer(pile->owner, &pile->path);
    }
    pile->owner = owner;
    pile->path.bytes = pile->path.steps.count = 0;
}

static void add_frame(const struct measure *measure, struct pile *pile, uint64_t address,
                      struct frame_size size, bool in_handler)
{
    const char *name = measure_name_at(measure, address);
    struct owner *interrupt_stack = &measure->owners.items[measure->interrupt_stack];
    if (size.new_stack && in_handler && pile->owner != interrupt_stack &&
        !pile->owner->use.is_handler) {
        stack_path_add(
            &pile->path,
            (struct stack_step){name, frame_size_of_function(measure->sizes, address), false});
        move_pile(pile, interrupt_stack);
    } else if (size.new_stack && !in_handler) {
        move_pile(pile, pile->owner);
    }
    stack_path_add(&pile->path, (struct stack_step){name, size.bytes, size.varies});
}

static void add_level(const struct search *search, struct pile *pile, struct level level,
                      bool is_handler)
{
    const struct measure *measure = search->measure;
    const struct capture_frame *frames = search->capture->frames.items;
    VECTOR(uint64_t) callers = {0};
    uint32_t at = level.caller;
    for (; at != NO_INDEX && frames[at].kind == CAPTURE_FRAME_CALL; at = frames[at].parent) {
        VECTOR_PUSH(callers, frames[at].address);
    }
    if (at != NO_INDEX && frames[at].kind == CAPTURE_FRAME_CUT) {
        stack_path_add(&pile->path, (struct stack_step){.name = "<cut>", .varies = true});
    }
    while (callers.count > 0) {
        uint64_t back = callers.items[--callers.count];
        add_frame(measure, pile, back - 1, frame_size_in_call(measure->sizes, back), is_handler);
    }
    add_frame(measure, pile, level.pc, frame_size_at(measure->sizes, level.pc), is_handler);
    VECTOR_FREE(callers);
}

static struct owner *main_thread_of(const struct measure *measure, uint32_t core)
{
    VECTOR_FOR_EACH (struct owner, owner, measure->owners) {
        if (owner->kind == CAPTURE_MAIN_THREAD && owner->core == core) {
            return owner;
        }
    }
    return measure->owners.items;
}

/* Handlers begin where the main thread was left, unless the kernel has reset the stack there. */
static void move_to_main_stack(const struct search *search, struct pile *pile, uint32_t core)
{
    const struct measure *measure = search->measure;
    move_pile(pile, main_thread_of(measure, core));
    VECTOR_FOR_EACH (const struct capture_nesting, left, search->capture->nestings) {
        if (left->parked && &measure->owners.items[left->context] == pile->owner &&
            !frame_resets_main_stack(measure->sizes, left->pc)) {
            add_level(search, pile, (struct level){left->pc, left->caller, left->context}, false);
            stack_path_add(&pile->path,
                           stack_exception_frame(pile->path.bytes, pile->owner->floats));
            return;
        }
    }
}

static void measure_moment(const struct search *search)
{
    struct measure *measure = search->measure;
    struct owner *owners = measure->owners.items;
    const struct level *levels = search->levels.items;
    const struct level *outermost = &levels[search->levels.count - 1];
    uint32_t core = owners[levels->context].core;
    struct pile pile = {.owner =
                            outermost->context != NO_INDEX ? &owners[outermost->context] : NULL};
    if (pile.owner != NULL) {
        add_level(search, &pile, *outermost, pile.owner->use.is_handler);
    }
    for (const struct level *outer = outermost; outer != levels; outer--) {
        const struct level *handler = outer - 1;
        bool floats = outer->context != NO_INDEX && owners[outer->context].floats;
        if (measure->cortex_m) {
            stack_path_add(&pile.path, stack_exception_frame(pile.path.bytes, floats));
        }
        if (pile.owner != NULL && pile.owner->kind == CAPTURE_TASK && measure->process_stacks) {
            struct stack_step save =
                measure_context_save(measure, &owners[handler->context], floats);
            if (save.bytes > 0) {
                stack_path_add(&pile.path, save);
            }
            move_to_main_stack(search, &pile, core);
        } else if (pile.owner == NULL) {
            move_to_main_stack(search, &pile, core);
        }
        add_level(search, &pile, *handler, true);
        if (handler->context != NO_INDEX) {
            pile.owner->inexact |= owners[handler->context].inexact;
        }
    }
    move_pile(&pile, NULL);
    VECTOR_FREE(pile.path.steps);
}

/* ---- Finding the moments ---- */

static struct frame_sum sum_below(const struct search *search, uint32_t caller)
{
    return caller != NO_INDEX ? search->sums[caller] : (struct frame_sum){0};
}

static struct frame_sum sum_with(struct frame_sum sum, uint64_t address, struct frame_size size)
{
    sum.own = (size.new_stack ? 0 : sum.own) + size.bytes;
    sum.root = sum.root != 0 ? sum.root : address;
    sum.varies |= size.varies && size.bytes > 0;
    return sum;
}

static void sum_frames(struct search *search)
{
    const struct frame_sizes *sizes = search->measure->sizes;
    for (size_t i = 0; i < search->capture->frames.count; i++) {
        const struct capture_frame *frame = &search->capture->frames.items[i];
        struct frame_sum sum = sum_below(search, frame->parent);
        if (frame->kind == CAPTURE_FRAME_CALL) {
            sum = sum_with(sum, frame->address - 1, frame_size_in_call(sizes, frame->address));
        } else if (frame->kind == CAPTURE_FRAME_INTERRUPTED) {
            uint64_t outer = sum.own + frame_size_at(sizes, frame->address).bytes;
            outer += stack_exception_frame(outer, false).bytes;
            sum = (struct frame_sum){.handlers = sum.handlers + (sum.in_handler ? outer : 0),
                                     .thread = sum.in_handler ? sum.thread : outer,
                                     .in_handler = true};
        } else {
            sum.cut = true;
        }
        search->sums[i] = sum;
    }
}

/* A sample of a Cortex-M goes on through what its handler broke into, though not whose that is. */
static void measure_sampled_nest(struct search *search, const struct capture_sample *sample,
                                 bool has_tasks)
{
    const struct capture_frame *frames = search->capture->frames.items;
    search->levels.count = 0;
    VECTOR_PUSH(search->levels, (struct level){sample->pc, sample->caller, sample->context});
    for (uint32_t at = sample->caller; at != NO_INDEX; at = frames[at].parent) {
        if (frames[at].kind == CAPTURE_FRAME_INTERRUPTED) {
            VECTOR_PUSH(search->levels,
                        (struct level){frames[at].address, frames[at].parent, NO_INDEX});
        }
    }
    struct level *thread = &search->levels.items[search->levels.count - 1];
    if (!has_tasks && search->levels.count > 1) {
        uint32_t core = search->measure->owners.items[sample->context].core;
        thread->context =
            (uint32_t)(main_thread_of(search->measure, core) - search->measure->owners.items);
    }
    measure_moment(search);
}

static void note_entry(struct search *search, struct index_map *known, uint32_t context,
                       uint64_t root)
{
    const struct builder *builder = search->measure->builder;
    uint32_t function = image_function_at(builder->profile->image, root);
    uint32_t fresh = (uint32_t)known->count;
    if (function != NO_INDEX && index_map_intern(known, context, function, fresh) == fresh) {
        VECTOR_PUSH(search->measure->owners.items[context].entries,
                    builder->code.functions[function].address);
    }
}

struct best {
    const struct capture_sample *sample;
    uint64_t bytes;
};

static void keep_best(struct best *best, const struct capture_sample *sample, uint64_t bytes)
{
    if (best->sample == NULL || bytes > best->bytes) {
        *best = (struct best){sample, bytes};
    }
}

static void measure_samples(struct search *search)
{
    struct measure *measure = search->measure;
    const struct capture *capture = search->capture;
    bool exact = capture->facts.features & CAPTURE_EXACT;
    bool has_tasks = false;
    VECTOR_FOR_EACH (const struct capture_context, context, capture->contexts) {
        has_tasks |= context->kind == CAPTURE_TASK;
    }
    struct best *bests = memory_allocate(capture->contexts.count, sizeof *bests);
    struct best nest = {0};
    struct index_map entries = {0};
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture->samples) {
        struct owner *owner = &measure->owners.items[sample->context];
        struct frame_sum sum = sum_with(sum_below(search, sample->caller), sample->pc,
                                        frame_size_at(measure->sizes, sample->pc));
        keep_best(&bests[sample->context], sample, sum.own);
        if (sum.in_handler && !exact) {
            keep_best(&nest, sample, sum.own + sum.handlers + (has_tasks ? 0 : sum.thread));
        }
        if (!sum.cut && capture->contexts.items[sample->context].entry == 0) {
            note_entry(search, &entries, sample->context, sum.root);
        }
        owner->inexact |= sum.cut || sum.varies;
        owner->floats = owner->floats ||
                        (measure->cortex_m && frame_uses_floats_at(measure->sizes, sample->pc));
    }
    measure_share_floats(measure);
    for (uint32_t i = 0; i < capture->contexts.count; i++) {
        if (bests[i].sample != NULL) {
            search->levels.count = 0;
            VECTOR_PUSH(search->levels,
                        (struct level){bests[i].sample->pc, bests[i].sample->caller, i});
            measure_moment(search);
        }
    }
    if (nest.sample != NULL && measure->cortex_m && (!has_tasks || measure->process_stacks)) {
        measure_sampled_nest(search, nest.sample, has_tasks);
    }
    index_map_free(&entries);
    free(bests);
}

static void measure_nestings(struct search *search)
{
    const struct capture *capture = search->capture;
    for (uint32_t i = 0; i < capture->nestings.count; i++) {
        search->levels.count = 0;
        for (uint32_t at = i; at != NO_INDEX && search->levels.count < CAPTURE_MOST_NESTED;
             at = capture->nestings.items[at].outer) {
            const struct capture_nesting *level = &capture->nestings.items[at];
            VECTOR_PUSH(search->levels, (struct level){level->pc, level->caller, level->context});
            search->measure->owners.items[level->context].nests |=
                at != i && level->context == capture->nestings.items[i].context;
        }
        if (!search->measure->handlers_apart) {
            measure_moment(search);
        }
    }
}

void measure_deepest(struct measure *measure)
{
    struct search search = {.measure = measure, .capture = measure->builder->capture};
    if (!measure->builder->profile->summary.measured) {
        return;
    }
    search.sums = memory_allocate(search.capture->frames.count, sizeof *search.sums);
    sum_frames(&search);
    measure_samples(&search);
    measure_nestings(&search);
    free(search.sums);
    VECTOR_FREE(search.levels);
}
