#include "report/faster/executions.h"

#include "base/memory.h"
#include "base/sort.h"

static size_t index_at(const struct executions *out, uint64_t address)
{
    size_t count = VECTOR_COUNT_UP_TO(out->code.list, address);
    return count > 0 ? count - 1 : 0;
}

static void add_events(struct executions *out, const struct profile_address *place)
{
    size_t first = index_at(out, place->address);
    size_t last = index_at(out, place->address + MAX(place->size, 1) - 1);
    for (size_t at = first; at <= last; at++) {
        out->each.items[at].events += place->events / (double)(last - first + 1);
    }
}

static void find_blocks(struct executions *out, const struct image_function *function)
{
    bool ended = true;
    for (size_t at = 0; at < out->each.count; at++) {
        const struct instruction *instruction = &out->code.list.items[at];
        uint8_t kind = instruction->kind;
        out->each.items[at].starts_block |= ended || kind == INSTRUCTION_DATA;
        ended = kind == INSTRUCTION_JUMP || kind == INSTRUCTION_INDIRECT_JUMP ||
                kind == INSTRUCTION_RETURN || kind == INSTRUCTION_INTERRUPT_RETURN ||
                kind == INSTRUCTION_DATA;
        if (kind == INSTRUCTION_JUMP && instruction->target - function->address < function->size) {
            out->each.items[index_at(out, instruction->target)].starts_block = true;
        }
    }
}

/* A block's instructions run equally often, so each is better known from the samples of all. */
static void even_out_blocks(struct executions *out)
{
    struct execution *each = out->each.items;
    for (size_t first = 0, end = 0; first < out->each.count; first = end) {
        double sum = 0;
        do {
            sum += each[end++].events;
        } while (end < out->each.count && !each[end].starts_block);
        for (size_t at = first; at < end; at++) {
            each[at].events = sum / (double)(end - first);
        }
    }
}

bool executions_estimate(struct executions *out, const struct profile *profile, uint32_t function)
{
    size_t count;
    const struct image_function *own = &image_functions(profile->image, &count)[function];
    struct profile_span span =
        profile_addresses_in(profile, own->address, own->address + own->size);
    if (span.count == 0) {
        return false;
    }
    image_decode(profile->image, function, SIZE_MAX, &out->code);
    if (out->code.list.count == 0) {
        return false;
    }
    out->each.count = 0;
    for (size_t at = 0; at < out->code.list.count; at++) {
        VECTOR_PUSH(out->each, (struct execution){0});
    }
    for (uint32_t i = 0; i < span.count; i++) {
        add_events(out, &profile->addresses.items[span.first + i]);
    }
    if (!(profile->summary.facts.features & CAPTURE_EXACT)) {
        find_blocks(out, own);
        even_out_blocks(out);
    }
    return true;
}

void executions_free(struct executions *executions)
{
    VECTOR_FREE(executions->code.list);
    VECTOR_FREE(executions->each);
}
