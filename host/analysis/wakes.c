#include "analysis/wakes.h"

#include "base/memory.h"

#define MOST_NESTED_SECTIONS 3U
#define DEEPEST_CALL 64U
#define DEEPEST_ROUTINE 4U /* of routines that only pass the unmasking on */

/* What a call does to the mask. A routine that both masks and unmasks is taken to restore it. */
enum effect {
    EFFECT_NONE,
    EFFECT_MASKS = 1,
    EFFECT_UNMASKS = 2,
};

struct step {
    uint64_t address;
    uint32_t nesting; /* critical sections that began after the sleep, and are still open */
};

/* Goes through each instruction that control can reach, once for each nesting. */
struct walk {
    VECTOR(struct step) pending;
    struct index_map seen;
};

/* The global mask and the priority mask are followed apart, since code may use both at once. */
struct search {
    struct code_reader *reader;
    struct wakes *wakes;
    bool by_priority;
    struct index_map effects;  /* by a call's target */
    struct index_map routines; /* the targets whose unmasks have been listed */
};

static void walk_to(struct walk *walk, uint64_t address, uint32_t nesting)
{
    uint32_t fresh = (uint32_t)walk->seen.count;
    if (index_map_intern(&walk->seen, address, nesting, fresh) == fresh) {
        VECTOR_PUSH(walk->pending, (struct step){address, nesting});
    }
}

/* NULL once there is no more. */
static const struct instruction *walk_next(struct walk *walk, struct code_reader *reader,
                                           uint32_t *nesting)
{
    while (walk->pending.count > 0) {
        struct step step = walk->pending.items[--walk->pending.count];
        const struct instruction *instruction = code_instruction_at(reader, step.address);
        if (instruction != NULL) {
            *nesting = step.nesting;
            return instruction;
        }
    }
    VECTOR_FREE(walk->pending);
    index_map_free(&walk->seen);
    return NULL;
}

static uint64_t address_after(const struct instruction *instruction)
{
    return instruction->address + instruction->size;
}

/* Calls are stepped over. */
static void walk_past(struct walk *walk, const struct code_reader *reader,
                      const struct instruction *instruction, uint32_t nesting)
{
    if (instruction->kind == INSTRUCTION_JUMP) {
        walk_to(walk, instruction->target, nesting);
    }
    if (code_runs_on(reader, instruction)) {
        walk_to(walk, address_after(instruction), nesting);
    }
}

static enum effect effect_of(struct search *search, const struct instruction *instruction,
                             unsigned depth);

static enum effect effect_of_routine(struct search *search, uint64_t start, unsigned depth)
{
    /* The place is taken first, so that recursion finds a routine with no effect. */
    uint32_t known = index_map_find(&search->effects, start, true);
    uint32_t fresh = (uint32_t)search->effects.count;
    if (known != NO_INDEX || index_map_intern(&search->effects, start, false, fresh) != fresh) {
        return known != NO_INDEX ? (enum effect)known : EFFECT_NONE;
    }
    struct walk walk = {0};
    unsigned met = EFFECT_NONE;
    uint32_t nesting;
    walk_to(&walk, start, 0);
    for (const struct instruction *at; (at = walk_next(&walk, search->reader, &nesting)) != NULL;) {
        enum effect effect = effect_of(search, at, depth + 1);
        met |= effect;
        if (effect != EFFECT_UNMASKS) {
            walk_past(&walk, search->reader, at, 0);
        }
    }
    met = met == (EFFECT_MASKS | EFFECT_UNMASKS) ? EFFECT_NONE : met;
    return (enum effect)index_map_intern(&search->effects, start, true, met);
}

static enum effect effect_of(struct search *search, const struct instruction *instruction,
                             unsigned depth)
{
    if (instruction->kind == INSTRUCTION_CALL) {
        bool is_ours = code_target_flags(search->reader, instruction) & IMAGE_FUNCTION_RUNTIME;
        return is_ours || depth == DEEPEST_CALL
                   ? EFFECT_NONE
                   : effect_of_routine(search, instruction->target, depth);
    }
    /* Whether a write raises or lowers the priority mask is not known. It does not matter: where
     * the first one after a sleep raises it, no late sample lands. */
    if (search->by_priority) {
        return instruction->kind == INSTRUCTION_SET_PRIORITY ? EFFECT_UNMASKS : EFFECT_NONE;
    }
    return instruction->kind == INSTRUCTION_MASK     ? EFFECT_MASKS
           : instruction->kind == INSTRUCTION_UNMASK ? EFFECT_UNMASKS
                                                     : EFFECT_NONE;
}

