#include "report/faster/pieces.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "base/string_map.h"
#include "image/arch/arch.h"
#include "report/faster/early_code.h"
#include "report/faster/executions.h"

#define WORD 4U
#define USUAL_ALIGNMENT 8U /* the most that code asks for, unless padding shows more */
#define MOST_ALIGNMENT 64U

/* RAM is taken to be out of a branch's reach from flash. An Arm linker then adds a veneer for each
 * target: 8 to 16 bytes. A RISC-V linker leaves each call at 8 bytes. */
#define VENEER_BYTES 16U
#define NEAR_CALL_BYTES 4U
#define FAR_CALL_BYTES 8U
#define DETOUR_INSTRUCTIONS 3

struct survey {
    struct pieces *pieces;
    const struct profile *profile;
    const struct image_function *functions;
    size_t function_count;
    uint32_t *piece_of; /* each function's */
    double *seconds;    /* likewise */
    struct index_map entries;
    struct index_map call_index;
};

static uint64_t bytes_with_padding(const struct input_section *section, uint64_t gap_before)
{
    uint64_t alignment = WORD;
    while (section->start % (2 * alignment) == 0 && alignment < MOST_ALIGNMENT &&
           (alignment < USUAL_ALIGNMENT || alignment <= gap_before)) {
        alignment *= 2;
    }
    return (section->end - section->start + WORD - 1) / WORD * WORD + alignment - WORD;
}

static uint32_t add_piece(struct pieces *pieces, const char *pattern, bool whole_object)
{
    VECTOR_PUSH(pieces->list,
                (struct piece){.pattern = pattern,
                               .hottest = NO_INDEX,
                               .whole_object = whole_object,
                               .obstacle = pattern != NULL ? PIECE_MOVABLE : PIECE_UNNAMED});
    return (uint32_t)pieces->list.count - 1;
}

/* Returns each section's piece. */
static uint32_t *group_sections(struct pieces *pieces, const struct input_sections *sections)
{
    uint32_t *piece_of = memory_allocate(sections->list.count + 1, sizeof *piece_of);
    struct string_map patterns = {0};
    for (size_t i = 0; i < sections->list.count; i++) {
        const struct input_section *section = &sections->list.items[i];
        uint32_t fresh = (uint32_t)pieces->list.count;
        piece_of[i] = section->pattern == NULL ? fresh
                                               : string_map_intern(&patterns, section->pattern,
                                                                   strlen(section->pattern), fresh);
        if (piece_of[i] == fresh) {
            add_piece(pieces, section->pattern, section->whole_object);
        }
        uint64_t gap = i > 0 ? section->start - MIN(section[-1].end, section->start) : 0;
        pieces->list.items[piece_of[i]].bytes += bytes_with_padding(section, gap);
    }
    string_map_free(&patterns);
    return piece_of;
}

static void add_function(struct survey *survey, uint32_t function, bool early)
{
    struct piece *piece = &survey->pieces->list.items[survey->piece_of[function]];
    piece->functions++;
    piece->seconds += survey->seconds[function];
    if (piece->hottest == NO_INDEX || survey->seconds[function] > survey->seconds[piece->hottest]) {
        piece->hottest = function;
    }
    if (early) {
        piece->obstacle = PIECE_RUNS_EARLY;
    }
}

static void assign_functions(struct survey *survey, const struct input_sections *sections)
{
    uint32_t *piece_of_section = group_sections(survey->pieces, sections);
    bool *early = early_code_find(survey->profile->image);
    for (uint32_t i = 0; i < survey->function_count; i++) {
        uint64_t address = survey->functions[i].address;
        size_t count = VECTOR_COUNT_UP_TO(sections->list, address);
        survey->piece_of[i] = count > 0 && address < sections->list.items[count - 1].end
                                  ? piece_of_section[count - 1]
                                  : add_piece(survey->pieces, NULL, false);
        add_function(survey, i, early[i]);
    }
    free(early);
    free(piece_of_section);
}

