#include "cli/gmonstacks/hooks.h"

#include <string.h>

#include "base/memory.h"
#include "cli/gmonstacks/flash_off.h"
#include "cli/gmonstacks/quick_hook.h"
#include "image/arch/arch.h"
#include "image/instruction.h"
#include "image/source.h"
#include "os/file.h"
#include "os/replace.h"

#define HOOKS (IMAGE_FUNCTION_CALL_HOOK | IMAGE_FUNCTION_TIMING_HOOK)
#define NAMED_IN_REMARK 3

struct editor {
    const struct image *image;
    const struct image_function *functions;
    const struct hook_choices *choices;
    struct buffer *file;
    struct instructions code; /* of the function in hand */
    bool changed;
    size_t spared_in_ram;
    struct buffer spared_names;
};

static bool matches(const struct exclusions *exclusions, const char *text)
{
    VECTOR_FOR_EACH (const char *const, word, exclusions->words) {
        if (text != NULL && strstr(text, *word) != NULL) {
            return true;
        }
    }
    return false;
}

static bool is_excluded(const struct editor *editor, const struct image_function *function)
{
    const struct hook_choices *choices = editor->choices;
    uint32_t file = image_line_at(editor->image, function->address)->file;
    bool excluded = matches(&choices->files, image_file_path(editor->image, file));
    if (choices->functions.words.count > 0) {
        char *name = image_source_name(function->name, true);
        excluded |= matches(&choices->functions, name);
        free(name);
    }
    return excluded;
}

/* The flag of the hook that the instruction calls, or 0. */
static uint32_t hook_called(const struct editor *editor, const struct instruction *call)
{
    uint32_t callee =
        call->kind == INSTRUCTION_CALL ? image_function_at(editor->image, call->target) : NO_INDEX;
    return callee == NO_INDEX ? 0 : editor->functions[callee].flags & HOOKS;
}

static void make_no_operation(struct editor *editor, const struct instruction *instruction)
{
    uint64_t offset;
    if (image_file_offset(editor->image, instruction->address, instruction->size, &offset)) {
        image_no_operation(editor->image, instruction, editor->file->data + offset);
        editor->changed = true;
    }
}

/* In a naked function, all that comes before the first hook is the compiler's, saves nothing, and
 * overwrites registers that the function's own code expects. clang also saves nothing in one that
 * never returns, but that does not end in a hook, and may move its arguments. */
static bool clear_naked_entry(struct editor *editor)
{
    const struct instruction *list = editor->code.list.items;
    size_t count = editor->code.list.count, entry = 0, hooks = 0;
    bool only_arguments = true, ends_in_hook = false;
    for (; entry < count && list[entry].kind == INSTRUCTION_SET; entry++) {
        only_arguments &= list[entry].reg >= REGISTER_ARGUMENT_0;
    }
    if (entry == count || hook_called(editor, &list[entry]) == 0) {
        return false;
    }
    for (size_t i = entry; i < count; i++) {
        if (list[i].kind != INSTRUCTION_BARRIER && list[i].kind != INSTRUCTION_DATA &&
            list[i].kind != INSTRUCTION_SET) {
            ends_in_hook = hook_called(editor, &list[i]) != 0;
            hooks += ends_in_hook;
        }
    }
    bool naked = hooks == 1 ? only_arguments : ends_in_hook;
    for (size_t i = 0; naked && i < entry; i++) {
        make_no_operation(editor, &list[i]);
    }
    return naked;
}

/* Says whether there was any call of those hooks. */
static bool clear_calls(struct editor *editor, uint32_t hooks)
{
    const struct instruction *list = editor->code.list.items;
    bool found = false;
    for (size_t i = 0; i < editor->code.list.count; i++) {
        uint32_t hook = hook_called(editor, &list[i]) & hooks;
        if (hook == IMAGE_FUNCTION_CALL_HOOK && image_architecture(editor->image)->hook_pops) {
            /* The push goes with it. */
            if (i == 0 || list[i - 1].kind != INSTRUCTION_PUSH_LINK) {
                continue;
            }
            make_no_operation(editor, &list[i - 1]);
        }
        if (hook != 0) {
            make_no_operation(editor, &list[i]);
            found = true;
        }
    }
    return found;
}

