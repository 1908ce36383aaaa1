#include "analysis/code_reader.h"

#include "base/memory.h"
#include "base/sort.h"
#include "image/runtime.h"

void code_reader_open(struct code_reader *reader, const struct image *image)
{
    *reader = (struct code_reader){.image = image, .current = NO_INDEX};
    reader->functions = image_functions(image, &reader->function_count);
    reader->traits = memory_allocate(reader->function_count, 1);
    reader->exact_arcs = image_facts(image)->is_firmware && runtime_cores(image) != 0;
}

void code_reader_close(struct code_reader *reader)
{
    free(reader->traits);
    for (size_t i = 0; reader->decoded != NULL && i < reader->function_count; i++) {
        VECTOR_FREE(reader->decoded[i].list);
    }
    free(reader->decoded);
    call_index_free(&reader->index);
    VECTOR_FREE(reader->instructions.list);
    VECTOR_FREE(reader->scratch.list);
    index_map_free(&reader->tail_callers);
}

uint32_t code_target_flags(const struct code_reader *reader, const struct instruction *instruction)
{
    if (instruction->kind != INSTRUCTION_CALL && instruction->kind != INSTRUCTION_JUMP) {
        return 0;
    }
    uint32_t target = image_function_at(reader->image, instruction->target);
    return target != NO_INDEX ? reader->functions[target].flags : 0;
}

const struct instruction *code_instruction_at(struct code_reader *reader, uint64_t address)
{
    uint32_t function = image_function_at(reader->image, address);
    if (function == NO_INDEX) {
        return NULL;
    }
    if (reader->decoded == NULL) {
        reader->decoded = memory_allocate(reader->function_count, sizeof *reader->decoded);
    }
    struct instructions *code = &reader->decoded[function];
    if (code->list.count == 0) {
        image_decode(reader->image, function, SIZE_MAX, code);
    }
    size_t count = VECTOR_COUNT_UP_TO(code->list, address);
    const struct instruction *found = count > 0 ? &code->list.items[count - 1] : NULL;
    return found != NULL && found->address == address ? found : NULL;
}

const struct call_index *code_index(struct code_reader *reader)
{
    if (reader->index.counted == NULL) {
        call_index_build(&reader->index, reader->image);
    }
    return &reader->index;
}

bool code_runs_on(const struct code_reader *reader, const struct instruction *instruction)
{
    switch (instruction->kind) {
    case INSTRUCTION_JUMP:
    case INSTRUCTION_INDIRECT_JUMP:
    case INSTRUCTION_RETURN:
    case INSTRUCTION_INTERRUPT_RETURN:
        return instruction->conditional;
    case INSTRUCTION_DATA:
        return false;
    default: /* a function that ends in a call does not return from it */
        return image_function_at(reader->image, instruction->address) ==
               image_function_at(reader->image, instruction->address + instruction->size);
    }
}

bool code_leaves_function(const struct code_reader *reader, const struct instruction *instruction)
{
    if (instruction->kind != INSTRUCTION_JUMP) {
        return false;
    }
    uint32_t from = image_function_at(reader->image, instruction->address);
    uint32_t to = image_function_at(reader->image, instruction->target);
    return to != NO_INDEX && reader->functions[from].source != reader->functions[to].source;
}

address_list code_returns_of(struct code_reader *reader, uint32_t function)
{
    address_list returns = {0};
    VECTOR(uint32_t) pending = {0};
    struct index_map seen = {0};
    VECTOR_PUSH(pending, function);
    while (pending.count > 0) {
        uint32_t callee = pending.items[--pending.count];
        uint32_t fresh = (uint32_t)seen.count;
        if (index_map_intern(&seen, callee, 0, fresh) != fresh) {
            continue;
        }
        struct code_sites sites = call_index_sites(code_index(reader), callee);
        VECTOR_FOR_EACH (const struct code_site, site, sites) {
            if (site->kind == SITE_CALL) {
                VECTOR_PUSH(returns, site->address + site->size);
            } else {
                VECTOR_PUSH(pending, site->caller);
            }
        }
    }
    VECTOR_FREE(pending);
    index_map_free(&seen);
    return returns;
}
