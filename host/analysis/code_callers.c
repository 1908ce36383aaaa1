#include "analysis/code_callers.h"

#include "base/memory.h"

#define LONGEST_PROLOGUE 32U /* instructions before the hook */
#define LONGEST_TAIL_CHAIN 16U
#define RESET_LINK 0xfffffffeU /* LR after a reset; some kernels start a task with it too */

/* For Thumb-1, GCC saves r8 to r11 by way of LR, and only then calls the hook. clang may use LR
 * too, but it keeps a copy and puts that back. */
static bool clobbers_link(struct code_reader *reader, uint32_t function)
{
    uint8_t *traits = &reader->traits[function];
    if (!(*traits & TRAIT_PROLOGUE_KNOWN) &&
        (reader->functions[function].flags & IMAGE_FUNCTION_THUMB)) {
        *traits |= TRAIT_PROLOGUE_KNOWN;
        image_decode(reader->image, function, LONGEST_PROLOGUE, &reader->scratch);
        bool saved = false;
        bool written = false;
        VECTOR_FOR_EACH (const struct instruction, instruction, reader->scratch.list) {
            if (instruction->kind == INSTRUCTION_SET && instruction->reg == REGISTER_LINK) {
                written = !saved && instruction->source >= 8 && instruction->source <= 11;
            }
            saved |= instruction->source == REGISTER_LINK;
            if (instruction->kind == INSTRUCTION_CALL) {
                bool hook = code_target_flags(reader, instruction) & IMAGE_FUNCTION_CALL_HOOK;
                *traits |= written && hook ? TRAIT_CLOBBERS_LINK : 0;
                break;
            }
        }
    }
    return *traits & TRAIT_CLOBBERS_LINK;
}

/* Off Cortex-M, such a function's link register is whatever the interrupted code left there. */
static bool returns_from_interrupt(struct code_reader *reader, uint32_t function)
{
    uint8_t *traits = &reader->traits[function];
    if (!(*traits & TRAIT_RETURN_KNOWN) && !image_facts(reader->image)->cortex_m) {
        *traits |= TRAIT_RETURN_KNOWN;
        image_decode(reader->image, function, SIZE_MAX, &reader->scratch);
        VECTOR_FOR_EACH (const struct instruction, instruction, reader->scratch.list) {
            *traits |= instruction->kind == INSTRUCTION_INTERRUPT_RETURN ? TRAIT_HANDLER : 0;
        }
    }
    return *traits & TRAIT_HANDLER;
}

struct tail_search {
    uint32_t functions[LONGEST_TAIL_CHAIN];
    size_t count;
    uint32_t direct;   /* the one of them that jumps to the callee */
    uint32_t indirect; /* the one that jumps through a register */
    unsigned direct_count;
    unsigned indirect_count;
};

static void follow_jumps(struct code_reader *reader, struct tail_search *search, uint32_t function,
                         uint32_t callee)
{
    bool direct = false;
    bool indirect = false;
    image_decode(reader->image, function, SIZE_MAX, &reader->scratch);
    VECTOR_FOR_EACH (const struct instruction, jump, reader->scratch.list) {
        indirect |= jump->kind == INSTRUCTION_INDIRECT_JUMP;
        uint32_t target = jump->kind == INSTRUCTION_JUMP
                              ? image_function_at(reader->image, jump->target)
                              : NO_INDEX;
        if (target == NO_INDEX || target == function) {
            continue;
        }
        indirect |= (reader->functions[target].flags & IMAGE_FUNCTION_VENEER) != 0;
        direct |= target == callee;
        size_t seen = 0;
        while (seen < search->count && search->functions[seen] != target) {
            seen++;
        }
        if (seen == search->count && seen < LONGEST_TAIL_CHAIN && target != callee &&
            !(reader->functions[target].flags & IMAGE_FUNCTION_VENEER)) {
            search->functions[search->count++] = target;
        }
    }
    search->direct = direct ? function : search->direct;
    search->indirect = indirect ? function : search->indirect;
    search->direct_count += direct;
    search->indirect_count += indirect;
}

