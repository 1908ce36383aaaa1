/* All of gmonpull --file: telling what a file is, and holding its control block against the ELF. */
#include "fuzz/fixture.h"
#include "fuzz/scratch_file.h"
#include "pull/pull.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void ignore(const char *text)
{
    (void)text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct scratch_file file = scratch_file_of(data, size);
    const struct pull_options options = {
        .elf_path = FIXTURE_ELF, .source = pull_source_named("file"), .argument = file.path};
    const struct pull_observer observer = {.say = ignore};
    struct pull pull;
    struct error error;
    if (!pull_init(&pull, &options, fixture_image(), &observer, &error)) {
        abort();
    }
    pull_run(&pull, &error);
    pull_free(&pull);
    fclose(file.stream);
    return 0;
}
