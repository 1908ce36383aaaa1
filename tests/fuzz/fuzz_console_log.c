/* A console log, whole and in small pieces, which must agree. */
#include <string.h>

#include "base/memory.h"
#include "capture/console_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_log(struct console_log *log, struct buffer *echo, const uint8_t *data, size_t size,
                     size_t piece)
{
    console_log_init(log, (struct recording_check){0});
    log->echo = echo;
    for (size_t offset = 0; offset < size; offset += piece) {
        console_log_feed(log, data + offset, MIN(piece, size - offset));
    }
    console_log_finish(log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct console_log whole;
    struct console_log pieces;
    struct buffer echo = {0};
    read_log(&whole, NULL, data, size, size);
    read_log(&pieces, &echo, data, size, 1 + size % 7);

    unsigned dumps = whole.reader.recording.dumps;
    bool agree = dumps == pieces.reader.recording.dumps && whole.damaged == pieces.damaged &&
                 strcmp(whole.damage.message, pieces.damage.message) == 0;
    bool explained = !dump_reader_unfinished(&whole.reader) || whole.damaged;
    if (!agree || !explained || echo.size > size) {
        abort();
    }
    console_log_free(&whole);
    console_log_free(&pieces);
    buffer_free(&echo);
    return 0;
}
