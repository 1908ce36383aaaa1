#include "image/instruction.h"

#include "base/memory.h"
#include "base/sort.h"
#include "image/internal.h"

/* A function starts with code of its own kind, even if local symbols were stripped. */
struct code_run code_run_at(const struct image *image, const struct image_function *function,
                            uint64_t address)
{
    const struct mode_change *changes = image->mode_changes.items;
    size_t before = VECTOR_COUNT_UP_TO(image->mode_changes, address);
    struct code_run run = {
        .end = function->address + function->size,
        .mode = function->flags & IMAGE_FUNCTION_THUMB ? CODE_THUMB : CODE_PLAIN,
    };
    if (before > 0 && changes[before - 1].address > function->address) {
        run.mode = changes[before - 1].mode;
    }
    if (before < image->mode_changes.count) {
        run.end = MIN(run.end, changes[before].address);
    }
    const struct architecture *architecture = image->architecture;
    bool thumb = run.mode == CODE_THUMB && architecture->thumb != NULL;
    run.set = run.mode == CODE_DATA ? NULL : thumb ? architecture->thumb : architecture->plain;
    return run;
}

/* ---- From an instruction's effect to its kind ---- */

static uint8_t register_code(const struct convention *convention, unsigned reg)
{
    return (uint8_t)(reg == convention->link           ? REGISTER_LINK
                     : reg == convention->arguments[0] ? REGISTER_ARGUMENT_0
                     : reg == convention->arguments[1] ? REGISTER_ARGUMENT_1
                                                       : reg);
}

/* The register that is copied, or added to; REGISTER_ZERO for a constant. */
static unsigned source_of(const struct effect *effect)
{
    return effect->first != REGISTER_ZERO ? effect->first : effect->second;
}

static enum instruction_kind kind_of_jump(const struct convention *convention,
                                          const struct effect *effect)
{
    if (effect_is_direct(effect)) {
        return convention_links_in(convention, effect->link) ? INSTRUCTION_CALL
               : effect->link == REGISTER_ZERO               ? INSTRUCTION_JUMP
                                                             : INSTRUCTION_OTHER;
    }
    if (effect->link != REGISTER_ZERO) {
        return effect->link == convention->link ? INSTRUCTION_INDIRECT_CALL : INSTRUCTION_OTHER;
    }
    if (effect->operation == OPERATION_LOAD) {
        bool pops = effect->first == convention->sp || effect->list_count > 1;
        return pops ? INSTRUCTION_RETURN : INSTRUCTION_INDIRECT_JUMP;
    }
    if (effect->first == REGISTER_PC) {
        return INSTRUCTION_OTHER; /* a switch, which stays in the function */
    }
    return convention_links_in(convention, source_of(effect)) ? INSTRUCTION_RETURN
                                                              : INSTRUCTION_INDIRECT_JUMP;
}

/* Whether it copies a register, loads one from the stack or a literal, or builds a constant. */
static bool sets_register(const struct convention *convention, const struct instruction_set *set,
                          const struct effect *effect)
{
    unsigned source = source_of(effect);
    switch (effect->operation) {
    case OPERATION_ADD:
        return (effect->first == REGISTER_ZERO || effect->second == REGISTER_ZERO) &&
               (effect->constant == 0 || source >= REGISTER_PC || set->adds_low_bits);
    case OPERATION_SHIFT:
        return effect->constant == 0;
    case OPERATION_LOAD:
        return effect->list_count == 1 && (source == convention->sp || source == REGISTER_PC);
    default:
        return effect->operation == OPERATION_SET_HIGH;
    }
}

static enum instruction_kind kind_of(const struct convention *convention,
                                     const struct instruction_set *set, const struct effect *effect)
{
    switch (effect->operation) {
    case OPERATION_NOP:
    case OPERATION_BARRIER:
        return INSTRUCTION_BARRIER;
    case OPERATION_SLEEP:
        return INSTRUCTION_SLEEP;
    case OPERATION_MASK:
        return INSTRUCTION_MASK;
    case OPERATION_SET_PRIORITY:
        return INSTRUCTION_SET_PRIORITY;
    case OPERATION_UNMASK:
        return INSTRUCTION_UNMASK;
    case OPERATION_LEAVE_TRAP:
        return INSTRUCTION_INTERRUPT_RETURN;
    case OPERATION_STORE:
        return effect->first == convention->sp && effect->advance == 0U - 4U &&
                       effect->list[0] == convention->link
                   ? INSTRUCTION_PUSH_LINK
                   : INSTRUCTION_OTHER;
    default:
        return effect_jumps(effect)                     ? kind_of_jump(convention, effect)
               : sets_register(convention, set, effect) ? INSTRUCTION_SET
                                                        : INSTRUCTION_OTHER;
    }
}

