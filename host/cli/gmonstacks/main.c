/* gmonstacks: the step after the link. It takes out unwanted hooks, and fills in the unwind table.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "cli/gmonstacks/fill.h"
#include "cli/gmonstacks/link.h"
#include "cli/options.h"
#include "cli/program.h"

enum {
    OPTION_LINK = OPTION_FIRST_LONG,
    OPTION_NO_TABLE,
    OPTION_EXCLUDE_FILE,
    OPTION_EXCLUDE_FUNCTION,
    OPTION_HOOKS_IN_RAM,
};

static const struct option_row options[] = {
    {OPTION_LINK, "link", OPTION_NO_VALUE, NULL,
     "run the link command that follows, with as much room as the table needs"},
    {OPTION_NO_TABLE, "no-table", OPTION_NO_VALUE, NULL,
     "for firmware without STACKS: only take out hooks"},
    {OPTION_EXCLUDE_FILE, "exclude-file", OPTION_NEEDS_VALUE, "TEXT",
     "count no calls to the functions of a file whose path contains TEXT"},
    {OPTION_EXCLUDE_FUNCTION, "exclude-function", OPTION_NEEDS_VALUE, "TEXT",
     "count no calls to a function whose name contains TEXT"},
    {OPTION_HOOKS_IN_RAM, "hooks-in-ram", OPTION_NO_VALUE, NULL,
     "keep the hooks of code in RAM: flash is never off"},
    {'h', "help", OPTION_NO_VALUE, NULL, "print this help"},
    {'v', "version", OPTION_NO_VALUE, NULL, "print the version"},
};

static int print_help(void)
{
    puts("Usage: gmonstacks [OPTIONS] FIRMWARE.elf\n"
         "       gmonstacks [OPTIONS] --link COMPILER ARGUMENTS... -o FIRMWARE.elf\n"
         "Fills in the table by which firmware built with BAREPROF_STACKS walks its stack, and\n"
         "takes the hooks of CALLS and TIMING out of code that may run while flash is off.\n"
         "Run it after each link, before a .bin or .hex is made.\n");
    option_print_help(options, COUNT_OF(options), stdout);
    return EXIT_SUCCESS;
}

static int fill_reserved_room(const char *path)
{
    struct error error;
    struct table_sizes sizes;
    if (!fill_table(path, &sizes, &error)) {
        return program_fail(&error);
    }
    if (sizes.needed > sizes.room) {
        program_say("%s: the unwind table needs %zu bytes and has %zu. Compile the runtime with "
                    "-DBAREPROF_UNWIND_BYTES=%zu and link again",
                    path, sizes.needed, sizes.room,
                    (sizes.needed + sizes.needed / 8) / 256 * 256 + 256);
        return EXIT_FAILURE;
    }
    printf("%s: the unwind table takes %zu of %zu bytes\n", path, sizes.needed, sizes.room);
    return EXIT_SUCCESS;
}

static int finish(const char *path, const struct hook_choices *hooks, bool with_table)
{
    struct error error;
    char *remark;
    bool ok = hooks_remove(path, hooks, &remark, &error);
    if (ok && remark != NULL) {
        program_say("%s", remark);
    }
    free(remark);
    if (!ok) {
        return program_fail(&error);
    }
    return with_table ? fill_reserved_room(path) : EXIT_SUCCESS;
}

static int run(struct option_parser *parser, struct hook_choices *hooks)
{
    struct error error;
    for (bool with_table = true;;) {
        switch (option_next(parser, &error)) {
        case 'h':
            return print_help();
        case 'v':
            puts("gmonstacks (bareprof) " BAREPROF_VERSION);
            return EXIT_SUCCESS;
        case OPTION_NO_TABLE:
            with_table = false;
            continue;
        case OPTION_EXCLUDE_FILE:
            VECTOR_PUSH(hooks->files.words, parser->value);
            continue;
        case OPTION_EXCLUDE_FUNCTION:
            VECTOR_PUSH(hooks->functions.words, parser->value);
            continue;
        case OPTION_HOOKS_IN_RAM:
            hooks->keep_in_ram = true;
            continue;
        case OPTION_LINK:
            return link_and_finish(parser->words, hooks, with_table);
        case OPTION_OPERAND:
            if (*parser->words == NULL) {
                return finish(parser->value, hooks, with_table);
            }
            error_set(&error, "'%s' is one word too many", *parser->words);
            break;
        case OPTION_END:
            error_set(&error, "name the firmware's ELF file");
            break;
        default:
            break;
        }
        return program_misuse(&error);
    }
}

int main(int argc, char **argv)
{
    program_start("gmonstacks");
    struct option_parser parser = {
        .rows = options, .row_count = COUNT_OF(options), .words = argv + (argc > 0)};
    struct hook_choices hooks = {0};
    int status = run(&parser, &hooks);
    VECTOR_FREE(hooks.files.words);
    VECTOR_FREE(hooks.functions.words);
    return status;
}