/* `ending` is an unmask, or a call of a routine that unmasks. */
static void add_wake(struct search *search, const struct instruction *ending, bool in_routine)
{
    if (ending->kind != INSTRUCTION_CALL) {
        VECTOR_PUSH(search->wakes->list,
                    (struct wake){ending->address, search->by_priority, in_routine});
        return;
    }
    index_map_intern(&search->wakes->callers, address_after(ending), 0,
                     in_routine ? WAKE_CALLER_ROUTINE : WAKE_CALLER_SLEEPER);
    uint32_t fresh = (uint32_t)search->routines.count;
    if (index_map_intern(&search->routines, ending->target, 0, fresh) != fresh) {
        return;
    }
    struct walk walk = {0};
    uint32_t nesting;
    walk_to(&walk, ending->target, 0);
    for (const struct instruction *at; (at = walk_next(&walk, search->reader, &nesting)) != NULL;) {
        if (effect_of(search, at, 0) == EFFECT_UNMASKS) {
            add_wake(search, at, true);
        } else {
            if (code_leaves_function(search->reader, at)) {
                index_map_intern(&search->wakes->callers, address_after(at), 0,
                                 WAKE_CALLER_ROUTINE);
            }
            walk_past(&walk, search->reader, at, 0);
        }
    }
}

/* Goes on after each call that can have led to the function that holds the address. */
static void walk_out(struct walk *walk, struct code_reader *reader, uint64_t address,
                     uint32_t nesting)
{
    address_list returns = code_returns_of(reader, image_function_at(reader->image, address));
    VECTOR_FOR_EACH (const uint64_t, to, returns) {
        walk_to(walk, *to, nesting);
    }
    VECTOR_FREE(returns);
}

/* The routine returns to the callers of the function that jumps to it. */
static void add_wake_by_jump(struct search *search, const struct instruction *jump)
{
    struct instruction call = *jump;
    call.kind = INSTRUCTION_CALL;
    add_wake(search, &call, false);
    address_list returns =
        code_returns_of(search->reader, image_function_at(search->reader->image, jump->address));
    VECTOR_FOR_EACH (const uint64_t, to, returns) {
        index_map_intern(&search->wakes->callers, *to, 0, WAKE_CALLER_SLEEPER);
    }
    VECTOR_FREE(returns);
}

/* A jump to another function is a call and a return: followed, it would return to all the other
 * callers of that function too. */
static void follow(struct search *search, struct walk *walk, const struct instruction *at,
                   uint32_t nesting)
{
    struct code_reader *reader = search->reader;
    bool tail_call = code_leaves_function(reader, at);
    if (at->conditional && (tail_call || at->kind == INSTRUCTION_RETURN)) {
        walk_to(walk, address_after(at), nesting);
    }
    enum effect effect =
        tail_call ? effect_of_routine(search, at->target, 0) : effect_of(search, at, 0);
    if (effect == EFFECT_UNMASKS && nesting == 0) {
        tail_call ? add_wake_by_jump(search, at) : add_wake(search, at, false);
        return;
    }
    nesting += effect == EFFECT_MASKS;
    nesting -= effect == EFFECT_UNMASKS;
    if (nesting > MOST_NESTED_SECTIONS) {
        return;
    }
    if (tail_call || at->kind == INSTRUCTION_RETURN) {
        walk_out(walk, reader, at->address, nesting);
    } else {
        walk_past(walk, reader, at, nesting);
    }
}

/* After a sleep that was not masked, each unmask closes a section that began later, so this finds
 * none. */
static void search_from_sleeps(struct code_reader *reader, struct wakes *wakes, bool by_priority)
{
    struct search search = {reader, wakes, by_priority, {0}, {0}};
    struct walk walk = {0};
    uint32_t nesting;
    VECTOR_FOR_EACH (const uint64_t, sleep, code_index(reader)->sleeps) {
        walk_to(&walk, *sleep, 0);
    }
    for (const struct instruction *at; (at = walk_next(&walk, reader, &nesting)) != NULL;) {
        follow(&search, &walk, at, nesting);
    }
    index_map_free(&search.effects);
    index_map_free(&search.routines);
}

void wakes_find(struct code_reader *reader, struct wakes *wakes)
{
    *wakes = (struct wakes){0};
    if (code_index(reader)->unmasks.count > 0) {
        search_from_sleeps(reader, wakes, false);
        search_from_sleeps(reader, wakes, true);
    }
}

void wakes_free(struct wakes *wakes)
{
    VECTOR_FREE(wakes->list);
    index_map_free(&wakes->callers);
}

enum wake_caller wakes_caller(const struct wakes *wakes, uint64_t return_address)
{
    uint32_t found = index_map_find(&wakes->callers, return_address, 0);
    return found != NO_INDEX ? (enum wake_caller)found : WAKE_CALLER_OTHER;
}

static bool only_after_sleeps(const struct wakes *wakes, struct code_reader *reader,
                              uint32_t function, unsigned depth)
{
    struct code_sites sites = call_index_sites(code_index(reader), function);
    VECTOR_FOR_EACH (const struct code_site, site, sites) {
        enum wake_caller caller = wakes_caller(wakes, site->address + site->size);
        if (caller == WAKE_CALLER_OTHER ||
            (caller == WAKE_CALLER_ROUTINE &&
             (depth == DEEPEST_ROUTINE ||
              !only_after_sleeps(wakes, reader, site->caller, depth + 1)))) {
            return false;
        }
    }
    return true;
}

bool wakes_own_routine(const struct wakes *wakes, struct code_reader *reader, uint32_t function)
{
    return only_after_sleeps(wakes, reader, function, 0);
}
