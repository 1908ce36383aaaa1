/* Names and quantities as text. Names come from the ELF or the target, and may hold any bytes. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

/* Appends `text` as UTF-8 that cannot steer a terminal: each byte that is not UTF-8, or is part of
 * a control character, becomes \xNN. Returns the columns that it takes. */
size_t text_put(struct buffer *out, const char *text);

/* The same for a line of source, in which tabs are kept. */
void text_put_source(struct buffer *out, const char *line, size_t length);

/* Like text_put, but within `columns` (0 for any number): a longer text ends in "...". */
size_t text_put_within(struct buffer *out, const char *text, size_t columns);

/* Like text_put, and then each character of `special` becomes the matching `replacements`. */
void text_put_escaped(struct buffer *out, const char *text, const char *special,
                      const char *const replacements[]);

void text_put_string(struct buffer *out, const char *trusted);
void text_put_repeated(struct buffer *out, char character, size_t count);

/* Returned by value, so that a call can stand among printf's arguments. */
struct short_text {
    char text[32];
};

struct time_unit {
    const char *name; /* "s", "ms", "us" or "ns" */
    double per_second;
};

/* The largest unit in which the time is 1 or more. */
struct time_unit text_time_unit(double seconds);

/* "1.25 s", "31.0 ms", "417 ns": three significant digits or more. */
struct short_text text_time(double seconds);

/* "1,234,567" */
struct short_text text_count(uint64_t count);
struct short_text text_rounded(double count);

/* The nearest count, whatever a damaged file made of `value`. It fits a signed 64-bit number. */
uint64_t text_whole(double value);

/* `step * scale` as a count, rounded so that the steps of a running sum add up to its total. */
uint64_t text_whole_step(double sum, double step, double scale);

/* "12.34%" for 0.1234 */
struct short_text text_percent(double share);

#endif
