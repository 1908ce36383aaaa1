#include "cli/gmonreport/output.h"

#include <errno.h>
#include <string.h>

#include "os/terminal.h"

static void open_stream(struct output *output)
{
    if (output->path == NULL) {
        output->stream = stdout;
    } else {
        output->failed = !draft_open(&output->draft, output->path, &output->failure);
        output->stream = output->draft.stream;
    }
}

void output_drain(void *destination, struct buffer *text)
{
    struct output *output = destination;
    if (output->stream == NULL && !output->failed) {
        open_stream(output);
    }
    if (!output->failed &&
        ((text->size > 0 && fwrite(text->data, text->size, 1, output->stream) != 1) ||
         fflush(output->stream) != 0)) {
        output->failed = true;
        output->reader_left = terminal_reader_left();
        error_set(&output->failure, "%s: %s",
                  output->path != NULL ? output->path : "standard output", strerror(errno));
    }
    buffer_consume(text, text->size);
}

bool output_finish(struct output *output, struct buffer *text, struct error *error)
{
    output_drain(output, text);
    if (output->failed) {
        *error = output->failure;
        return false;
    }
    return output->path == NULL || draft_commit(&output->draft, error);
}

void output_discard(struct output *output)
{
    draft_discard(&output->draft);
}
