#include "analysis/contexts.h"

#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/string_map.h"

#define FIRST_CORTEX_M_IRQ 16U

static char *handler_number_name(const struct image *image, uint64_t number)
{
    static const char *const exceptions[FIRST_CORTEX_M_IRQ] = {
        [2] = "NMI",        [3] = "HardFault",   [4] = "MemManage", [5] = "BusFault",
        [6] = "UsageFault", [7] = "SecureFault", [11] = "SVCall",   [12] = "DebugMonitor",
        [14] = "PendSV",    [15] = "SysTick",
    };
    if (!image_facts(image)->cortex_m) {
        return string_format("IRQ %" PRIu64, number - 1);
    }
    if (number >= FIRST_CORTEX_M_IRQ) {
        return string_format("IRQ %" PRIu64, number - FIRST_CORTEX_M_IRQ);
    }
    return exceptions[number] != NULL ? string_copy(exceptions[number])
                                      : string_format("exception %" PRIu64, number);
}

/* A function that many vectors share is a default or a dispatcher, and does not name any one. */
static char *handler_name(const struct builder *builder, uint64_t number)
{
    const struct profile *profile = builder->profile;
    bool shared = false;
    uint32_t function = number < 512 ? image_handler(profile->image, number, &shared) : NO_INDEX;
    if (function == NO_INDEX || shared) {
        return handler_number_name(profile->image, number);
    }
    return image_source_name(builder->code.functions[function].name, !profile->store->mangled);
}

static char *task_name(const struct profile *profile, const struct capture_context *task)
{
    if (task->name[0] != '\0') {
        return string_copy(task->name);
    }
    if (task->id == 0) {
        return string_copy("other tasks");
    }

    /* A variable names a task only if it is that task's alone, and not a heap or an array. */
    struct image_symbol symbol;
    const char *variable = image_variable_at(profile->image, task->id);
    if (variable != NULL && image_find_symbol(profile->image, variable, &symbol)) {
        char *name = image_source_name(variable, !profile->store->mangled);
        if (symbol.address >= task->id) {
            return name;
        }
        char *part = string_format("%s+0x%" PRIx64, name, task->id - symbol.address);
        free(name);
        return part;
    }
    return string_format("task 0x%" PRIx64, task->id);
}

static bool select_by_name(struct builder *builder, const char *wanted, struct error *error)
{
    bool found = false;
    VECTOR_FOR_EACH (struct profile_context, context, builder->profile->contexts) {
        const char *plain = builder->profile->store->context_names
                                .items[context - builder->profile->contexts.items];
        if (strcmp(context->name, wanted) == 0 || strcmp(plain, wanted) == 0) {
            context->selected = found = true;
        }
    }
    if (!found) {
        struct buffer known = {0};
        VECTOR_FOR_EACH (const struct profile_context, context, builder->profile->contexts) {
            buffer_printf(&known, "%s'%s'", known.size > 0 ? ", " : "", context->name);
        }
        error_set(error, "no task or handler is called '%s'; this profile has %s", wanted,
                  known.size > 0 ? (const char *)known.data : "none");
        buffer_free(&known);
    }
    return found;
}

static void tell_namesakes_apart(struct profile *profile)
{
    struct string_map seen = {0};
    for (uint32_t i = 0; i < profile->contexts.count; i++) {
        const char *name = profile->store->context_names.items[i];
        uint32_t pair[] = {string_map_intern(&seen, name, strlen(name), i), i};
        for (size_t j = 0; pair[0] != i && j < COUNT_OF(pair); j++) {
            struct profile_context *context = &profile->contexts.items[pair[j]];
            if (context->kind != CAPTURE_MAIN_THREAD) {
                context->name = store_keep(profile->store,
                                           string_format("%s (0x%" PRIx64 ")", name, context->id));
            }
        }
    }
    string_map_free(&seen);
}

bool contexts_select(struct builder *builder, struct error *error)
{
    static const struct capture_context main_thread = {0};
    struct profile *profile = builder->profile;
    const struct profile_options *options = builder->options;
    profile->summary.filtered = options->context_count > 0;
    for (size_t i = 0; i < MAX(builder->capture->contexts.count, 1); i++) {
        const struct capture_context *context = i < builder->capture->contexts.count
                                                    ? &builder->capture->contexts.items[i]
                                                    : &main_thread;
        const char *name = "main";
        if (context->kind != CAPTURE_MAIN_THREAD) {
            name = store_keep(profile->store, context->kind == CAPTURE_HANDLER
                                                  ? handler_name(builder, context->id)
                                                  : task_name(profile, context));
        }
        VECTOR_PUSH(profile->store->context_names, name);
        VECTOR_PUSH(profile->contexts,
                    (struct profile_context){.name = name,
                                             .kind = context->kind,
                                             .id = context->id,
                                             .selected = !profile->summary.filtered});
    }
    tell_namesakes_apart(profile);
    for (size_t i = 0; i < options->context_count; i++) {
        if (!select_by_name(builder, options->contexts[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < profile->contexts.count; i++) {
        profile->store->context_names.items[i] = profile->contexts.items[i].name;
    }
    return true;
}

static int compare_contexts(const void *left, const void *right)
{
    const struct profile_context *a = left;
    const struct profile_context *b = right;
    return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds) : strcmp(a->name, b->name);
}

void contexts_finish(struct builder *builder)
{
    struct profile *profile = builder->profile;
    double seconds = 0;
    size_t kept = 0;
    VECTOR_FOR_EACH (const struct profile_context, context, profile->contexts) {
        if (context->events > 0) {
            seconds += context->seconds;
            profile->contexts.items[kept++] = *context;
        }
    }
    profile->contexts.count = kept;
    VECTOR_FOR_EACH (struct profile_context, context, profile->contexts) {
        context->share = seconds > 0 ? context->seconds / seconds : 0;
    }
    VECTOR_SORT(profile->contexts, compare_contexts);
}
