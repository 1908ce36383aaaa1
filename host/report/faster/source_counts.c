#include "report/faster/source_counts.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "image/source.h"
#include "report/faster/executions.h"

/* Where no calls tell the true scale. It keeps a block with one sample well above zero. */
#define COUNTS_AN_EVENT 1000

struct gatherer {
    struct source_counts *counts;
    const struct profile *profile;
    const struct image_function *functions;
    size_t function_count;
    discriminator_reader *read;
    double scale; /* executions an event */
    struct executions executions;
    VECTOR(struct profile_call_site) sites; /* by address */
    struct string_map name_index;
    struct index_map instance_index;
    struct index_map line_index;
    struct index_map target_index;
};

static uint32_t intern_name(struct gatherer *gatherer, const char *name)
{
    uint32_t fresh = (uint32_t)gatherer->counts->names.count;
    uint32_t index = string_map_intern(&gatherer->name_index, name, strlen(name), fresh);
    if (index == fresh) {
        VECTOR_PUSH(gatherer->counts->names, name);
    }
    return index;
}

static uint32_t instance_in(struct gatherer *gatherer, uint32_t parent, source_place place,
                            const char *function)
{
    struct source_counts *counts = gatherer->counts;
    uint32_t name = intern_name(gatherer, function);
    uint32_t fresh = (uint32_t)counts->instances.count;
    uint32_t index =
        index_map_intern(&gatherer->instance_index, (uint64_t)parent << 32 | place, name, fresh);
    if (index == fresh) {
        uint32_t next = counts->instances.items[parent].first_child;
        counts->instances.items[parent].first_child = fresh;
        VECTOR_PUSH(counts->instances,
                    (struct source_instance){name, place, next, NO_INDEX, NO_INDEX, 0, 0});
    }
    return index;
}

static uint32_t line_in(struct gatherer *gatherer, uint32_t instance, source_place place)
{
    struct source_counts *counts = gatherer->counts;
    uint32_t fresh = (uint32_t)counts->lines.count;
    uint32_t index = index_map_intern(&gatherer->line_index, instance, place, fresh);
    if (index == fresh) {
        uint32_t next = counts->instances.items[instance].first_line;
        counts->instances.items[instance].first_line = fresh;
        VECTOR_PUSH(counts->lines, (struct source_line){place, next, NO_INDEX, NO_INDEX, 0, 0});
    }
    return index;
}

static void add_target(struct gatherer *gatherer, uint32_t line, uint64_t address, double calls,
                       bool indirect)
{
    struct source_counts *counts = gatherer->counts;
    const char *callee = image_described_function_at(gatherer->profile->image, address);
    uint32_t function = image_function_at(gatherer->profile->image, address);
    if (callee == NULL || function == NO_INDEX || calls <= 0 ||
        (gatherer->functions[function].flags & IMAGE_FUNCTION_RUNTIME)) {
        return;
    }
    uint32_t name = intern_name(gatherer, callee);
    uint32_t fresh = (uint32_t)counts->targets.count;
    uint32_t index = index_map_intern(&gatherer->target_index, line, name, fresh);
    if (index == fresh) {
        uint32_t next = counts->lines.items[line].first_target;
        counts->lines.items[line].first_target = fresh;
        VECTOR_PUSH(counts->targets, (struct source_target){name, next, indirect, 0});
    }
    counts->targets.items[index].calls += calls;
}

/* Counted calls are exact. A direct call that nothing counted ran as often as its instruction. */
static void add_targets(struct gatherer *gatherer, uint32_t line, uint32_t function,
                        const struct instruction *call, double count)
{
    const struct image_function *own = &gatherer->functions[function];
    bool indirect =
        call->kind == INSTRUCTION_INDIRECT_CALL || call->kind == INSTRUCTION_INDIRECT_JUMP;
    bool leaves = call->kind == INSTRUCTION_JUMP && call->target - own->address >= own->size;
    if (!indirect && !leaves && call->kind != INSTRUCTION_CALL) {
        return;
    }
    size_t first = call->address > 0 ? VECTOR_COUNT_UP_TO(gatherer->sites, call->address - 1) : 0;
    size_t end = VECTOR_COUNT_UP_TO(gatherer->sites, call->address + call->size - 1);
    for (size_t at = first; at < end; at++) {
        const struct profile_call_site *site = &gatherer->sites.items[at];
        const struct profile_row *callee = &gatherer->profile->rows.items[site->callee];
        if (callee->kind == PROFILE_FUNCTION) {
            add_target(gatherer, line, callee->address, (double)site->calls, indirect);
        }
    }
    if (first == end && !indirect) {
        add_target(gatherer, line, call->target, count, false);
    }
}

static source_place place_of(const struct gatherer *gatherer, const struct image_frame *frame)
{
    return (frame->line - frame->first_line) << PLACE_LINE_SHIFT |
           (gatherer->read(frame->discriminator).number & PLACE_BLOCK_MASK);
}