static void add_call(struct survey *survey, uint32_t caller, const struct instruction *call,
                     double seconds)
{
    struct pieces *pieces = survey->pieces;
    uint32_t function = image_function_at(survey->profile->image, call->target);
    if (function == NO_INDEX || survey->piece_of[function] == caller) {
        return;
    }
    uint32_t entry =
        index_map_intern(&survey->entries, call->target, 0, (uint32_t)survey->entries.count);
    uint32_t fresh = (uint32_t)pieces->calls.count;
    uint32_t index = index_map_intern(&survey->call_index, caller, entry, fresh);
    if (index == fresh) {
        VECTOR_PUSH(pieces->calls, (struct piece_call){.caller = caller,
                                                       .callee = survey->piece_of[function],
                                                       .entry = entry});
    }
    struct piece_call *known = &pieces->calls.items[index];
    known->far_seconds += DETOUR_INSTRUCTIONS * seconds;
    if (pieces->veneer_bytes == 0) {
        known->near_bytes += NEAR_CALL_BYTES - MIN(call->size, NEAR_CALL_BYTES);
        known->far_bytes += FAR_CALL_BYTES - NEAR_CALL_BYTES;
    }
}

/* A function with no time moves too if its piece does, and needs its veneers. */
static void add_calls(struct survey *survey, uint32_t function, struct executions *executions)
{
    const struct profile_summary *summary = &survey->profile->summary;
    double event_seconds = summary->firmware_seconds / MAX(summary->firmware_events, 1);
    bool ran = executions_estimate(executions, survey->profile, function);
    if (!ran) {
        image_decode(survey->profile->image, function, SIZE_MAX, &executions->code);
    }
    for (size_t at = 0; at < executions->code.list.count; at++) {
        const struct instruction *call = &executions->code.list.items[at];
        if (call->kind == INSTRUCTION_CALL || call->kind == INSTRUCTION_JUMP) {
            double seconds = ran ? executions->each.items[at].events * event_seconds : 0;
            add_call(survey, survey->piece_of[function], call, seconds);
        }
    }
}

struct keyed {
    uint64_t key;
    uint32_t index;
};

static void survey_calls(struct survey *survey)
{
    struct pieces *pieces = survey->pieces;
    VECTOR(struct keyed) order = {0};
    for (uint32_t i = 0; i < survey->function_count; i++) {
        if (pieces->list.items[survey->piece_of[i]].seconds > 0) {
            VECTOR_PUSH(order, (struct keyed){survey->piece_of[i], i});
        }
    }
    VECTOR_SORT_BY_KEY(order);
    struct executions executions = {0};
    VECTOR_FOR_EACH (const struct keyed, function, order) {
        add_calls(survey, function->index, &executions);
    }
    executions_free(&executions);
    VECTOR_FREE(order);
}

static void extend(struct profile_span *span, uint32_t index)
{
    span->first = span->count++ == 0 ? index : span->first;
}

static void index_calls(struct pieces *pieces)
{
    VECTOR(struct keyed) order = {0};
    for (uint32_t i = 0; i < pieces->calls.count; i++) {
        extend(&pieces->list.items[pieces->calls.items[i].caller].calls_out, i);
        VECTOR_PUSH(order, (struct keyed){pieces->calls.items[i].callee, i});
    }
    VECTOR_SORT_BY_KEY(order);
    for (uint32_t i = 0; i < order.count; i++) {
        extend(&pieces->list.items[order.items[i].key].calls_in, i);
        VECTOR_PUSH(pieces->calls_by_callee, order.items[i].index);
    }
    VECTOR_FREE(order);
}

void pieces_survey(struct pieces *pieces, const struct profile *profile,
                   const struct input_sections *sections)
{
    bool veneers = image_architecture(profile->image)->has_veneers;
    *pieces = (struct pieces){.veneer_bytes = veneers ? VENEER_BYTES : 0};
    struct survey survey = {.pieces = pieces, .profile = profile};
    survey.functions = image_functions(profile->image, &survey.function_count);
    survey.piece_of = memory_allocate(survey.function_count + 1, sizeof *survey.piece_of);
    survey.seconds = memory_allocate(survey.function_count + 1, sizeof *survey.seconds);
    VECTOR_FOR_EACH (const struct profile_address, place, profile->addresses) {
        uint32_t function = image_function_at(profile->image, place->address);
        if (function != NO_INDEX && !(survey.functions[function].flags & IMAGE_FUNCTION_VENEER)) {
            survey.seconds[function] += place->seconds;
        }
    }
    assign_functions(&survey, sections);
    survey_calls(&survey);
    index_calls(pieces);
    pieces->entry_count = survey.entries.count;

    free(survey.piece_of);
    free(survey.seconds);
    index_map_free(&survey.entries);
    index_map_free(&survey.call_index);
}

void pieces_free(struct pieces *pieces)
{
    VECTOR_FREE(pieces->list);
    VECTOR_FREE(pieces->calls);
    VECTOR_FREE(pieces->calls_by_callee);
}
