#include "image/unwind/routines.h"

#include <string.h>

#include "base/memory.h"

/* Tail calls are followed this far. */
#define LONGEST_TAIL_CHAIN 16

struct routine *survey_routine(const struct survey *survey, uint32_t address)
{
    uint32_t index = index_map_find(&survey->routine_index, address, 0);
    return index == NO_INDEX ? NULL : &survey->routines.items[index];
}

struct routine *survey_routine_around(const struct survey *survey, const struct code *code,
                                      uint32_t address)
{
    const struct image_function *function = code_function_at(code, address);
    return function != NULL ? survey_routine(survey, (uint32_t)function->address) : NULL;
}

static struct routine *routine_at(struct survey *survey, const struct code *code, uint32_t address)
{
    uint32_t fresh = (uint32_t)survey->routines.count;
    uint32_t index = index_map_intern(&survey->routine_index, address, 0, fresh);
    if (index == fresh) {
        VECTOR_PUSH(survey->routines,
                    (struct routine){.address = address, .link = code->convention->link});
    }
    return &survey->routines.items[index];
}

static void note_call(struct survey *survey, const struct code *code,
                      const struct image_function *caller, uint32_t back, const struct effect *call)
{
    uint32_t target = call->constant & ~1U;
    const struct image_function *callee = code_function_at(code, target);
    if (callee != NULL && (callee != caller || target == (uint32_t)caller->address)) {
        struct routine *routine = routine_at(survey, code, target);
        routine->only_caller = routine->called ? 0 : back;
        routine->called = true;
        routine->link = call->link;
    }
}

static void scan_function(struct survey *survey, const struct code *code,
                          const struct image_function *function, struct addresses *instructions)
{
    uint32_t start = (uint32_t)function->address;
    struct routine *own = routine_at(survey, code, start);
    if (strncmp(function->name, "__riscv_save_", strlen("__riscv_save_")) == 0) {
        /* They share their code, so this goes for the unused ones too. */
        own->link = code->convention->second_link;
    }
    struct effect instruction;
    for (uint64_t offset = 0; offset < function->size; offset += instruction.size) {
        uint32_t address = start + (uint32_t)offset;
        if (!code_decode_joined(code, address, true, &instruction)) {
            instruction.size = 2;
            if (image_bytes(code->image, code->high | address, 2) == NULL) {
                return;
            }
            continue;
        }
        if (instruction.operation != OPERATION_NOP) {
            VECTOR_PUSH(instructions->list, address);
        }
        if (instruction.operation == OPERATION_PROTECT) {
            survey->pmp_entries = MAX(survey->pmp_entries, instruction.constant);
        }
        if (effect_is_direct(&instruction) &&
            convention_links_in(code->convention, instruction.link)) {
            note_call(survey, code, function, address + instruction.size, &instruction);
        }
    }
}

void routines_find(struct survey *survey, const struct code *code, struct addresses *instructions)
{
    size_t count;
    const struct image_function *functions = image_functions(code->image, &count);
    for (size_t i = 0; i < count; i++) {
        uint64_t end = functions[i].address + functions[i].size;
        if (functions[i].address - code->high > UINT32_MAX || functions[i].address % 2 != 0 ||
            image_bytes(code->image, functions[i].address, 2) == NULL) {
            continue;
        }
        scan_function(survey, code, &functions[i], instructions);
        /* Code without a symbol must not pass for the end of the function before it. */
        if (i + 1 < count && functions[i + 1].address - end >= 16) {
            VECTOR_PUSH(instructions->list, ((uint32_t)end + 3) & ~1U);
        }
    }
}

/* Returns whether anything changed. */
static bool follow_tail_calls(struct survey *survey, struct routine *routine)
{
    bool changed = false;
    for (size_t i = 0; i < routine->departure_count; i++) {
        const struct departure *jump = &survey->departures.items[routine->first_departure + i];
        struct routine *target =
            jump->tail && !jump->computed ? survey_routine(survey, jump->target) : NULL;
        if (target != NULL) {
            changed |= (routine->reached_by_call && !target->reached_by_call) ||
                       (target->switches && !routine->switches);
            target->tail_called = true;
            target->reached_by_call |= routine->reached_by_call;
            routine->switches |= target->switches;
        }
    }
    return changed;
}

void routines_relate(struct survey *survey)
{
    VECTOR_FOR_EACH (struct routine, routine, survey->routines) {
        routine->reached_by_call = routine->called;
    }
    bool changed = true;
    for (int round = 0; changed && round < LONGEST_TAIL_CHAIN; round++) {
        changed = false;
        VECTOR_FOR_EACH (struct routine, routine, survey->routines) {
            changed |= follow_tail_calls(survey, routine);
        }
    }
}
