/* Finds the runtime's lines of text among whatever else a console has shown. */
#ifndef CAPTURE_CONSOLE_LOG_H
#define CAPTURE_CONSOLE_LOG_H

#include "capture/dump_reader.h"

struct console_log {
    struct dump_reader reader;
    struct buffer *echo; /* if set, gets the text that is not the runtime's */

    /* The first damage to the latest dump, with its line's number. A whole dump clears it. */
    bool damaged;
    struct error damage;
    uint64_t damages; /* how often that has happened */

    uint64_t packets; /* prefixes seen */

    /* The scanner's own. */
    uint64_t line;
    uint64_t line_feeds;
    uint64_t packet_line;
    size_t matched;       /* bytes of the prefix; all of them inside a packet */
    size_t unechoed_from; /* 1 if the first of them was the last packet's suffix */
    int escape;
    bool after_packet;
    bool line_has_text;
    uint32_t bits;
    unsigned bit_count;
    size_t size;
    uint8_t packet[(BAREPROF_PACKET_MAX_WORDS + 2) * 4];
};

void console_log_init(struct console_log *log, struct recording_check check);
void console_log_free(struct console_log *log);

/* Takes the next bytes, split anywhere. */
void console_log_feed(struct console_log *log, const void *data, size_t size);

/* Whether a dump has begun and not ended. */
bool console_log_in_dump(const struct console_log *log);

/* At the end of the input: a dump that is still under way becomes damage. */
void console_log_finish(struct console_log *log);

/* Whether there was a dump, whole or damaged. */
bool console_log_found_any(const struct console_log *log);

#endif
