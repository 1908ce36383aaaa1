/* What both programs say on standard error. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "base/error.h"

#define EXIT_USAGE 2

/* Call first. From then on, running out of memory is a message and EXIT_FAILURE. */
void program_start(const char *name);

/* "<program>: <text>" and a newline. Control characters from names and paths come out as '?'. */
void program_say(const char *format, ...) PRINTF_LIKE(1);

/* Says the error and returns EXIT_FAILURE. */
int program_fail(const struct error *error);

/* Says the error, points to --help, and returns EXIT_USAGE. */
int program_misuse(const struct error *error);

#endif
