#include "analysis/code_roles.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

#define LONGEST_SLEEPER 24U       /* instructions, with an unoptimized frame and hooks */
#define LONGEST_HOOK_ARGUMENTS 6U /* instructions that build two addresses */
#define LONGEST_WAKE_UP 6U        /* instructions from a masked sleep to its unmask */
#define UNMASK_LATENCY 2U         /* instructions that may still run after an unmask */
#define HOOKS (IMAGE_FUNCTION_CALL_HOOK | IMAGE_FUNCTION_TIMING_HOOK)

static bool only_sleeps(struct code_reader *reader, uint32_t function)
{
    uint8_t *traits = &reader->traits[function];
    if (!(*traits & TRAIT_SLEEP_KNOWN) && reader->functions[function].size <= 4 * LONGEST_SLEEPER) {
        image_decode(reader->image, function, LONGEST_SLEEPER + 1, &reader->scratch);
        bool sleeps = false;
        bool plain = reader->scratch.list.count <= LONGEST_SLEEPER;
        VECTOR_FOR_EACH (const struct instruction, instruction, reader->scratch.list) {
            uint8_t kind = instruction->kind;
            sleeps |= kind == INSTRUCTION_SLEEP;
            if (kind == INSTRUCTION_CALL || kind == INSTRUCTION_JUMP ||
                kind == INSTRUCTION_INDIRECT_CALL) {
                plain = plain && (code_target_flags(reader, instruction) & HOOKS);
            }
        }
        *traits |= TRAIT_SLEEP_KNOWN | (sleeps && plain ? TRAIT_ONLY_SLEEPS : 0);
    }
    return *traits & TRAIT_ONLY_SLEEPS;
}

static bool sets_argument(const struct instruction *instruction)
{
    return instruction->kind == INSTRUCTION_SET &&
           (instruction->reg == REGISTER_ARGUMENT_0 || instruction->reg == REGISTER_ARGUMENT_1);
}

static void mark_hook_call(struct code_reader *reader, size_t call, uint32_t flags)
{
    const struct instruction *list = reader->instructions.list.items;
    uint8_t *roles = reader->roles.items;
    roles[call] = CODE_OVERHEAD;
    if (flags & IMAGE_FUNCTION_TIMING_HOOK) {
        for (size_t back = 1;
             back <= MIN(call, LONGEST_HOOK_ARGUMENTS) && sets_argument(&list[call - back]);
             back++) {
            roles[call - back] = CODE_OVERHEAD;
        }
    } else if (call > 0 &&
               (list[call - 1].kind == INSTRUCTION_PUSH_LINK || sets_argument(&list[call - 1]))) {
        roles[call - 1] = CODE_OVERHEAD;
    }
}

/* Marks the instruction at `at`, and those that only barriers and unmasking separate from it. */
static size_t mark_landing(struct code_reader *reader, size_t at, enum code_role role)
{
    const struct instruction *list = reader->instructions.list.items;
    for (; at < reader->roles.count && reader->roles.items[at] != role; at++) {
        if (reader->roles.items[at] != CODE_IDLE) {
            reader->roles.items[at] = (uint8_t)role;
        }
        if (list[at].kind != INSTRUCTION_BARRIER && list[at].kind != INSTRUCTION_UNMASK) {
            break;
        }
    }
    return at;
}

/* A core that sleeps with interrupts masked takes them only at the unmask that follows, within
 * `steps` instructions from `at`. Compilers often put the sleep aside, and jump back from it. */
static void mark_masked_wake_up(struct code_reader *reader, size_t at, unsigned steps)
{
    const struct instruction *list = reader->instructions.list.items;
    for (; at < reader->roles.count && steps-- > 0; at++) {
        uint8_t kind = list[at].kind;
        if (kind == INSTRUCTION_UNMASK) {
            mark_landing(reader, at + 1, CODE_IDLE);
        } else if (kind == INSTRUCTION_JUMP) {
            size_t count = VECTOR_COUNT_UP_TO(reader->instructions.list, list[at].target);
            if (count > 0 && list[count - 1].address == list[at].target) {
                mark_masked_wake_up(reader, count - 1, steps);
            }
        }
        if (kind != INSTRUCTION_BARRIER && kind != INSTRUCTION_SET && kind != INSTRUCTION_OTHER) {
            return;
        }
    }
}

static void mark_unmask(struct code_reader *reader, size_t unmask)
{
    size_t at = unmask + 1;
    if (at < reader->roles.count && reader->roles.items[at] == CODE_ORDINARY) {
        at = mark_landing(reader, at, CODE_AFTER_UNMASK);
    }
    for (size_t end = MIN(reader->roles.count, at + 1 + UNMASK_LATENCY); at < end; at++) {
        if (reader->roles.items[at] == CODE_ORDINARY) {
            reader->roles.items[at] = CODE_AFTER_UNMASK;
        }
    }
}

static void mark_call(struct code_reader *reader, size_t at)
{
    const struct instruction *call = &reader->instructions.list.items[at];
    const struct image_function *own = &reader->functions[reader->current];
    uint32_t target = call->target - own->address < own->size
                          ? NO_INDEX
                          : image_function_at(reader->image, call->target);
    if (target == NO_INDEX) {
        return;
    }
    if (reader->functions[target].flags & HOOKS) {
        mark_hook_call(reader, at, reader->functions[target].flags);
    } else if (call->kind == INSTRUCTION_CALL && only_sleeps(reader, target)) {
        mark_masked_wake_up(reader, at + 1, LONGEST_WAKE_UP);
    }
}

static void assign_roles(struct code_reader *reader, uint32_t function)
{
    reader->current = function;
    image_decode(reader->image, function, SIZE_MAX, &reader->instructions);
    size_t count = reader->instructions.list.count;
    reader->roles.count = 0;
    VECTOR_RESERVE(reader->roles, count + 1);
    memset(reader->roles.items, CODE_ORDINARY, count);
    reader->roles.count = count;

    for (size_t at = 0; at < count; at++) {
        switch (reader->instructions.list.items[at].kind) {
        case INSTRUCTION_CALL:
        case INSTRUCTION_JUMP:
            mark_call(reader, at);
            break;
        case INSTRUCTION_SLEEP:
            reader->roles.items[at] = CODE_IDLE;
            mark_landing(reader, at + 1, CODE_IDLE);
            mark_masked_wake_up(reader, at + 1, LONGEST_WAKE_UP);
            break;
        case INSTRUCTION_UNMASK:
            mark_unmask(reader, at);
            break;
        default:
            break;
        }
    }
}

enum code_role code_role_at(struct code_reader *reader, uint32_t function, uint64_t pc)
{
    enum image_machine machine = image_facts(reader->image)->machine;
    if (reader->functions[function].flags & IMAGE_FUNCTION_RUNTIME) {
        return CODE_OVERHEAD;
    }
    if (machine != IMAGE_ARM && machine != IMAGE_RISCV) {
        return CODE_ORDINARY;
    }
    if (reader->current != function) {
        assign_roles(reader, function);
    }
    size_t count = VECTOR_COUNT_UP_TO(reader->instructions.list, pc);
    return count > 0 ? reader->roles.items[count - 1] : CODE_ORDINARY;
}
