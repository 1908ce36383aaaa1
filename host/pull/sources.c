/* The table of sources. A new one is a file, a row here and its option in command_line.c. */
#include <string.h>

#include "base/memory.h"
#include "pull/pull.h"

#define SERVER_ABILITIES                                                                           \
    (PULL_TAKES_DURATION | PULL_TAKES_RATE | PULL_TAKES_LIVE | PULL_TAKES_NO_DRAIN |               \
     PULL_TAKES_STACKS | PULL_NEEDS_NO_RUNTIME)

static bool pull_from_emulator(struct pull *pull, struct error *error)
{
    const struct pull_options *options = pull->options;
    bool counts = !pull->has_runtime || options->exact || options->cpu != CAPTURE_NO_CYCLES ||
                  options->regions.count > 0;
    return counts ? pull_exactly(pull, error) : pull_from_qemu(pull, error);
}

static const struct pull_source sources[] = {
    {"qemu",
     PULL_TAKES_DURATION | PULL_TAKES_RATE | PULL_TAKES_LIVE | PULL_TAKES_NO_DRAIN |
         PULL_TAKES_EXTRA_ARGUMENTS | PULL_TAKES_EXACT | PULL_NEEDS_NO_RUNTIME,
     pull_from_emulator},
    {"openocd", SERVER_ABILITIES | PULL_TAKES_FLASH, pull_from_openocd},
    {"gdb", SERVER_ABILITIES, pull_from_gdb},
    {"serial", PULL_TAKES_DURATION | PULL_TAKES_LIVE, pull_from_serial},
    {"file", PULL_NEEDS_NO_RUNTIME, pull_from_file},
};

const struct pull_source *pull_source_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (strcmp(sources[i].name, name) == 0) {
            return &sources[i];
        }
    }
    return NULL;
}
