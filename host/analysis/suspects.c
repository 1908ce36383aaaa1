#include "analysis/suspects.h"

#include "analysis/context_names.h"
#include "base/buffer.h"
#include "base/memory.h"

#define BEHIND (CAPTURE_SAMPLE_BEHIND_HANDLER | CAPTURE_SAMPLE_PERHAPS_BEHIND)
#define CORTEX_M_SYSTICK 15U
#define LONGEST_STUB 10U /* instructions, with an unoptimized frame and a hook */

/* A default handler may report the interrupt that nobody expected, but does not come back. */
static bool returns(struct code_reader *reader, uint32_t function)
{
    bool found = false;
    image_decode(reader->image, function, SIZE_MAX, &reader->scratch);
    VECTOR_FOR_EACH (const struct instruction, instruction, reader->scratch.list) {
        found |= instruction->kind == INSTRUCTION_RETURN ||
                 instruction->kind == INSTRUCTION_INTERRUPT_RETURN;
    }
    return found;
}

/* Start-up code defines the system's handlers, which are always enabled, as an empty function or an
 * endless loop. */
static bool does_work(struct code_reader *reader, uint32_t function)
{
    bool may_end = returns(reader, function);
    bool works = false;
    image_decode(reader->image, function, LONGEST_STUB + 1, &reader->scratch);
    VECTOR_FOR_EACH (const struct instruction, instruction, reader->scratch.list) {
        uint8_t kind = instruction->kind;
        bool leaves = kind == INSTRUCTION_CALL || kind == INSTRUCTION_INDIRECT_CALL ||
                      kind == INSTRUCTION_INDIRECT_JUMP ||
                      code_leaves_function(reader, instruction);
        works |= leaves ? !(code_target_flags(reader, instruction) & IMAGE_FUNCTION_RUNTIME)
                        : kind == INSTRUCTION_JUMP && may_end;
    }
    return works || reader->scratch.list.count > LONGEST_STUB;
}

/* The vectors in the ELF say nothing about an interrupt that is routed while the firmware runs. */
static bool routes_at_run_time(const struct image *image)
{
    static const char *const tables[] = {"ram_vector_table", "_sw_isr_table"};
    struct image_symbol symbol;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        found |= image_find_symbol(image, tables[i], &symbol);
    }
    return found;
}

static bool is_suspect(struct code_reader *reader, uint32_t number, bool routed)
{
    bool shared;
    uint32_t function = image_handler(reader->image, number, &shared);
    bool system = image_facts(reader->image)->cortex_m && number < FIRST_CORTEX_M_IRQ;
    if (function == NO_INDEX) {
        return !system;
    }
    if (reader->functions[function].flags & IMAGE_FUNCTION_RUNTIME) {
        return false;
    }
    if (!shared) {
        return !system || number == CORTEX_M_SYSTICK || does_work(reader, function);
    }
    return !system && (routed || (does_work(reader, function) && returns(reader, function)));
}

static int compare_numbers(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static struct suspects suspects_on(struct builder *builder, uint32_t core, bool routed)
{
    VECTOR(uint32_t) numbers = {0};
    VECTOR_FOR_EACH (const struct capture_rival, rival, builder->capture->rivals) {
        if (rival->core == core && is_suspect(&builder->code, rival->number, routed)) {
            VECTOR_PUSH(numbers, rival->number);
        }
    }
    VECTOR_SORT(numbers, compare_numbers);
    struct buffer names = {0};
    VECTOR_FOR_EACH (const uint32_t, number, numbers) {
        char *name = context_name_of_handler(builder->profile, *number);
        buffer_printf(&names, "%s%s", names.size > 0 ? " or " : "", name);
        free(name);
    }
    struct suspects suspects = {
        .core = core,
        .names =
            names.size > 0 ? store_keep(builder->profile->store, (char *)names.data) : "a handler",
        .count = (uint32_t)numbers.count,
        .sole = numbers.count == 1 ? numbers.items[0] : 0,
    };
    VECTOR_FREE(numbers);
    return suspects;
}

static void note_waits(const struct capture *capture, const struct capture_sample *samples,
                       size_t count, bool *waited)
{
    for (size_t i = 0; i < count; i++) {
        if (samples[i].flags & BEHIND) {
            waited[capture->contexts.items[samples[i].context].core] = true;
        }
    }
}

void suspects_name(struct builder *builder)
{
    const struct capture *capture = builder->capture;
    bool waited[CAPTURE_MOST_CORES] = {0};
    VECTOR_FOR_EACH (const struct capture_rival, rival, capture->rivals) {
        waited[rival->core] = true;
    }
    note_waits(capture, capture->samples.items, capture->samples.count, waited);
    note_waits(capture, capture->order.items, capture->order.count, waited);
    VECTOR_FOR_EACH (struct timeline *const, timeline, capture->timelines) {
        VECTOR_FOR_EACH (const struct timeline_place, place, (*timeline)->places) {
            if (place->flags & BEHIND) {
                waited[capture->contexts.items[place->context].core] = true;
            }
        }
    }
    for (uint32_t core = 0; core < CAPTURE_MOST_CORES; core++) {
        if (waited[core]) {
            struct suspects found =
                suspects_on(builder, core, routes_at_run_time(builder->code.image));
            VECTOR_PUSH(builder->suspects, found);
        }
    }
}

const struct suspects *suspects_of(const struct builder *builder, uint32_t context)
{
    static const struct suspects none = {0};
    VECTOR_FOR_EACH (const struct suspects, suspects, builder->suspects) {
        if (suspects->core == builder->profile->contexts.items[context].core) {
            return suspects;
        }
    }
    return &none;
}
