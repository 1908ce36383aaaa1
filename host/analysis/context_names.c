#include "analysis/context_names.h"

#include <inttypes.h>

#include "analysis/store.h"
#include "bareprof_format.h"
#include "base/memory.h"

static char *handler_number_name(const struct image *image, uint64_t number)
{
    static const char *const exceptions[FIRST_CORTEX_M_IRQ] = {
        [2] = "NMI",        [3] = "HardFault",   [4] = "MemManage", [5] = "BusFault",
        [6] = "UsageFault", [7] = "SecureFault", [11] = "SVCall",   [12] = "DebugMonitor",
        [14] = "PendSV",    [15] = "SysTick",
    };
    if (number == BAREPROF_CONTEXT_OTHER_HANDLER) {
        return string_copy("other handlers");
    }
    if (!image_facts(image)->cortex_m) {
        return string_format("IRQ %" PRIu64, number - 1);
    }
    if (number >= FIRST_CORTEX_M_IRQ) {
        return string_format("IRQ %" PRIu64, number - FIRST_CORTEX_M_IRQ);
    }
    return exceptions[number] != NULL ? string_copy(exceptions[number])
                                      : string_format("exception %" PRIu64, number);
}

/* A function that many vectors share is a default or a dispatcher, and does not name any one. */
char *context_name_of_handler(const struct profile *profile, uint64_t number)
{
    size_t count;
    bool shared = false;
    uint32_t function = number < 512 ? image_handler(profile->image, number, &shared) : NO_INDEX;
    if (function == NO_INDEX || shared) {
        return handler_number_name(profile->image, number);
    }
    return image_source_name(image_functions(profile->image, &count)[function].name,
                             !profile->store->mangled);
}

static char *name_of_task(const struct profile *profile, const struct capture_context *task)
{
    if (task->name[0] != '\0') {
        return string_copy(task->name);
    }
    if (task->id == 0) {
        return string_copy("other tasks");
    }

    /* A variable names a task only if it is that task's alone, and not a heap or an array. */
    struct image_symbol symbol;
    const char *variable = image_variable_at(profile->image, task->id);
    if (variable != NULL && image_find_symbol(profile->image, variable, &symbol)) {
        char *name = image_source_name(variable, !profile->store->mangled);
        if (symbol.address >= task->id) {
            return name;
        }
        char *part = string_format("%s+0x%" PRIx64, name, task->id - symbol.address);
        free(name);
        return part;
    }
    return string_format("task 0x%" PRIx64, task->id);
}

/* An exact capture says where each handler and task began, and numbers the tasks that began at one
 * place. */
static char *name_by_entry(const struct profile *profile, const struct capture_context *context)
{
    uint32_t row = profile_row_at(profile, context->entry);
    if (row == NO_INDEX) {
        return context->kind == CAPTURE_HANDLER && context->id != 0
                   ? handler_number_name(profile->image, context->id)
                   : string_format("0x%08" PRIx64, context->entry);
    }
    const char *name = profile->rows.items[row].name;
    return context->kind == CAPTURE_TASK && context->id > 1
               ? string_format("%s#%" PRIu64, name, context->id)
               : string_copy(name);
}

char *context_name_of(const struct profile *profile, const struct capture_context *context)
{
    if (context->kind == CAPTURE_MAIN_THREAD) {
        return string_copy("main");
    }
    if ((profile->summary.facts.features & CAPTURE_EXACT) && context->name[0] == '\0') {
        return name_by_entry(profile, context);
    }
    return context->kind == CAPTURE_HANDLER ? context_name_of_handler(profile, context->id)
                                            : name_of_task(profile, context);
}
