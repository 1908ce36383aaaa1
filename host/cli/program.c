#include "cli/program.h"

#include <ctype.h>
#include <stdarg.h>

#include "base/memory.h"
#include "os/terminal.h"

static const char *program_name;

static void out_of_memory(void)
{
    program_say("out of memory");
    exit(EXIT_FAILURE);
}

void program_start(const char *name)
{
    program_name = name;
    terminal_prepare();
    memory_on_exhaustion(out_of_memory);
}

void program_say(const char *format, ...)
{
    char text[2 * sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; *c != '\0'; c++) {
        if (iscntrl((unsigned char)*c) && *c != '\n') {
            *c = '?';
        }
    }
    fprintf(stderr, "%s: %s\n", program_name, text);
    fflush(stderr);
}

int program_fail(const struct error *error)
{
    program_say("%s", error->message);
    return EXIT_FAILURE;
}

int program_misuse(const struct error *error)
{
    program_say("%s (see %s --help)", error->message, program_name);
    return EXIT_USAGE;
}
