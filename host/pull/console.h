/* What --serial and --file share. */
#ifndef PULL_CONSOLE_H
#define PULL_CONSOLE_H

#include "capture/console_log.h"
#include "pull/pull.h"

/* Gathers the last whole dump of a finished log in which any was found. Errors do not
 * name the log. */
bool console_gather(struct pull *pull, struct console_log *log, struct error *error);

#endif
