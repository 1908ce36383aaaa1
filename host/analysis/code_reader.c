#include "analysis/code_reader.h"

#include "base/memory.h"

void code_reader_open(struct code_reader *reader, const struct image *image)
{
    struct image_symbol control;
    enum image_machine machine = image_facts(image)->machine;
    *reader = (struct code_reader){.image = image, .current = NO_INDEX};
    reader->functions = image_functions(image, &reader->function_count);
    reader->traits = memory_allocate(reader->function_count, 1);
    reader->exact_arcs = (machine == IMAGE_ARM || machine == IMAGE_RISCV) &&
                         image_find_symbol(image, "bareprof_control", &control);
}

void code_reader_close(struct code_reader *reader)
{
    free(reader->traits);
    VECTOR_FREE(reader->instructions.list);
    VECTOR_FREE(reader->roles);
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