/* A call to `called` arrived at `callee`. Finds the function that made the last tail call, if only
 * one can have. */
static uint32_t find_tail_caller(struct code_reader *reader, uint32_t called, uint32_t callee)
{
    uint32_t nobody = (uint32_t)reader->function_count;
    uint32_t caller = index_map_find(&reader->tail_callers, called, callee);
    if (caller == NO_INDEX) {
        struct tail_search search = {.functions = {called}, .count = 1};
        for (size_t i = 0; i < search.count; i++) {
            follow_jumps(reader, &search, search.functions[i], callee);
        }
        caller = search.direct_count == 1                                 ? search.direct
                 : search.direct_count == 0 && search.indirect_count == 1 ? search.indirect
                                                                          : nobody;
        index_map_intern(&reader->tail_callers, called, callee, caller);
    }
    return caller != nobody ? caller : NO_INDEX;
}

static bool starts_function(const struct code_reader *reader, uint64_t address)
{
    uint32_t function = image_function_at(reader->image, address);
    return function != NO_INDEX && reader->functions[function].address == address;
}

/* The address may have been rounded down, so it is only moved back where it has left a function
 * that ends in a call. */
static enum caller_verdict find_rough_caller(struct code_reader *reader, uint64_t address,
                                             uint32_t callee, uint64_t *site)
{
    struct instruction call;
    bool follows_call = image_call_before(reader->image, address, &call) &&
                        (call.kind == INSTRUCTION_INDIRECT_CALL ||
                         image_function_at(reader->image, call.target) == callee);
    *site = address - follows_call;
    return image_function_at(reader->image, *site) != NO_INDEX ? CALLER_FOUND : CALLER_UNKNOWN;
}

static enum caller_verdict find_exact_caller(struct code_reader *reader, uint64_t address,
                                             uint32_t callee, uint64_t *site)
{
    struct instruction call;
    bool follows_call = image_call_before(reader->image, address, &call);
    uint32_t called = follows_call && call.kind == INSTRUCTION_CALL
                          ? image_function_at(reader->image, call.target)
                          : NO_INDEX;
    *site = address - 1;
    if (called == callee) {
        return CALLER_FOUND;
    }
    if (returns_from_interrupt(reader, callee)) {
        return CALLER_INTERRUPT;
    }

    /* A kernel plants the start of its exit routine, which may lie just after another's last call.
     */
    bool planted = address == 0 || address == RESET_LINK || starts_function(reader, address);
    if (follows_call &&
        (called == NO_INDEX || (reader->functions[called].flags & IMAGE_FUNCTION_VENEER))) {
        return CALLER_FOUND;
    }
    uint32_t tail_caller = follows_call ? find_tail_caller(reader, called, callee) : NO_INDEX;
    if (tail_caller != NO_INDEX) {
        *site = reader->functions[tail_caller].address;
        return CALLER_FOUND;
    }
    bool at_reset = image_starts_at(reader->image, reader->functions[callee].address);
    return planted && !at_reset ? CALLER_TASK : CALLER_UNKNOWN;
}

enum caller_verdict code_find_caller(struct code_reader *reader, uint64_t return_address,
                                     uint32_t callee, uint64_t *site)
{
    const struct image_facts *facts = image_facts(reader->image);
    uint64_t address = image_code_address(reader->image, return_address);
    if (callee != NO_INDEX && clobbers_link(reader, callee)) {
        return CALLER_CLOBBERED;
    }
    if (facts->cortex_m && address >= FIRST_EXC_RETURN && address < RESET_LINK) {
        return CALLER_INTERRUPT;
    }
    return reader->exact_arcs && callee != NO_INDEX
               ? find_exact_caller(reader, address, callee, site)
               : find_rough_caller(reader, address, callee, site);
}
