#include "text.h"

#include "semihost/launch.h"

#ifndef BAREPROF_OFF

#define ROW_WORDS 12u
#define PACKET_WORDS (ROW_WORDS + 4u) /* with its lead and its checksum */

/* Returns the end of the text. */
BAREPROF_INLINE volatile char *bareprof_encode(volatile char *text, const uint32_t *words,
                                               uint32_t count)
{
    static const char bareprof_base64[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = (const uint8_t *)words;
    uint32_t pending = 0;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count * 4; i++) {
        pending = pending << 8 | bytes[i];
        for (bits += 8; bits >= 6; bits -= 6) {
            *text++ = bareprof_base64[pending >> (bits - 6) & 63];
        }
    }
    if (bits != 0) {
        *text++ = bareprof_base64[pending << (6 - bits) & 63];
    }
    return text;
}

BAREPROF_COLD static void bareprof_put_line(const struct bareprof_sink *sink,
                                            const struct bareprof_parts *packet)
{
    /* A copy, since the profile may change between the checksum and the text. */
    uint32_t words[PACKET_WORDS];
    uint32_t count = packet->lead_count + packet->rest_count;
    for (uint32_t i = 0; i < count; i++) {
        words[i] = i < packet->lead_count ? packet->lead[i] : packet->rest[i - packet->lead_count];
    }
    words[count] = bareprof_checksum(BAREPROF_MAGIC, words, count);
    bareprof_launch_copy(words, count + 1);

    /* Volatile, so that no loop here becomes a call of memcpy. */
    char line[sizeof BAREPROF_LINE_PREFIX + PACKET_WORDS * 16 / 3 + 3];
    volatile char *end = line;
    for (const char *prefix = BAREPROF_LINE_PREFIX; *prefix != '\0'; prefix++) {
        *end++ = *prefix;
    }
    end = bareprof_encode(end, words, count + 1);
    *end++ = BAREPROF_LINE_SUFFIX;
    *end++ = '\r';
    *end++ = '\n';

    const struct bareprof_text_sink *text = (const struct bareprof_text_sink *)sink;
    text->write(text->context, line, (size_t)(end - line));
}

BAREPROF_COLD void bareprof_open_text(struct bareprof_text_sink *text, bareprof_write_fn *write,
                                      void *context)
{
    text->sink.put = bareprof_put_line;
    text->sink.row_words = ROW_WORDS;
    text->sink.skips_zeros = true;
    text->write = write;
    text->context = context;
}

#endif
