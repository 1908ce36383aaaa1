/* gmonstacks: fills in the unwind table of firmware that was built with BAREPROF_STACKS. */
#include <stdlib.h>

#include "base/memory.h"
#include "cli/gmonstacks/fill.h"
#include "cli/gmonstacks/link.h"
#include "cli/options.h"
#include "cli/program.h"

enum {
    OPTION_LINK = OPTION_FIRST_LONG
};

static const struct option_row options[] = {
    {OPTION_LINK, "link", OPTION_NO_VALUE, NULL,
     "run the link command that follows, with as much room as the table needs"},
    {'h', "help", OPTION_NO_VALUE, NULL, "print this help"},
    {'v', "version", OPTION_NO_VALUE, NULL, "print the version"},
};

static int print_help(void)
{
    puts("Usage: gmonstacks FIRMWARE.elf\n"
         "       gmonstacks --link COMPILER ARGUMENTS... -o FIRMWARE.elf\n"
         "Fills in the table by which firmware built with BAREPROF_STACKS walks its stack.\n"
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

int main(int argc, char **argv)
{
    program_start("gmonstacks");
    struct option_parser parser = {
        .rows = options, .row_count = COUNT_OF(options), .words = argv + (argc > 0)};
    struct error error;
    switch (option_next(&parser, &error)) {
    case 'h':
        return print_help();
    case 'v':
        puts("gmonstacks (bareprof) " BAREPROF_VERSION);
        return EXIT_SUCCESS;
    case OPTION_LINK:
        return link_with_table(parser.words);
    case OPTION_OPERAND:
        if (*parser.words == NULL) {
            return fill_reserved_room(parser.value);
        }
        error_set(&error, "'%s' is one word too many", *parser.words);
        break;
    case OPTION_END:
        error_set(&error, "name the firmware's ELF file");
        break;
    default:
        break;
    }
    return program_misuse(&error);
}
