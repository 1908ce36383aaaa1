#include "analysis/verdicts.h"

#include <string.h>

#include "analysis/code_overhead.h"
#include "analysis/idle_tasks.h"
#include "analysis/suspects.h"
#include "base/memory.h"

#define LONGEST_EMPTY_LOOP 4U
#define DEEPEST_ROUTINE 4U
#define AT_WAKING (LANDING_SLEEP | LANDING_DIRECT_WAKE)
#define LEAST_PROMPT 0.25

struct promptness {
    double surplus; /* of events that were on time, over LEAST_PROMPT of all */
    bool explained; /* the runtime has seen by itself why one was late */
};

/* A late sample after a sleep is a sign of a handler only where enough others are on time. If they
 * are after some hooks, those are too short to matter. If they are not at the wakes as a whole, the
 * chip is slow to wake. */
static void find_prompt_wakes(struct builder *builder)
{
    struct landings *landings = &builder->landings;
    struct promptness *places = memory_allocate(landings->flags.count, sizeof *places);
    VECTOR_FOR_EACH (const struct capture_sample, sample, builder->capture->samples) {
        uint32_t place = index_map_find(&landings->places, sample->pc, 0);
        if (place != NO_INDEX) {
            bool late = sample->flags & CAPTURE_SAMPLE_LATE;
            places[place].surplus += (double)sample->events * (!late - LEAST_PROMPT);
            places[place].explained |= (late || (sample->flags & CAPTURE_SAMPLE_BEHIND_HANDLER)) &&
                                       !(sample->flags & CAPTURE_SAMPLE_PERHAPS_BEHIND);
        }
    }
    double surplus = 0;
    for (size_t i = 0; i < landings->flags.count; i++) {
        uint8_t *flags = &landings->flags.items[i];
        bool after_hooks = (*flags & LANDING_WAKE) && (*flags & LANDING_RARE);
        if (after_hooks && places[i].surplus > 0 && !places[i].explained) {
            *flags |= LANDING_DIRECT_WAKE;
        }
        surplus += *flags & AT_WAKING ? places[i].surplus : 0;
    }
    builder->wakes_promptly = surplus >= 0 || (builder->capture->facts.features & CAPTURE_EMULATED);
    free(places);
}

/* An exact count has the sleep itself where there was one, and then the loop is ordinary code. */
static void find_polls(struct builder *builder)
{
    struct index_map slept = {0};
    VECTOR_FOR_EACH (const struct capture_sample, sample, builder->capture->samples) {
        if (sample->flags & CAPTURE_SAMPLE_ASLEEP) {
            index_map_intern(&slept, sample->pc, 0, 0);
        }
    }
    VECTOR_FOR_EACH (const uint64_t, sleep, code_index(&builder->code)->sleeps) {
        if (index_map_find(&slept, *sleep, 0) == NO_INDEX) {
            landings_add_poll(&builder->code, *sleep, &builder->landings);
        }
    }
    index_map_free(&slept);
}

void verdicts_prepare(struct builder *builder)
{
    uint64_t features = builder->capture->facts.features;
    idle_tasks_find(builder);
    if (!builder->options->literal && !(features & CAPTURE_EXACT)) {
        landings_find(&builder->code, !(features & (CAPTURE_BY_PCSR | CAPTURE_BY_HALTING)),
                      &builder->landings);
        find_prompt_wakes(builder);
    }
    if (!builder->options->literal) {
        find_polls(builder);
    }
}

/* `for (;;) {}` at the end of main leaves all the work to the handlers. */
static bool waits_in_main(struct code_reader *reader, uint32_t function, uint64_t pc)
{
    if (strcmp(reader->functions[function].name, "main") != 0) {
        return false;
    }
    const struct instruction *at = code_instruction_at(reader, pc);
    for (unsigned i = 0; at != NULL && i < LONGEST_EMPTY_LOOP; i++) {
        bool jumps = at->kind == INSTRUCTION_JUMP && !at->conditional;
        if (!jumps && at->kind != INSTRUCTION_BARRIER) {
            return false;
        }
        at = code_instruction_at(reader, jumps ? at->target : at->address + at->size);
        if (at != NULL && at->address == pc) {
            return true;
        }
    }
    return false;
}

static bool has_idle_task(const struct builder *builder, uint32_t core)
{
    for (size_t i = 0; i < builder->profile->contexts.count; i++) {
        if (builder->idle_contexts[i] && builder->profile->contexts.items[i].core == core) {
            return true;
        }
    }
    return false;
}

/* The sample is in a routine that ends both sleeps and critical sections. Its callers tell which it
 * was, and so does an RTOS, where only the idle task sleeps. */
static enum verdict shared_wake(const struct builder *builder, const struct capture_sample *sample)
{
    uint32_t at = sample->caller;
    for (unsigned depth = 0; at != NO_INDEX && depth < DEEPEST_ROUTINE; depth++) {
        const struct capture_frame *frame = &builder->capture->frames.items[at];
        if (frame->kind != CAPTURE_FRAME_CALL) {
            break;
        }
        enum wake_caller caller = wakes_caller(&builder->landings.wakes, frame->address);
        if (caller != WAKE_CALLER_ROUTINE) {
            return caller == WAKE_CALLER_SLEEPER ? VERDICT_ASLEEP : VERDICT_OWN;
        }
        at = frame->parent;
    }
    const struct profile_context *context = &builder->profile->contexts.items[sample->context];
    if (builder->idle_contexts[sample->context]) {
        return VERDICT_ASLEEP;
    }
    return context->kind == CAPTURE_HANDLER || has_idle_task(builder, context->core)
               ? VERDICT_OWN
               : VERDICT_IDLE_OR_MASKED;
}

