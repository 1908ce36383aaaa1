#include "report/faster/early_code.h"

#include <string.h>

#include "base/memory.h"
#include "image/instruction.h"

struct search {
    const struct image *image;
    const struct image_function *functions;
    bool *early;
    VECTOR(uint32_t) waiting;
};

/* These rely on initialised variables, so RAM is filled by the time that they run. */
static bool needs_ram(const struct image_function *function)
{
    static const char *const names[] = {
        "main", "__libc_init_array", "__libc_fini_array", "atexit", "exit", "bg_thread_main",
    };
    bool found = function->flags & IMAGE_FUNCTION_RUNTIME;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        found |= strcmp(function->name, names[i]) == 0;
    }
    return found;
}

static void reach(struct search *search, uint64_t address)
{
    uint32_t function = image_function_at(search->image, address);
    if (function != NO_INDEX && !search->early[function] &&
        !needs_ram(&search->functions[function])) {
        search->early[function] = true;
        VECTOR_PUSH(search->waiting, function);
    }
}

/* Start-up code in assembly calls through a register, which it loads from a literal pool. */
static void reach_through_word(struct search *search, uint64_t address)
{
    uint64_t pointer;
    if (!image_number(search->image, address, 4, &pointer) ||
        (image_facts(search->image)->cortex_m && pointer % 2 == 0)) {
        return;
    }
    uint64_t target = image_code_address(search->image, pointer);
    uint32_t function = image_function_at(search->image, target);
    if (function != NO_INDEX && search->functions[function].address == target) {
        reach(search, target);
    }
}

static void reach_callees(struct search *search, const struct instructions *code)
{
    VECTOR_FOR_EACH (const struct instruction, instruction, code->list) {
        if (instruction->kind == INSTRUCTION_CALL || instruction->kind == INSTRUCTION_JUMP) {
            reach(search, instruction->target);
        } else if (instruction->kind == INSTRUCTION_DATA && instruction->address % 4 == 0) {
            reach_through_word(search, instruction->address);
        }
    }
}

bool *early_code_find(const struct image *image)
{
    size_t count;
    struct search search = {.image = image, .functions = image_functions(image, &count)};
    search.early = memory_allocate(count + 1, sizeof *search.early);
    reach(&search, image_facts(image)->entry);
    reach(&search, image_facts(image)->reset);

    struct instructions code = {0};
    while (search.waiting.count > 0) {
        image_decode(image, search.waiting.items[--search.waiting.count], SIZE_MAX, &code);
        reach_callees(&search, &code);
    }
    VECTOR_FREE(code.list);
    VECTOR_FREE(search.waiting);
    return search.early;
}
