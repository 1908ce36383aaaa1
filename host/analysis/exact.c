#include "analysis/exact.h"

#include <inttypes.h>

#include "base/memory.h"

/* What ran below one frame. */
struct below {
    struct profile_work work;
    uint32_t asked_row; /* the last row that was looked for on its stack, plus one */
    bool on_stack;
};

static void add_work(struct profile_work *sum, struct profile_work work)
{
    sum->instructions += work.instructions;
    sum->cycles += work.cycles;
}

static bool is_on_stack(const struct profile_store *store, uint32_t frame, uint32_t row)
{
    while (frame != NO_INDEX && store->frames.items[frame].row != row) {
        frame = store->frames.items[frame].parent;
    }
    return frame != NO_INDEX;
}

/* The samples are in the order of their addresses, so one row's come together. */
static void count_samples(struct profile *profile, struct below *frames)
{
    uint32_t idle = profile_pseudo_row(profile, PROFILE_IDLE);
    VECTOR_FOR_EACH (const struct kept_sample, sample, profile->store->samples) {
        struct profile_work work = {sample->instructions, sample->cycles};
        struct profile_counts *counts = &profile->counts.items[sample->code_row];
        add_work(&counts->own, work);
        add_work(&profile->summary.work, work);
        if (sample->row == idle) {
            continue;
        }
        add_work(&counts->busy, work);
        add_work(&profile->summary.busy_work, work);

        struct below *below = sample->caller != NO_INDEX ? &frames[sample->caller] : NULL;
        if (below != NULL) {
            add_work(&below->work, work);
            if (below->asked_row != sample->code_row + 1) {
                below->asked_row = sample->code_row + 1;
                below->on_stack = is_on_stack(profile->store, sample->caller, sample->code_row);
            }
        }
        if (below == NULL || !below->on_stack) {
            add_work(&counts->total, work);
        }
    }
}

void exact_count(struct builder *builder)
{
    struct profile *profile = builder->profile;
    const struct profile_store *store = profile->store;
    if (!profile_is_exact(profile)) {
        return;
    }
    profile->counts.items = memory_allocate(profile->rows.count, sizeof *profile->counts.items);
    profile->counts.count = profile->counts.capacity = profile->rows.count;

    struct below *frames = memory_allocate(store->frames.count, sizeof *frames);
    count_samples(profile, frames);
    for (size_t i = store->frames.count; i-- > 0;) {
        const struct stack_frame *frame = &store->frames.items[i];
        if (frame->parent != NO_INDEX) {
            add_work(&frames[frame->parent].work, frames[i].work);
        }
        /* Recursion counts once, at its outermost call. */
        if (frame->row != NO_INDEX && !is_on_stack(store, frame->parent, frame->row)) {
            add_work(&profile->counts.items[frame->row].total, frames[i].work);
        }
    }
    free(frames);
}

static const char *name_at(const struct profile *profile, uint64_t address)
{
    uint32_t row = profile_row_at(profile, address);
    return row != NO_INDEX ? profile->rows.items[row].name : "no function";
}

char *exact_describe_fault(const struct profile *profile)
{
    const struct capture_facts *facts = &profile->summary.facts;
    uint64_t pc = facts->fault_pc;
    uint64_t target = facts->fault_target;
    const char *function = name_at(profile, pc);
    char where[32] = "an address that holds no code";
    switch (facts->fault_kind) {
    case CAPTURE_FAULT_LOCK_UP:
        return string_format("The CPU locked up after 0x%08" PRIx64 ", in %s. Look for a fault "
                             "inside a fault handler, a stack overflow or a bad vector table. The "
                             "profile ends there.",
                             pc, function);
    case CAPTURE_FAULT_WILD_JUMP:
        if (target != 0) {
            snprintf(where, sizeof where, "0x%08" PRIx64, target);
        }
        return string_format("The firmware made a wild jump from 0x%08" PRIx64 ", in %s, to %s. "
                             "Look for a bad function pointer or an overwritten stack. The profile "
                             "ends there.",
                             pc, function, where);
    case CAPTURE_FAULT_STUCK:
        if (target == 0) {
            return string_format("A fault or an interrupt at 0x%08" PRIx64 ", in %s, found no "
                                 "handler. The profile ends there.",
                                 pc, function);
        }
        return string_format("A fault or an unexpected interrupt at 0x%08" PRIx64 ", in %s, left "
                             "the firmware stuck at 0x%08" PRIx64 ", in %s. If that code uses a "
                             "peripheral, the machine may lack it. The profile ends there.",
                             pc, function, target, name_at(profile, target));
    case CAPTURE_FAULT_OVERFLOW:
        return string_format("The firmware overflowed its stack%s%s. The profile ends there. The "
                             "profiler's own interrupt and hooks take stack too; --format "
                             "stack-use shows what takes how much.",
                             pc != 0 ? " in " : "", pc != 0 ? function : "");
    default:
        return NULL;
    }
}

char *exact_describe_folding(const struct profile *profile)
{
    uint64_t calls = profile->summary.facts.folded_calls;
    return calls == 0
               ? NULL
               : string_format("The stacks were too many or too deep to keep them all apart, "
                               "so %" PRIu64 " calls are shown under an outer call of the "
                               "same function, or under <cut>. Each function's own counts "
                               "and calls are still exact.",
                               calls);
}
