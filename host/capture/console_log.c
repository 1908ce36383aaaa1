#include "capture/console_log.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"

#define PREFIX BAREPROF_LINE_PREFIX
#define PREFIX_LENGTH (sizeof PREFIX - 1)
#define ESCAPE 0x1b

enum {
    OUTSIDE_ESCAPE,
    AFTER_ESCAPE,
    IN_CONTROL_SEQUENCE
};

void console_log_init(struct console_log *log, struct recording_check check)
{
    *log = (struct console_log){.line = 1};
    dump_reader_init(&log->reader, check);
}

void console_log_free(struct console_log *log)
{
    dump_reader_free(&log->reader);
}

/* Between dumps, the prefix alone proves nothing: it may be in a help text, or a copy of flash. */
static bool is_ours(const struct console_log *log)
{
    return dump_reader_unfinished(&log->reader) ||
           (log->size >= 2 && log->packet[1] == BAREPROF_PACKET_FAMILY);
}

static void note_damage(struct console_log *log, const char *what)
{
    if (!log->damaged && is_ours(log)) {
        log->damaged = true;
        log->damages++;
        error_set(&log->damage, "line %" PRIu64 ": %s", log->packet_line, what);
    }
}

static unsigned whole_dumps(const struct console_log *log)
{
    const struct recording *recording = &log->reader.recording;
    return recording->dumps + recording->flushes + recording->refused;
}

static void end_packet(struct console_log *log)
{
    struct cursor cursor = cursor_over(log->packet, log->size);
    uint32_t head = cursor_u32(&cursor);
    uint32_t kind = dump_packet_kind(head);
    size_t words = head >> 16;
    if (log->size != (words + 2) * 4) {
        note_damage(log, "characters are missing or were added");
        return;
    }
    log->damaged &= kind != BAREPROF_PACKET_BEGIN;
    unsigned dumps = whole_dumps(log);
    struct error error;
    bool within_dump = kind == BAREPROF_PACKET_MEMORY || kind == BAREPROF_PACKET_END;
    if (within_dump && !dump_reader_has_begun(&log->reader, head)) {
        note_damage(log, "the start of this dump is missing");
    } else if (!dump_reader_feed(&log->reader, log->packet, log->size, &error)) {
        note_damage(log, error.message);
    }
    log->damaged &= whole_dumps(log) == dumps;
}

static int base64_value(uint8_t byte)
{
    if (byte >= 'A' && byte <= 'Z') {
        return byte - 'A';
    }
    if (byte >= 'a' && byte <= 'z') {
        return byte - 'a' + 26;
    }
    if (byte >= '0' && byte <= '9') {
        return byte - '0' + 52;
    }
    return byte == '+' ? 62 : byte == '/' ? 63 : -1;
}

/* Returns whether the packet goes on. White space is let through, as a terminal may wrap a line. */
static bool take_in_packet(struct console_log *log, uint8_t byte)
{
    int value = base64_value(byte);
    if (value >= 0 && log->size < sizeof log->packet) {
        log->bits = log->bits << 6 | (uint32_t)value;
        log->bit_count += 6;
        if (log->bit_count >= 8) {
            log->bit_count -= 8;
            log->packet[log->size++] = (uint8_t)(log->bits >> log->bit_count);
        }
        return true;
    }
    if (byte == '=' || byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n') {
        return true;
    }
    if (byte == BAREPROF_LINE_SUFFIX) {
        end_packet(log);
    } else {
        note_damage(log, "the line is cut short, or other text has broken into it");
    }
    return false;
}

static void echo(struct console_log *log, const void *data, size_t size)
{
    if (log->echo != NULL) {
        buffer_append(log->echo, data, size);
    }
}

/* Colour codes and the like, wherever they stand. */
static bool take_in_escape(struct console_log *log, uint8_t byte)
{
    bool printable = byte >= ' ' && byte <= '~';
    if (byte == ESCAPE) {
        log->escape = AFTER_ESCAPE;
    } else if (log->escape == AFTER_ESCAPE && byte == '[') {
        log->escape = IN_CONTROL_SEQUENCE;
    } else if (log->escape == OUTSIDE_ESCAPE || !printable || byte == PREFIX[0]) {
        log->escape = OUTSIDE_ESCAPE;
        return false;
    } else if (byte >= (log->escape == AFTER_ESCAPE ? '0' : '@')) {
        log->escape = OUTSIDE_ESCAPE;
    }
    return true;
}

static void take_outside(struct console_log *log, uint8_t byte)
{
    if (byte != (uint8_t)PREFIX[log->matched]) {
        echo(log, &PREFIX[log->unechoed_from], log->matched - log->unechoed_from);
        log->line_has_text |= log->matched > log->unechoed_from;
        log->matched = log->unechoed_from = 0;
    }
    if (byte == (uint8_t)PREFIX[log->matched]) {
        if (++log->matched == PREFIX_LENGTH) {
            log->packets++;
            log->packet_line = log->line;
            log->size = log->bit_count = 0;
        }
        return;
    }
    /* A line that held only a packet leaves no empty line behind. */
    bool line_end = byte == '\r' || byte == '\n';
    if (!line_end || log->line_has_text || !log->after_packet) {
        echo(log, &byte, 1);
    }
    log->after_packet &= byte == '\r';
    log->line_has_text = byte != '\n' && (log->line_has_text || !line_end);
}

static void count_line_feed(struct console_log *log)
{
    log->line = ++log->line_feeds + 1;
}

static void take(struct console_log *log, uint8_t byte)
{
    if (take_in_escape(log, byte)) {
        if (log->matched < PREFIX_LENGTH) {
            echo(log, &byte, 1);
        }
    } else if (log->matched < PREFIX_LENGTH) {
        take_outside(log, byte);
    } else if (!take_in_packet(log, byte)) {
        /* If the line was cut, what looks like its suffix is the start of the next prefix. */
        log->matched = log->unechoed_from = byte == (uint8_t)PREFIX[0];
        log->after_packet = true;
    }

    /* A lone CR ends a line only in a log that has shown no LF, as editors count them. */
    if (byte == '\n') {
        count_line_feed(log);
    } else if (byte == '\r' && log->line_feeds == 0) {
        log->line++;
    }
}

/* Goes to where a prefix may start, counting lines only. */
static const uint8_t *skip_text(struct console_log *log, const uint8_t *next, const uint8_t *end)
{
    const uint8_t *mark = memchr(next, PREFIX[0], (size_t)(end - next));
    end = mark != NULL ? mark : end;
    while ((next = memchr(next, '\n', (size_t)(end - next))) != NULL) {
        count_line_feed(log);
        next++;
    }
    return end;
}

void console_log_feed(struct console_log *log, const void *data, size_t size)
{
    const uint8_t *next = data;
    for (const uint8_t *end = size > 0 ? next + size : next; next != end;) {
        uint8_t byte = *next++;

        /* NULs are line noise, and all that UTF-16 adds to the runtime's ASCII. */
        if (byte != 0) {
            take(log, byte);
        }
        if (log->matched == 0 && log->echo == NULL && log->line_feeds > 0) {
            next = skip_text(log, next, end);
        }
    }
}

bool console_log_found_any(const struct console_log *log)
{
    return log->damaged || whole_dumps(log) > 0 || recording_has_ring_words(&log->reader.recording);
}

bool console_log_in_dump(const struct console_log *log)
{
    return log->matched == PREFIX_LENGTH || dump_reader_unfinished(&log->reader);
}

void console_log_finish(struct console_log *log)
{
    if (console_log_in_dump(log)) {
        note_damage(log, "the dump is cut short here");
    }
}
