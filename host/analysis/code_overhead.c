#include "analysis/code_overhead.h"

#include "base/memory.h"
#include "base/sort.h"

#define LONGEST_HOOK_ARGUMENTS 10 /* instructions from the first of them to the call */

static bool sets_argument(const struct instruction *instruction)
{
    return instruction->kind == INSTRUCTION_SET &&
           (instruction->reg == REGISTER_ARGUMENT_0 || instruction->reg == REGISTER_ARGUMENT_1);
}

/* `at` and `end` point into one function's instructions. */
static bool leads_to_hook(const struct code_reader *reader, const struct instruction *at,
                          const struct instruction *end)
{
    if (code_target_flags(reader, at) & (IMAGE_FUNCTION_CALL_HOOK | IMAGE_FUNCTION_TIMING_HOOK)) {
        return true;
    }
    if (at + 1 < end && (at->kind == INSTRUCTION_PUSH_LINK || sets_argument(at)) &&
        (code_target_flags(reader, at + 1) & IMAGE_FUNCTION_CALL_HOOK)) {
        return true;
    }
    /* The compiler may put the function's own work between an argument and the hook that takes it.
     */
    const struct instruction *next = at + 1;
    while (next < end && next - at < LONGEST_HOOK_ARGUMENTS &&
           (next->kind == INSTRUCTION_OTHER ||
            (next->kind == INSTRUCTION_SET && (next->reg != at->reg || next == at + 1)))) {
        next++;
    }
    return sets_argument(at) && next < end &&
           (code_target_flags(reader, next) & IMAGE_FUNCTION_TIMING_HOOK);
}

bool code_is_overhead(struct code_reader *reader, uint32_t function, uint64_t pc)
{
    if (reader->functions[function].flags & IMAGE_FUNCTION_RUNTIME) {
        return true;
    }
    if (!image_facts(reader->image)->is_firmware) {
        return false;
    }
    if (reader->current != function) {
        reader->current = function;
        image_decode(reader->image, function, SIZE_MAX, &reader->instructions);
    }
    const struct instruction *list = reader->instructions.list.items;
    size_t count = VECTOR_COUNT_UP_TO(reader->instructions.list, pc);
    return count > 0 &&
           leads_to_hook(reader, &list[count - 1], &list[reader->instructions.list.count]);
}
