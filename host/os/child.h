/* Child processes. A child is out of the reach of the terminal's Ctrl-C, and dies with us. */
#ifndef OS_CHILD_H
#define OS_CHILD_H

#include <stddef.h>

#include "base/error.h"

struct child_options {
    const char *const *arguments; /* NULL ends them; the first is looked up in PATH */
    bool share_stdin;

    /* Gets the child's output in pieces, during any wait in os/. It must not wait itself. */
    void (*output)(void *context, bool is_stderr, const char *data, size_t size);
    void *context;
};

struct child_exit {
    int status;
    int signal; /* 0 unless a signal ended it */
};

struct child;

struct child *child_start(const struct child_options *options, struct error *error);

/* Whether the child ended by the deadline (0 polls), with all of its output delivered. */
bool child_wait(struct child *child, double deadline, struct child_exit *outcome);

/* Asks a child that still runs to end, kills it after `grace` seconds, and frees it. Takes NULL. */
void child_destroy(struct child *child, double grace);

#endif
