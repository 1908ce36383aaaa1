/* What the tools read of a firmware's ELF beside its profile: the hooks that gmonstacks takes out,
 * the input sections, the plan of an exact run, and the ELF as another's --also. */

/* gmonstacks is in no library that tests link. */
// NOLINTBEGIN(bugprone-suspicious-include)
#include "cli/gmonstacks/flash_off.c"
#include "cli/gmonstacks/hooks.c"
#include "cli/gmonstacks/quick_hook.c"
// NOLINTEND(bugprone-suspicious-include)
#include "fuzz/scratch_file.h"
#include "image/also.h"
#include "image/input_sections.h"
#include "pull/plan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void take_hooks_out(const struct image *image, const uint8_t *data, size_t size)
{
    struct buffer file = {0};
    buffer_append(&file, data, size);
    struct hook_choices choices = {0};
    VECTOR_PUSH(choices.functions.words, "light");
    struct editor editor = {.image = image, .choices = &choices, .file = &file};
    struct error error;
    char *remark = NULL;
    edit_image(&editor, &remark, &error);
    free(remark);
    VECTOR_FREE(editor.code.list);
    buffer_free(&editor.spared_names);
    VECTOR_FREE(choices.functions.words);
    buffer_free(&file);
}

/* gmonpull has refused any other CPU by then. */
static void plan_exact_run(const struct image *image)
{
    if (image_facts(image)->machine != IMAGE_ARM && image_facts(image)->machine != IMAGE_RISCV) {
        return;
    }
    const struct pull_options options = {
        .elf_path = "fuzz", .source = pull_source_named("qemu"), .exact = true};
    struct pull pull;
    struct buffer plan = {0};
    struct error error;
    if (pull_init(&pull, &options, image, &(struct pull_observer){0}, &error)) {
        plan_encode(&pull, (struct plan_header){0}, &plan, &error);
    }
    buffer_free(&plan);
    pull_free(&pull);
}

static void add_to_another(const uint8_t *data, size_t size)
{
    struct error error;
    struct image *first = image_open(FIXTURE_ELF, &error);
    if (first == NULL) {
        abort();
    }
    struct scratch_file file = scratch_file_of(data, size);
    if (image_also(first, file.path, &error)) {
        image_load_inlines(first, &error);
    }
    image_close(first);
    fclose(file.stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct image *image = image_open_memory("fuzz", data, size, &error);
    if (image == NULL) {
        return 0;
    }
    take_hooks_out(image, data, size);
    plan_exact_run(image);
    struct input_sections sections;
    input_sections_from_image(&sections, image, &error);
    input_sections_free(&sections);
    image_close(image);
    add_to_another(data, size);
    return 0;
}
