/* The text that passes through OpenOCD's Tcl port. */
#ifndef TRANSPORT_TCL_H
#define TRANSPORT_TCL_H

#include "base/buffer.h"

#define TCL_END '\x1a' /* of a request, and of a reply */

/* Appends a space and one word that Tcl takes as exactly `text`. */
void tcl_put_word(struct buffer *script, const char *text);

/* Appends a whole request. A bare reply has no status, so this one asks for it. */
void tcl_put_request(struct buffer *request, const char *script);

enum tcl_reply {
    TCL_SUCCEEDED,
    TCL_FAILED,
    TCL_FOREIGN, /* no answer to tcl_put_request */
};

/* `*result` is what follows the status. */
enum tcl_reply tcl_parse_reply(const char *reply, const char **result);

/* Parses a list of exactly `count` numbers in hexadecimal, each with its 0x and at most `limit`. */
bool tcl_parse_numbers(const char *list, uint64_t limit, uint64_t *numbers, size_t count);

/* Of a log or an error's text, copies the lines that say what went wrong, as one line. */
void tcl_summarize_failure(const char *log, char *summary, size_t size);

#endif
