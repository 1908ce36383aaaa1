#include "analysis/call_index.h"

#include "base/memory.h"
#include "base/sort.h"

#define HOOKS (IMAGE_FUNCTION_CALL_HOOK | IMAGE_FUNCTION_TIMING_HOOK)

static void add_site(struct call_index *index, const struct image *image, uint32_t caller,
                     const struct instruction *from, uint64_t target)
{
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    bool is_call = from->kind == INSTRUCTION_CALL;
    bool inside = target - functions[caller].address < functions[caller].size;
    uint32_t callee = inside ? NO_INDEX : image_function_at(image, target);
    if (callee != NO_INDEX && (functions[callee].flags & HOOKS)) {
        index->counted[caller] |= (functions[callee].flags & IMAGE_FUNCTION_CALL_HOOK) != 0;
    } else if (callee != NO_INDEX) {
        VECTOR_PUSH(index->sites, (struct code_site){callee, from->address, caller, from->size,
                                                     is_call ? SITE_CALL : SITE_JUMP});
    }
}

static void survey(struct call_index *index, const struct image *image, uint32_t function,
                   bool in_runtime, const struct instructions *code)
{
    bool straight = true;
    VECTOR_FOR_EACH (const struct instruction, instruction, code->list) {
        uint8_t kind = instruction->kind;
        if (kind == INSTRUCTION_CALL || kind == INSTRUCTION_JUMP) {
            add_site(index, image, function, instruction, instruction->target);
        } else if (kind == INSTRUCTION_SLEEP && !in_runtime) {
            VECTOR_PUSH(index->sleeps, instruction->address);
        } else if (kind == INSTRUCTION_UNMASK || kind == INSTRUCTION_SET_PRIORITY) {
            VECTOR_PUSH(index->unmasks, instruction->address);
        }
        straight &=
            kind == INSTRUCTION_OTHER || kind == INSTRUCTION_SET || kind == INSTRUCTION_BARRIER;
    }
    if (straight && code->list.count > 0) { /* as libgcc's subtraction leads into its addition */
        const struct instruction *last = &code->list.items[code->list.count - 1];
        add_site(index, image, function, last, last->address + last->size);
    }
}

void call_index_build(struct call_index *index, const struct image *image)
{
    size_t count;
    const struct image_function *functions = image_functions(image, &count);
    struct instructions code = {0};
    *index = (struct call_index){.counted = memory_allocate(count, sizeof(bool))};
    for (uint32_t i = 0; image_facts(image)->is_firmware && i < count; i++) {
        image_decode(image, i, SIZE_MAX, &code);
        survey(index, image, i, functions[i].flags & IMAGE_FUNCTION_RUNTIME, &code);
    }
    VECTOR_FREE(code.list);
    VECTOR_SORT_BY_KEY(index->sites);
}

void call_index_free(struct call_index *index)
{
    VECTOR_FREE(index->sites);
    VECTOR_FREE(index->sleeps);
    VECTOR_FREE(index->unmasks);
    free(index->counted);
}

struct code_sites call_index_sites(const struct call_index *index, uint32_t function)
{
    if (index->sites.count == 0) {
        return (struct code_sites){0};
    }
    size_t first = function > 0 ? VECTOR_COUNT_UP_TO(index->sites, function - 1) : 0;
    return (struct code_sites){index->sites.items + first,
                               VECTOR_COUNT_UP_TO(index->sites, function) - first};
}
