/* The runtime's unwinder, reading a target's stack through a callback. */
#include "base/memory.h"
#include "image/unwind.h"
#include "image/unwind/code.h"

#define BAREPROF_INLINE static inline
#define BAREPROF_POINTERS_IN_USE BAREPROF_FRAME_POINTERS
#define BAREPROF_HAS_EXCEPTION_FRAMES true
#include "../stacks/unwinder.h"

#define EXCEPTION_FRAME_WORDS 8

struct unwinder {
    struct buffer table;
    const struct convention *convention;
    bool cortex_m;
};

struct remote_walk {
    struct bareprof_walk walk; /* first, so that bareprof_view can find the rest */
    bool (*read)(void *context, uint64_t address, uint32_t *word);
    void *context;
    uint64_t high;
    const uint32_t *good_end; /* callers from here on rest on a read that failed; or NULL */
    uint32_t word;
    uint32_t words[EXCEPTION_FRAME_WORDS];
};

static inline const uint32_t *bareprof_view(struct bareprof_walk *walk, uint32_t address,
                                            uint32_t count)
{
    struct remote_walk *remote = (struct remote_walk *)walk;
    uint32_t *words = count == 1 ? &remote->word : remote->words;
    for (uint32_t i = 0; i < count; i++) {
        if (remote->good_end == NULL &&
            !remote->read(remote->context, remote->high | (address + 4 * i), &words[i])) {
            remote->good_end = walk->next;
        }
        words[i] = remote->good_end == NULL ? words[i] : 0;
    }
    return words;
}

/* A debugger's reads pass the memory protection, and one that fails does no harm. */
static inline uint32_t bareprof_readable_bytes(const struct bareprof_walk *walk, uint32_t address,
                                               uint32_t most)
{
    (void)walk;
    (void)address;
    return most;
}

static inline const struct bareprof_unwind_rule *
bareprof_return_rule(const struct bareprof_walk *walk, uint32_t key)
{
    return bareprof_find_rule(walk->table, key);
}

struct unwinder *unwinder_create(const struct image *image, struct error *error)
{
    struct unwinder *unwinder = memory_allocate(1, sizeof *unwinder);
    if (!unwind_table_build(image, &unwinder->table, error)) {
        unwinder_destroy(unwinder);
        return NULL;
    }
    unwinder->convention = image_architecture(image)->convention;
    unwinder->cortex_m = image_facts(image)->cortex_m;
    return unwinder;
}

void unwinder_destroy(struct unwinder *unwinder)
{
    if (unwinder != NULL) {
        buffer_free(&unwinder->table);
        free(unwinder);
    }
}

static uint32_t register_value(const struct unwind_registers *registers, unsigned number)
{
    return number < COUNT_OF(registers->r) ? (uint32_t)registers->r[number] : 0;
}

void unwinder_walk(const struct unwinder *unwinder, const struct unwind_registers *registers,
                   bool (*read)(void *context, uint64_t address, uint32_t *word), void *context,
                   struct unwind_stack *stack)
{
    const struct convention *convention = unwinder->convention;
    uint32_t callers[UNWIND_MAX_FRAMES];
    uint32_t links[BAREPROF_LINK_REGISTERS];
    struct remote_walk remote = {
        .walk = {.table = (const void *)unwinder->table.data,
                 .pc = (uint32_t)registers->pc & ~1U,
                 .sp = register_value(registers, convention->sp),
                 .links = links,
                 .next = callers,
                 .end = callers + COUNT_OF(callers),
                 .in_handler = unwinder->cortex_m,
                 .process_sp = registers->psp},
        .read = read,
        .context = context,
        .high = registers->r[convention->sp] & ~(uint64_t)UINT32_MAX,
    };
    for (unsigned i = 0; i < BAREPROF_LINK_REGISTERS; i++) {
        links[i] = register_value(registers, convention->links[i]);
    }
    for (unsigned i = 0; i < BAREPROF_FRAME_POINTERS; i++) {
        remote.walk.pointers[i] = register_value(registers, convention->pointers[i]);
    }

    bareprof_bound_walk(&remote.walk);
    stack->cut = !bareprof_unwind(&remote.walk) || remote.good_end != NULL;
    const uint32_t *end = remote.walk.next;
    end = remote.good_end != NULL ? MIN(remote.good_end, end) : end;
    stack->count = (uint32_t)(end - callers);
    for (uint32_t i = 0; i < stack->count; i++) {
        stack->frames[i] = (struct unwind_frame){(registers->pc & ~(uint64_t)UINT32_MAX) |
                                                     (callers[i] & ~BAREPROF_CALLER_RETURNS),
                                                 !(callers[i] & BAREPROF_CALLER_RETURNS)};
    }
}