/* VERDICT_OWN if the core had not been asleep. */
static enum verdict judge_sleep(const struct builder *builder, const struct capture_sample *sample,
                                unsigned landing)
{
    /* Where the timer itself ends a masked sleep and the unmask follows at once, it is on time. */
    bool waited = (sample->flags & (CAPTURE_SAMPLE_LATE | CAPTURE_SAMPLE_BEHIND_HANDLER)) ||
                  (landing & LANDING_RARE);
    if ((landing & (LANDING_SLEEP | LANDING_POLL)) || (waited && (landing & LANDING_WAKE))) {
        return VERDICT_ASLEEP;
    }
    return waited && (landing & LANDING_SHARED_WAKE) ? shared_wake(builder, sample) : VERDICT_OWN;
}

/* A timer that is still held off when the profile stops has its events charged to that place. */
static bool stops_profile(const struct builder *builder, uint64_t pc)
{
    static const char *const stoppers[] = {"bareprof_stop", "bareprof_reset", "bareprof_set_rate",
                                           "bareprof_dump", "moncontrol",     "_mcleanup"};
    const struct capture_facts *facts = &builder->capture->facts;
    struct instruction call;
    uint32_t callee =
        image_call_before(builder->code.image, pc, &call) && call.kind == INSTRUCTION_CALL
            ? image_function_at(builder->code.image, call.target)
            : NO_INDEX;
    bool stops = (facts->features & CAPTURE_FAULTED) && pc == facts->fault_pc;
    for (size_t i = 0; callee != NO_INDEX && i < COUNT_OF(stoppers); i++) {
        stops |= strcmp(builder->code.functions[callee].name, stoppers[i]) == 0;
    }
    return stops;
}

/* A runtime of format 1 flagged only long delays, and did not say what had caused them. */
static enum verdict judge_delay(const struct builder *builder, uint64_t pc, unsigned landing)
{
    if (!(builder->capture->facts.features & CAPTURE_HANDLER_APART) || stops_profile(builder, pc)) {
        return VERDICT_MASKED;
    }
    return landing & LANDING_PROFILER ? VERDICT_OVERHEAD
           : landing & LANDING_UNMASK ? VERDICT_MASKED
                                      : VERDICT_OWN;
}

static enum verdict judge_place(struct builder *builder, uint64_t pc)
{
    uint32_t function = image_function_at(builder->code.image, pc);
    if (function == NO_INDEX) {
        return VERDICT_OWN;
    }
    bool overhead = has_profiler(builder) && code_is_overhead(&builder->code, function, pc);
    return overhead                                      ? VERDICT_OVERHEAD
           : waits_in_main(&builder->code, function, pc) ? VERDICT_ASLEEP
                                                         : VERDICT_OWN;
}

/* The runtime lets in the interrupt that ends a sleep here, and has masked nothing before. */
static bool ends_held_sleep(const struct builder *builder, uint64_t pc)
{
    uint32_t function = image_function_at(builder->code.image, pc);
    return function != NO_INDEX &&
           strcmp(builder->code.functions[function].name, "bareprof_sleep_again") == 0;
}

/* Where the runtime cannot see a handler end, any other cause of the delay comes first. */
static bool waited_for_handler(const struct builder *builder, const struct capture_sample *sample,
                               unsigned landing)
{
    if (sample->flags & CAPTURE_SAMPLE_BEHIND_HANDLER) {
        return !(sample->flags & CAPTURE_SAMPLE_PERHAPS_BEHIND) ||
               suspects_of(builder, sample->context)->count > 0;
    }
    /* Cortex-M misses a handler that leaves the registers as it found them, as one does that ends
     * in the same check as the idle loop. An emulator has no other reason to wake late. */
    bool late_under_emulator = (sample->flags & CAPTURE_SAMPLE_LATE) && (landing & AT_WAKING) &&
                               (builder->capture->facts.features & CAPTURE_EMULATED);
    if (!((sample->flags & CAPTURE_SAMPLE_PERHAPS_BEHIND) || late_under_emulator) ||
        suspects_of(builder, sample->context)->count == 0 || stops_profile(builder, sample->pc)) {
        return false;
    }
    if (landing & AT_WAKING) {
        return builder->wakes_promptly;
    }
    return !(landing & (LANDING_UNMASK | LANDING_PROFILER)) || ends_held_sleep(builder, sample->pc);
}

enum verdict verdict_of(struct builder *builder, const struct capture_sample *sample)
{
    if (builder->options->literal) {
        return VERDICT_OWN;
    }
    if (sample->flags & CAPTURE_SAMPLE_ASLEEP) {
        return VERDICT_ASLEEP;
    }
    unsigned landing = landings_at(&builder->landings, sample->pc);
    enum verdict verdict = judge_sleep(builder, sample, landing);
    if (waited_for_handler(builder, sample, landing)) {
        return verdict != VERDICT_ASLEEP && (landing & LANDING_UNMASK) ? VERDICT_MASKED_OR_HANDLER
                                                                       : VERDICT_HANDLER;
    }
    if (verdict == VERDICT_OWN && (sample->flags & CAPTURE_SAMPLE_LATE)) {
        verdict = judge_delay(builder, sample->pc, landing);
    }
    return verdict == VERDICT_OWN ? judge_place(builder, sample->pc) : verdict;
}