/* `out` has its address, and is otherwise zero. Returns the mask of an IT instruction, or 0. */
static unsigned decode(const struct image *image, const struct instruction_set *set,
                       const uint8_t *code, size_t left, struct instruction *out)
{
    const struct convention *convention = image->architecture->convention;
    uint32_t address = (uint32_t)out->address;
    struct effect effect = set->decode(set, address, code, left);
    instruction_set_join_far_jump(set, &effect, address, code, left);
    out->size = effect.size;
    out->conditional = effect.condition != CONDITION_ALWAYS;
    out->thumb = set == image->architecture->thumb;
    out->kind = (uint8_t)kind_of(convention, set, &effect);
    if (out->kind == INSTRUCTION_CALL || out->kind == INSTRUCTION_JUMP) {
        uint64_t near = out->address + (uint64_t)(int32_t)(effect.constant - address);
        out->target = image->facts.address_bytes == 4 ? effect.constant : near;
    } else if (out->kind == INSTRUCTION_INDIRECT_CALL) {
        out->reg = register_code(convention, source_of(&effect));
    } else if (out->kind == INSTRUCTION_SET) {
        bool loads = effect.operation == OPERATION_LOAD;
        out->reg = register_code(convention, loads ? effect.list[0] : effect.target);
        if (out->thumb && effect.operation == OPERATION_ADD && effect.first < REGISTER_PC) {
            out->source = register_code(convention, effect.first);
        }
    }
    return effect.operation == OPERATION_IF_THEN ? effect.constant & 0xf : 0;
}

void image_decode(const struct image *image, uint32_t function, size_t limit,
                  struct instructions *out)
{
    const struct image_function *whole = &image->functions.items[function];
    const uint8_t *code = image_bytes(image, whole->address, whole->size);
    out->list.count = 0;
    for (uint64_t at = 0; code != NULL && at < whole->size && out->list.count < limit;) {
        struct code_run run = code_run_at(image, whole, whole->address + at);
        const struct instruction_set *set = run.set;
        unsigned if_then = 0; /* shifts out as the instructions of an IT block go by */
        while (whole->address + at < run.end && out->list.count < limit) {
            size_t left = (size_t)(run.end - whole->address - at);
            VECTOR_PUSH(out->list, (struct instruction){.address = whole->address + at});
            struct instruction *instruction = &out->list.items[out->list.count - 1];
            if (set != NULL && left >= set->shortest) {
                unsigned starts_block = decode(image, set, code + at, left, instruction);
                instruction->conditional |= if_then != 0;
                if_then = starts_block | (if_then << 1 & 0xf);
                instruction->size = set->overlapping ? 1 : instruction->size;
            } else {
                instruction->kind = INSTRUCTION_DATA;
                instruction->size = (uint8_t)MIN(left, 4);
            }
            at += instruction->size;
        }
    }
}

void image_no_operation(const struct image *image, const struct instruction *instruction,
                        uint8_t *bytes)
{
    const struct instruction_set *set =
        instruction->thumb ? image->architecture->thumb : image->architecture->plain;
    uint32_t bits = instruction->size == 2 ? set->short_no_operation : set->no_operation;
    for (unsigned i = 0; i < instruction->size; i++) {
        bytes[i] = (uint8_t)(bits >> i % 4 * 8);
    }
}

/* Before BLX, ARM code called through a register with MOV LR, PC and a jump. */
static bool links_by_hand(const struct image *image, const struct instruction_set *set,
                          const struct instruction *jump)
{
    const uint8_t *code = image_bytes(image, jump->address - 4, 4);
    if (jump->kind != INSTRUCTION_INDIRECT_JUMP || code == NULL) {
        return false;
    }
    struct effect before = set->decode(set, (uint32_t)jump->address - 4, code, 4);
    return before.size == 4 && before.operation == OPERATION_ADD &&
           before.target == image->architecture->convention->link &&
           source_of(&before) == REGISTER_PC &&
           before.pc_value + before.constant == jump->address + jump->size;
}

bool image_call_before(const struct image *image, uint64_t address, struct instruction *call)
{
    uint32_t index = image_function_at(image, address - 1);
    if (index == NO_INDEX) {
        return false;
    }
    const struct image_function *function = &image->functions.items[index];
    const struct instruction_set *set = code_run_at(image, function, address - 1).set;
    if (set == NULL || address % set->shortest != 0) {
        return false;
    }
    for (const uint8_t *size = set->call_sizes; *size != 0; size++) {
        const uint8_t *code = image_bytes(image, address - *size, *size);
        if (code == NULL || *size > address - function->address) {
            continue;
        }
        *call = (struct instruction){.address = address - *size};
        decode(image, set, code, *size, call);
        if (links_by_hand(image, set, call)) {
            call->kind = INSTRUCTION_INDIRECT_CALL;
        }

        /* The end of one instruction and a short call may together look like a long call, but its
         * target is then no function. */
        if (call->kind == INSTRUCTION_CALL && size[1] != 0 &&
            image_function_at(image, call->target) == NO_INDEX) {
            continue;
        }
        if ((call->kind == INSTRUCTION_CALL || call->kind == INSTRUCTION_INDIRECT_CALL) &&
            call->size == *size) {
            return true;
        }
    }
    return false;
}
