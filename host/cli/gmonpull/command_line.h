/* gmonpull's command line. */
#ifndef CLI_GMONPULL_COMMAND_LINE_H
#define CLI_GMONPULL_COMMAND_LINE_H

#include "pull/pull.h"

enum command_line_result {
    COMMAND_LINE_PULL,
    COMMAND_LINE_ANSWERED, /* --help and the like, which have been printed */
    COMMAND_LINE_BAD,
};

/* `words` are those after the program's name. Free the options whatever the result. */
enum command_line_result command_line_parse(char *const *words, struct pull_options *options,
                                            struct error *error);
void command_line_free(struct pull_options *options);

#endif
