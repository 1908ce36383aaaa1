#include "cli/gmonstacks/flash_off.h"

#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "image/instruction.h"
#include "image/segments.h"

enum {
    IN_RAM = 1,
    CALLED_FROM_FLASH = 2,
    REACHED_OTHERWISE = 4, /* from RAM, through a pointer, or as a handler */
};

struct survey {
    const struct image *image;
    const struct image_function *functions;
    size_t count;
    uint8_t *marks;
    VECTOR(uint32_t) in_ram;
};

static bool is_copied(const struct image_segments *segments, uint64_t address)
{
    VECTOR_FOR_EACH (const struct image_segment, segment, segments->list) {
        if (address - segment->address < segment->size) {
            return segment->copied;
        }
    }
    return false;
}

/* Says whether there is a hook in flash, and code in RAM. */
static bool mark_ram(struct survey *survey, const struct image_segments *segments)
{
    bool hook_in_flash = false;
    for (uint32_t i = 0; i < survey->count; i++) {
        const struct image_function *function = &survey->functions[i];
        if (is_copied(segments, function->address)) {
            survey->marks[i] = IN_RAM;
            VECTOR_PUSH(survey->in_ram, i);
        } else if (function->flags & (IMAGE_FUNCTION_CALL_HOOK | IMAGE_FUNCTION_TIMING_HOOK)) {
            hook_in_flash = true;
        }
    }
    return hook_in_flash && survey->in_ram.count > 0;
}

static void mark_call(struct survey *survey, uint32_t caller, uint32_t callee)
{
    survey->marks[callee] |= survey->marks[caller] & IN_RAM ? REACHED_OTHERWISE : CALLED_FROM_FLASH;
}

/* A veneer lies beside its callers, and has its target's name: __f_veneer, or ...Thunk_f. */
static void mark_veneer(struct survey *survey, uint32_t veneer)
{
    const char *name = survey->functions[veneer].name;
    const char *thunk = strstr(name, "Thunk_");
    const char *target = thunk != NULL ? thunk + strlen("Thunk_") : name + 2;
    VECTOR_FOR_EACH (const uint32_t, index, survey->in_ram) {
        size_t length = strlen(survey->functions[*index].name);
        if (strncmp(target, survey->functions[*index].name, length) == 0 &&
            strcmp(target + length, thunk != NULL ? "" : "_veneer") == 0) {
            mark_call(survey, veneer, *index);
        }
    }
}

static void mark_calls(struct survey *survey)
{
    struct instructions code = {0};
    for (uint32_t caller = 0; caller < survey->count; caller++) {
        if (survey->functions[caller].flags & IMAGE_FUNCTION_VENEER) {
            mark_veneer(survey, caller);
            continue;
        }
        image_decode(survey->image, caller, SIZE_MAX, &code);
        VECTOR_FOR_EACH (const struct instruction, at, code.list) {
            bool call = at->kind == INSTRUCTION_CALL;
            uint32_t callee = call || at->kind == INSTRUCTION_JUMP
                                  ? image_function_at(survey->image, at->target)
                                  : NO_INDEX;
            if (callee != NO_INDEX && (call || callee != caller)) {
                mark_call(survey, caller, callee);
            }
        }
    }
    VECTOR_FREE(code.list);
}

/* The function, or NO_INDEX. Start-up code holds the address of the first in RAM, to copy it. */
static uint32_t pointed_to(const struct survey *survey, uint32_t word)
{
    uint32_t index = image_function_at(survey->image, word);
    if (index == NO_INDEX) {
        return NO_INDEX;
    }
    const struct image_function *function = &survey->functions[index];
    bool matches = function->flags & IMAGE_FUNCTION_THUMB
                       ? word == function->address + 1
                       : word == function->address && index != survey->in_ram.items[0];
    return matches ? index : NO_INDEX;
}

static void mark_pointers(struct survey *survey, const struct image_segment *segment,
                          const struct buffer *file)
{
    struct cursor words = cursor_over(file->data + segment->offset, (size_t)segment->size);
    cursor_take(&words, (0 - segment->address) % 4);
    while (cursor_left(&words) >= 4) {
        uint64_t place = segment->address + words.offset;
        uint32_t target = pointed_to(survey, cursor_u32(&words));
        if (target == NO_INDEX) {
            continue;
        }
        /* A timed function names itself to its hooks. */
        uint32_t holder = image_function_at(survey->image, place);
        if (holder == NO_INDEX ||
            (holder != target && !(survey->functions[holder].flags & IMAGE_FUNCTION_VENEER))) {
            survey->marks[target] |= REACHED_OTHERWISE;
        }
    }
}

bool flash_off_survey(const struct image *image, const struct buffer *file, uint8_t *needs,
                      struct error *error)
{
    struct survey survey = {.image = image};
    struct image_segments segments = {0};
    survey.functions = image_functions(image, &survey.count);
    survey.marks = memory_allocate(survey.count + 1, 1);
    memset(needs, FLASH_ALWAYS_ON, survey.count);
    bool ok = image_read_segments(image, &segments, error);
    if (ok && mark_ram(&survey, &segments)) {
        mark_calls(&survey);
        VECTOR_FOR_EACH (const struct image_segment, segment, segments.list) {
            mark_pointers(&survey, segment, file);
        }
        VECTOR_FOR_EACH (const uint32_t, index, survey.in_ram) {
            bool safe = survey.marks[*index] == (IN_RAM | CALLED_FROM_FLASH);
            needs[*index] = safe ? FLASH_ON_AT_ENTRY : FLASH_MAY_BE_OFF;
        }
    }
    VECTOR_FREE(segments.list);
    VECTOR_FREE(survey.in_ram);
    free(survey.marks);
    return ok;
}