static void edit_function(struct editor *editor, uint32_t index, enum flash_need need)
{
    const struct image_function *function = &editor->functions[index];
    image_decode(editor->image, index, SIZE_MAX, &editor->code);
    uint32_t unwanted = is_excluded(editor, function) ? IMAGE_FUNCTION_CALL_HOOK : 0;
    unwanted |= clear_naked_entry(editor) ? HOOKS : 0;
    clear_calls(editor, unwanted);

    /* Timing hooks run in mid function too, for what was inlined. */
    uint32_t unsafe = need == FLASH_MAY_BE_OFF    ? HOOKS
                      : need == FLASH_ON_AT_ENTRY ? IMAGE_FUNCTION_TIMING_HOOK
                                                  : 0;
    if (clear_calls(editor, unsafe & ~unwanted) && editor->spared_in_ram++ < NAMED_IN_REMARK) {
        char *name = image_source_name(function->name, true);
        buffer_printf(&editor->spared_names, "%s%s", editor->spared_in_ram > 1 ? ", " : "", name);
        free(name);
    }
}

static char *remark_on_ram(const struct editor *editor)
{
    if (editor->spared_in_ram == 0) {
        return NULL;
    }
    return string_format(
        "code in RAM may run while flash is off, so it has no hooks and is only sampled: %.*s%s. "
        "If flash is always on, build with HOOKS_IN_RAM",
        (int)editor->spared_names.size, (const char *)editor->spared_names.data,
        editor->spared_in_ram > NAMED_IN_REMARK ? " and more" : "");
}

static bool edit_image(struct editor *editor, char **remark, struct error *error)
{
    const struct hook_choices *choices = editor->choices;
    const struct image *image = editor->image;
    size_t count;
    bool has_hooks = false;
    editor->functions = image_functions(image, &count);
    for (size_t i = 0; i < count; i++) {
        has_hooks |= (editor->functions[i].flags & HOOKS) != 0;
    }
    bool excludes = choices->files.words.count + choices->functions.words.count > 0;
    if (excludes && !image_require_functions(image, error)) {
        return false;
    }
    if (!has_hooks) {
        return true;
    }
    if (choices->files.words.count > 0 && !image_facts(image)->has_debug_info) {
        return error_set(error, "%s: it has no debug data to tell files by. Compile with -g",
                         image_facts(image)->path);
    }

    uint8_t *needs = memory_allocate(count, 1);
    bool ok = (choices->files.words.count == 0 || image_load_lines(image, error)) &&
              (choices->keep_in_ram || flash_off_survey(image, editor->file, needs, error));
    for (uint32_t i = 0; ok && i < count; i++) {
        if (!(editor->functions[i].flags & (IMAGE_FUNCTION_RUNTIME | IMAGE_FUNCTION_VENEER))) {
            edit_function(editor, i, needs[i]);
        }
    }
    free(needs);
    editor->changed |= ok && quick_hook_open(image, editor->file);
    *remark = remark_on_ram(editor);
    return ok;
}

bool hooks_remove(const char *path, const struct hook_choices *choices, char **remark,
                  struct error *error)
{
    struct buffer file = {0};
    struct image *image = NULL;
    struct editor editor = {.choices = choices, .file = &file};
    *remark = NULL;
    bool ok = file_read(path, IMAGE_MAX_BYTES, &file, error) &&
              (editor.image = image = image_open_memory(path, file.data, file.size, error)) &&
              edit_image(&editor, remark, error) &&
              (!editor.changed || file_replace(path, file.data, file.size, error));
    image_close(image);
    VECTOR_FREE(editor.code.list);
    buffer_free(&editor.spared_names);
    buffer_free(&file);
    return ok;
}
