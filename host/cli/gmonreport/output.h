/* Where the report goes: standard output, or a file that only a whole report replaces. */
#ifndef CLI_GMONREPORT_OUTPUT_H
#define CLI_GMONREPORT_OUTPUT_H

#include "base/buffer.h"
#include "os/replace.h"

/* Set `path`, or leave it NULL for standard output, and zero the rest. */
struct output {
    const char *path;
    FILE *stream; /* opened at the first write */
    struct draft draft;
    bool failed;
    bool reader_left; /* the failure is a closed pipe, as after `| head`, and needs no words */
    struct error failure;
};

/* Writes and empties `text`. A failure is kept for output_finish. */
void output_drain(void *destination, struct buffer *text);

bool output_finish(struct output *output, struct buffer *text, struct error *error);

/* Leaves no trace of an unfinished file. Harmless after output_finish. */
void output_discard(struct output *output);

#endif
