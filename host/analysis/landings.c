#include "analysis/landings.h"

#define UNMASK_LATENCY 2U  /* instructions that may still run after an unmask */
#define LONGEST_WINDOW 12U /* the same with the barriers and no-ops among them */
#define LONGEST_DIRECT_WAKE 4U
#define LONGEST_POLL 10U
#define LONGEST_TIGHT_LOOP 32U

struct marking {
    struct code_reader *reader;
    struct landings *landings;
};

/* A way through the instructions after an unmask. */
struct window {
    unsigned flags;
    unsigned latency; /* how many more may run */
    unsigned length;
    uint64_t origin; /* the unmask, or the call that has returned from it */
};

static void mark(struct landings *landings, uint64_t address, unsigned flags)
{
    uint32_t fresh = (uint32_t)landings->flags.count;
    uint32_t index = index_map_intern(&landings->places, address, 0, fresh);
    if (index == fresh) {
        VECTOR_PUSH(landings->flags, 0);
    }
    landings->flags.items[index] |= (uint8_t)flags;
}

/* Whether a short loop that does not pass `origin` holds the instruction. */
static bool in_tight_loop(struct code_reader *reader, const struct instruction *instruction,
                          uint64_t origin)
{
    const struct instruction *at = instruction;
    for (unsigned i = 0; at != NULL && i < LONGEST_TIGHT_LOOP; i++) {
        if (at->kind == INSTRUCTION_JUMP && at->target <= instruction->address &&
            (origin < at->target || origin > at->address)) {
            return true;
        }
        at = code_runs_on(reader, at) ? code_instruction_at(reader, at->address + at->size) : NULL;
    }
    return false;
}

static void mark_window(const struct marking *marking, uint64_t address, struct window window);

static void mark_callers(const struct marking *marking, uint64_t address, struct window window)
{
    struct code_reader *reader = marking->reader;
    address_list returns = code_returns_of(reader, image_function_at(reader->image, address));
    VECTOR_FOR_EACH (const uint64_t, to, returns) {
        struct window outer = window;
        outer.origin = *to - 1;
        if (window.flags & LANDING_SHARED_WAKE) {
            enum wake_caller caller = wakes_caller(&marking->landings->wakes, *to);
            if (caller == WAKE_CALLER_OTHER) {
                continue;
            }
            outer.flags ^= caller == WAKE_CALLER_SLEEPER ? LANDING_SHARED_WAKE | LANDING_WAKE : 0;
        }
        mark_window(marking, *to, outer);
    }
    VECTOR_FREE(returns);
}

static void mark_window(const struct marking *marking, uint64_t address, struct window window)
{
    struct code_reader *reader = marking->reader;
    const struct instruction *at = code_instruction_at(reader, address);
    if (at == NULL || window.length++ == LONGEST_WINDOW) {
        return;
    }
    if ((window.flags & LANDING_RARE) && in_tight_loop(reader, at, window.origin)) {
        window.flags &= ~(unsigned)LANDING_RARE;
    }
    mark(marking->landings, address, window.flags);
    if (at->kind == INSTRUCTION_MASK || at->kind == INSTRUCTION_SLEEP ||
        (at->kind != INSTRUCTION_BARRIER && window.latency-- == 0)) {
        return;
    }
    if (at->kind == INSTRUCTION_RETURN) {
        mark_callers(marking, address, window);
    } else if (at->kind == INSTRUCTION_CALL || at->kind == INSTRUCTION_JUMP) {
        struct window onward = window;
        if (at->kind == INSTRUCTION_CALL || code_leaves_function(reader, at)) {
            onward.flags &= ~(unsigned)LANDING_RARE;
        }
        mark_window(marking, at->target, onward);
    }
    if (at->kind != INSTRUCTION_CALL && code_runs_on(reader, at)) {
        mark_window(marking, address + at->size, window);
    }
}

static void mark_after_unmask(const struct marking *marking, uint64_t unmask, unsigned flags)
{
    uint64_t next = unmask + code_instruction_at(marking->reader, unmask)->size;
    mark_window(marking, next, (struct window){flags, UNMASK_LATENCY, 0, unmask});
}

static void mark_sleep(const struct marking *marking, uint64_t sleep)
{
    const struct instruction *at = code_instruction_at(marking->reader, sleep);
    mark(marking->landings, sleep, LANDING_SLEEP);
    do {
        mark(marking->landings, at->address + at->size, LANDING_SLEEP);
        at = code_instruction_at(marking->reader, at->address + at->size);
    } while (at != NULL && at->kind == INSTRUCTION_BARRIER);
}