/* A line ran as often as the busiest of its instructions. Clones of a function add up. */
static void add_instruction(struct gatherer *gatherer, uint32_t function, uint32_t instance,
                            const struct instruction *instruction, double count)
{
    struct source_counts *counts = gatherer->counts;
    struct image_frame frames[IMAGE_MAX_INLINE_DEPTH];
    size_t level = image_frames_at(gatherer->profile->image, instruction->address, frames) - 1;
    if (instruction->kind == INSTRUCTION_DATA || frames[0].line == 0) {
        return;
    }
    counts->instances.items[instance].total += count;
    for (; level > 0; level--) {
        source_place place = place_of(gatherer, &frames[level]);
        instance = instance_in(gatherer, instance, place, frames[level - 1].name);
        counts->instances.items[instance].total += count;
    }
    uint32_t index = line_in(gatherer, instance, place_of(gatherer, &frames[0]));
    struct source_line *line = &counts->lines.items[index];
    if (line->last_function != function) {
        line->last_function = function;
        line->earlier = line->count;
    }
    double passes = count * gatherer->read(frames[0].discriminator).repeats;
    line->count = MAX(line->count, line->earlier + passes);
    add_targets(gatherer, index, function, instruction, count);
}

static double counted_calls(const struct gatherer *gatherer, uint32_t function)
{
    const struct profile *profile = gatherer->profile;
    uint32_t row = profile_row_at(profile, gatherer->functions[function].address);
    return row == NO_INDEX
               ? 0
               : (double)(profile->rows.items[row].calls + profile->rows.items[row].self_calls);
}

/* A row's calls cover its clones. A part that the compiler split off is not entered by a call. */
static double entries_of(const struct gatherer *gatherer, uint32_t function)
{
    const struct image_function *own = &gatherer->functions[function];
    double calls = counted_calls(gatherer, function);
    if (calls > 0) {
        return own->source == function ? calls : 0;
    }
    bool is_part = strstr(own->name, ".part.") != NULL || strstr(own->name, ".cold") != NULL;
    return is_part && own->source != function
               ? 0
               : gatherer->executions.each.items[0].events * gatherer->scale;
}

static void add_function(struct gatherer *gatherer, uint32_t function)
{
    const struct image_function *own = &gatherer->functions[function];
    struct executions *executions = &gatherer->executions;
    const char *name = image_described_function_at(gatherer->profile->image, own->address);
    if (name == NULL || (own->flags & IMAGE_FUNCTION_RUNTIME) ||
        !executions_estimate(executions, gatherer->profile, function)) {
        return;
    }
    uint32_t instance = instance_in(gatherer, 0, 0, name);
    gatherer->counts->instances.items[instance].entries += entries_of(gatherer, function);
    for (size_t at = 0; at < executions->each.count; at++) {
        add_instruction(gatherer, function, instance, &executions->code.list.items[at],
                        executions->each.items[at].events * gatherer->scale);
    }
}

/* Brings samples to the scale of the counted calls: a function's first block runs once a call. */
static double choose_scale(struct gatherer *gatherer)
{
    if (gatherer->profile->summary.facts.features & CAPTURE_EXACT) {
        return 1;
    }
    double calls = 0;
    double events = 0;
    for (uint32_t i = 0; gatherer->sites.count > 0 && i < gatherer->function_count; i++) {
        double own = counted_calls(gatherer, i);
        calls += gatherer->functions[i].source == i ? own : 0;
        if (own > 0 && executions_estimate(&gatherer->executions, gatherer->profile, i)) {
            events += gatherer->executions.each.items[0].events;
        }
    }
    return events > 0 ? calls / events : COUNTS_AN_EVENT;
}

bool source_counts_gather(struct source_counts *counts, const struct profile *profile,
                          discriminator_reader *read, struct error *error)
{
    *counts = (struct source_counts){0};
    if (!image_load_inlines(profile->image, error)) {
        return false;
    }
    struct gatherer gatherer = {.counts = counts, .profile = profile, .read = read};
    gatherer.functions = image_functions(profile->image, &gatherer.function_count);
    VECTOR_FOR_EACH (const struct profile_call_site, site, profile->call_sites) {
        VECTOR_PUSH(gatherer.sites, *site);
    }
    VECTOR_SORT_BY_KEY(gatherer.sites);
    gatherer.scale = choose_scale(&gatherer);
    VECTOR_PUSH(counts->instances,
                (struct source_instance){.first_line = NO_INDEX, .first_child = NO_INDEX});
    for (uint32_t i = 0; i < gatherer.function_count; i++) {
        add_function(&gatherer, i);
    }

    executions_free(&gatherer.executions);
    VECTOR_FREE(gatherer.sites);
    string_map_free(&gatherer.name_index);
    index_map_free(&gatherer.instance_index);
    index_map_free(&gatherer.line_index);
    index_map_free(&gatherer.target_index);
    return counts->lines.count > 0 ||
           error_set(
               error, "%s: %s", image_facts(profile->image)->path,
               profile->addresses.count > 0
                   ? "the code that ran has no source lines; build it with -g"
                   : "the profile has no time in its code, so a compiler would learn nothing");
}

void source_counts_free(struct source_counts *counts)
{
    VECTOR_FREE(counts->names);
    VECTOR_FREE(counts->instances);
    VECTOR_FREE(counts->lines);
    VECTOR_FREE(counts->targets);
}
