#include "analysis/calls.h"

#include <string.h>

#include "analysis/code_callers.h"

/* A function that goes on in the part that the compiler split off has not been called again. */
static bool continues_in_part(const struct builder *builder, uint32_t caller, uint32_t callee)
{
    const struct image_function *from = &builder->code.functions[caller];
    const struct image_function *to = &builder->code.functions[callee];
    return caller != callee && from->source == to->source && strstr(to->name, ".part.") != NULL &&
           strstr(from->name, ".part.") == NULL;
}

static uint32_t root_for(struct builder *builder, enum caller_verdict verdict, uint64_t calls)
{
    if (verdict == CALLER_INTERRUPT || verdict == CALLER_TASK) {
        return profile_pseudo_row(builder->profile,
                                  verdict == CALLER_TASK ? PROFILE_TASK : PROFILE_INTERRUPT);
    }
    builder->unknown_calls += calls;
    builder->clobbered_calls += verdict == CALLER_CLOBBERED ? calls : 0;
    return profile_pseudo_row(builder->profile, PROFILE_UNKNOWN_CALLER);
}

static void link_arc(struct builder *builder, const struct capture_arc *arc)
{
    struct profile *profile = builder->profile;
    bool literal = builder->options->literal;
    uint32_t function = image_function_at(profile->image, arc->callee);
    uint64_t site = arc->caller - 1;
    enum caller_verdict verdict = CALLER_FOUND;
    if (builder->capture->facts.features & CAPTURE_EXACT) {
        verdict = arc->caller == CAPTURE_CALLER_INTERRUPT ? CALLER_INTERRUPT
                  : arc->caller == CAPTURE_CALLER_TASK    ? CALLER_TASK
                                                          : CALLER_FOUND;
    } else if (!literal) {
        verdict = code_find_caller(&builder->code, arc->caller, function, &site);
    } else if (image_facts(profile->image)->cortex_m && arc->caller >= FIRST_EXC_RETURN) {
        verdict = CALLER_INTERRUPT;
    }
    const struct unit *from = verdict == CALLER_FOUND ? store_unit_at(profile->store, site) : NULL;
    if (literal && function == NO_INDEX) {
        return;
    }
    if (from != NULL && function != NO_INDEX &&
        continues_in_part(builder, from->function, function)) {
        return;
    }

    uint32_t caller = from != NULL ? from->row : root_for(builder, verdict, arc->calls);
    uint32_t callee = function != NO_INDEX ? builder->entry_rows[function]
                                           : profile_pseudo_row(profile, PROFILE_OUTSIDE);
    if (link_is_wanted(builder, caller, callee)) {
        profile->summary.calls += arc->calls;
        VECTOR_PUSH(builder->links,
                    (struct link){.rows = link_rows(caller, callee), .calls = arc->calls});
        if (from != NULL && !builder->options->rows_only) {
            VECTOR_PUSH(profile->call_sites,
                        (struct profile_call_site){site, caller, callee, arc->calls});
        }
    }
}

static void link_static_calls(struct builder *builder)
{
    const struct profile *profile = builder->profile;
    const struct image_function *functions = builder->code.functions;
    uint32_t hidden = builder->options->literal ? 0 : IMAGE_FUNCTION_RUNTIME;
    struct instructions code = {0};
    for (uint32_t i = 0; i < builder->code.function_count; i++) {
        image_decode(profile->image, i, functions[i].flags & hidden ? 0 : SIZE_MAX, &code);
        VECTOR_FOR_EACH (const struct instruction, call, code.list) {
            uint32_t target = call->kind == INSTRUCTION_CALL
                                  ? image_function_at(profile->image, call->target)
                                  : NO_INDEX;
            if (target == NO_INDEX || functions[target].address != call->target ||
                (functions[target].flags & hidden)) {
                continue;
            }
            uint32_t caller = profile_row_at(profile, call->address);
            uint32_t callee = builder->entry_rows[target];
            if (link_is_wanted(builder, caller, callee)) {
                VECTOR_PUSH(builder->links, (struct link){.rows = link_rows(caller, callee)});
            }
        }
    }
    VECTOR_FREE(code.list);
}

void calls_link(struct builder *builder)
{
    VECTOR_RESERVE(builder->links, builder->capture->arcs.count);

    VECTOR_FOR_EACH (const struct capture_arc, arc, builder->capture->arcs) {
        link_arc(builder, arc);
    }
    if (builder->options->static_calls) {
        link_static_calls(builder);
    }
}