static void mark_direct_wake(const struct marking *marking, uint64_t sleep)
{
    const struct instruction *at = code_instruction_at(marking->reader, sleep);
    for (unsigned i = 0; at != NULL && i <= LONGEST_DIRECT_WAKE; i++) {
        if (at->kind == INSTRUCTION_UNMASK) {
            mark_after_unmask(marking, at->address, LANDING_DIRECT_WAKE);
            return;
        }
        bool jumps = at->kind == INSTRUCTION_JUMP && !at->conditional;
        bool straight = at->kind == INSTRUCTION_SLEEP || at->kind == INSTRUCTION_BARRIER ||
                        at->kind == INSTRUCTION_SET || at->kind == INSTRUCTION_OTHER;
        at = jumps || straight
                 ? code_instruction_at(marking->reader, jumps ? at->target : at->address + at->size)
                 : NULL;
    }
}

static void mark_unmasks(const struct marking *marking)
{
    struct code_reader *reader = marking->reader;
    struct wakes *wakes = &marking->landings->wakes;
    VECTOR_FOR_EACH (const uint64_t, unmask, code_index(reader)->unmasks) {
        uint32_t flags = reader->functions[image_function_at(reader->image, *unmask)].flags;
        mark_after_unmask(marking, *unmask,
                          flags & IMAGE_FUNCTION_RUNTIME ? LANDING_PROFILER : LANDING_UNMASK);
    }
    VECTOR_FOR_EACH (const uint64_t, sleep, code_index(reader)->sleeps) {
        mark_direct_wake(marking, *sleep);
    }
    wakes_find(reader, wakes);
    VECTOR_FOR_EACH (const struct wake, wake, wakes->list) {
        bool shared =
            wake->in_routine &&
            !wakes_own_routine(wakes, reader, image_function_at(reader->image, wake->unmask));
        mark_after_unmask(marking, wake->unmask,
                          (shared ? LANDING_SHARED_WAKE : LANDING_WAKE) |
                              (wake->by_priority ? 0U : LANDING_RARE));
    }
}

void landings_find(struct code_reader *reader, bool by_interrupt, struct landings *landings)
{
    struct marking marking = {reader, landings};
    *landings = (struct landings){0};
    VECTOR_FOR_EACH (const uint64_t, sleep, code_index(reader)->sleeps) {
        mark_sleep(&marking, *sleep);
    }
    if (by_interrupt) {
        mark_unmasks(&marking);
    }
}

/* The first jump from `start` on that goes back to `sleep` or before, if the way there is short and
 * does nothing but load and compare. */
static const struct instruction *end_of_poll(struct code_reader *reader, uint64_t start,
                                             uint64_t sleep)
{
    const struct instruction *at = code_instruction_at(reader, start);
    for (unsigned i = 0; at != NULL && i < LONGEST_POLL; i++) {
        uint8_t kind = at->kind;
        if (kind == INSTRUCTION_JUMP && at->address > sleep && at->target <= sleep) {
            return at;
        }
        if (!code_runs_on(reader, at) ||
            (kind != INSTRUCTION_OTHER && kind != INSTRUCTION_SET && kind != INSTRUCTION_JUMP &&
             kind != INSTRUCTION_BARRIER && kind != INSTRUCTION_SLEEP)) {
            break;
        }
        at = code_instruction_at(reader, at->address + at->size);
    }
    return NULL;
}

void landings_add_poll(struct code_reader *reader, uint64_t sleep, struct landings *landings)
{
    const struct instruction *end = end_of_poll(reader, sleep, sleep);
    if (end == NULL || end_of_poll(reader, end->target, sleep) != end) {
        return;
    }
    for (const struct instruction *at = code_instruction_at(reader, end->target); at <= end; at++) {
        mark(landings, at->address, LANDING_POLL);
    }
}

void landings_free(struct landings *landings)
{
    wakes_free(&landings->wakes);
    index_map_free(&landings->places);
    VECTOR_FREE(landings->flags);
}

unsigned landings_at(const struct landings *landings, uint64_t pc)
{
    uint32_t index = index_map_find(&landings->places, pc, 0);
    return index != NO_INDEX ? landings->flags.items[index] : 0;
}
