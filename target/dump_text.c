/* bareprof_dump: one record a line, in characters that any console passes unchanged. */
#include "records.h"

#ifndef BAREPROF_OFF

struct bareprof_text_sink {
    struct bareprof_sink sink;
    bareprof_write_fn *write;
    void *context;
};

BAREPROF_COLD static void bareprof_put_line(const struct bareprof_sink *sink,
                                            const volatile uint32_t *words, uint32_t count)
{
    static const char bareprof_base64[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char line[sizeof BAREPROF_LINE_PREFIX + (BAREPROF_SHORT_RECORD + 3) * 16 / 3 + 3];
    volatile char *end = line;
    for (const char *prefix = BAREPROF_LINE_PREFIX; *prefix != '\0'; prefix++) {
        *end++ = *prefix;
    }

    const volatile uint8_t *bytes = (const volatile uint8_t *)words;
    uint32_t pending = 0;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count * 4; i++) {
        pending = pending << 8 | bytes[i];
        for (bits += 8; bits >= 6; bits -= 6) {
            *end++ = bareprof_base64[pending >> (bits - 6) & 63];
        }
    }
    if (bits != 0) {
        *end++ = bareprof_base64[pending << (6 - bits) & 63];
    }
    *end++ = BAREPROF_LINE_SUFFIX;
    *end++ = '\r';
    *end++ = '\n';

    const struct bareprof_text_sink *text = (const struct bareprof_text_sink *)sink;
    text->write(text->context, line, (size_t)(end - line));
}

BAREPROF_COLD void bareprof_dump(bareprof_write_fn *write, void *context)
{
    const struct bareprof_text_sink text = {
        {bareprof_put_line, BAREPROF_SHORT_RECORD}, write, context};
    bool running = bareprof_control.state == BAREPROF_RUNNING;
    bareprof_stop();
    bareprof_put_dump(&text.sink);
    if (running) {
        bareprof_start();
    }
}

#endif
