/* Packets as lines, in characters that any console passes unchanged. */
#ifndef BAREPROF_TEXT_H
#define BAREPROF_TEXT_H

#include "packets.h"

struct bareprof_text_sink {
    struct bareprof_sink sink;
    bareprof_write_fn *write;
    void *context;
};

BAREPROF_UNTRACED void bareprof_open_text(struct bareprof_text_sink *text, bareprof_write_fn *write,
                                          void *context);

#endif
