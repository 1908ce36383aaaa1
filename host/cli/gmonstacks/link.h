/* Wraps a link command, and finishes its output. The size of the unwind table is known only once
 * there is a program, so that may take several links. */
#ifndef CLI_GMONSTACKS_LINK_H
#define CLI_GMONSTACKS_LINK_H

#include "cli/gmonstacks/hooks.h"

/* `command` ends with NULL. Returns the exit status, having said what went wrong. */
int link_and_finish(char *const *command, const struct hook_choices *hooks, bool with_table);

#endif
