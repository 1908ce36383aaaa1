#include "analysis/contexts.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/context_names.h"
#include "base/buffer.h"
#include "base/memory.h"
#include "base/string_map.h"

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

/* Namesakes on one core get their numbers. Where there are several cores, each name gets its own.
 */
static void tell_namesakes_apart(struct profile *profile)
{
    struct string_map names = {0};
    struct index_map seen = {0};
    for (uint32_t i = 0; i < profile->contexts.count; i++) {
        const char *name = profile->store->context_names.items[i];
        uint32_t first = string_map_intern(&names, name, strlen(name), i);
        uint32_t pair[] = {index_map_intern(&seen, first, profile->contexts.items[i].core, i), i};
        for (size_t j = 0; pair[0] != i && j < COUNT_OF(pair); j++) {
            struct profile_context *context = &profile->contexts.items[pair[j]];
            if (context->kind != CAPTURE_MAIN_THREAD) {
                context->name = store_keep(profile->store,
                                           string_format("%s (0x%" PRIx64 ")", name, context->id));
            }
        }
    }
    string_map_free(&names);
    index_map_free(&seen);
    VECTOR_FOR_EACH (struct profile_context, context, profile->contexts) {
        if (profile->cores.count > 1) {
            context->name = store_keep(profile->store, string_format("%s (core %" PRIu32 ")",
                                                                     context->name, context->core));
        }
    }
}

static uint32_t add_context(struct profile *profile, struct profile_context context)
{
    while (profile->cores.count <= context.core) {
        uint32_t number = (uint32_t)profile->cores.count;
        VECTOR_PUSH(profile->cores, (struct profile_core){.number = number});
    }
    VECTOR_PUSH(profile->store->context_names, context.name);
    VECTOR_PUSH(profile->contexts, context);
    return (uint32_t)profile->contexts.count - 1;
}

static void add_captured(struct profile *profile, const struct capture_context *context)
{
    const char *name = store_keep(profile->store, context_name_of(profile, context));
    add_context(profile,
                (struct profile_context){
                    .name = name, .kind = context->kind, .id = context->id, .core = context->core});
}

/* A handler that is the only suspect may have been sampled too, before its priority changed. */
static uint32_t context_of_suspects(struct profile *profile, const char *name, uint64_t id,
                                    uint32_t core)
{
    for (uint32_t i = 0; id != 0 && i < profile->contexts.count; i++) {
        const struct profile_context *context = &profile->contexts.items[i];
        if (context->kind == CAPTURE_HANDLER && context->id == id && context->core == core) {
            return i;
        }
    }
    return add_context(profile, (struct profile_context){
                                    .name = name, .kind = CAPTURE_HANDLER, .id = id, .core = core});
}

static bool select_core(struct profile *profile, uint32_t core, struct error *error)
{
    VECTOR_FOR_EACH (struct profile_context, context, profile->contexts) {
        context->selected &= context->core == core;
    }
    return core < profile->cores.count ||
           (profile->cores.count == 1
                ? error_set(error, "there is no core %" PRIu32 "; this profile has only core 0",
                            core)
                : error_set(error, "there is no core %" PRIu32 "; this profile has cores 0 to %zu",
                            core, profile->cores.count - 1));
}

bool contexts_select(struct builder *builder, struct error *error)
{
    struct profile *profile = builder->profile;
    const struct profile_options *options = builder->options;
    VECTOR_FOR_EACH (const struct capture_context, context, builder->capture->contexts) {
        add_captured(profile, context);
    }
    if (profile->contexts.count == 0) {
        add_captured(profile, &(struct capture_context){0});
    }
    VECTOR_FOR_EACH (struct suspects, suspects, builder->suspects) {
        suspects->context =
            context_of_suspects(profile, suspects->names, suspects->sole, suspects->core);
        suspects->masked_context = context_of_suspects(
            profile, profile->rows.items[suspects->masked_row].name, 0, suspects->core);
    }
    tell_namesakes_apart(profile);

    profile->summary.filtered = options->context_count > 0 || options->one_core;
    VECTOR_FOR_EACH (struct profile_context, context, profile->contexts) {
        context->selected = options->context_count == 0;
    }
    for (size_t i = 0; i < options->context_count; i++) {
        if (!select_by_name(builder, options->contexts[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < profile->contexts.count; i++) {
        profile->store->context_names.items[i] = profile->contexts.items[i].name;
    }
    return !options->one_core || select_core(profile, (uint32_t)options->core, error);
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
