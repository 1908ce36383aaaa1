#include "report/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

#define ELLIPSIS "..."

static bool is_printable_ascii(char character)
{
    return character >= ' ' && character <= '~';
}

/* Format characters count too: a change of writing direction can reorder a line. */
static bool is_control(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/* Appends the first character, adds its width to `columns`, and returns its length in bytes. */
static size_t put_character(struct buffer *out, const char *text, size_t length, size_t *columns)
{
    int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)length, &code);
    if (size < 0 || is_control(code)) {
        buffer_printf(out, "\\x%02x", (uint8_t)*text);
        *columns += 4;
        return 1;
    }
    buffer_append(out, text, (size_t)size);
    *columns += (size_t)utf8proc_charwidth(code);
    return (size_t)size;
}

static size_t put_bytes(struct buffer *out, const char *text, size_t length)
{
    size_t columns = 0;
    for (size_t at = 0; at < length;) {
        size_t plain = 0;
        while (at + plain < length && is_printable_ascii(text[at + plain])) {
            plain++;
        }
        buffer_append(out, text + at, plain);
        columns += plain;
        at += plain;
        if (at < length) {
            at += put_character(out, text + at, length - at, &columns);
        }
    }
    return columns;
}

static void truncate_to(struct buffer *out, size_t size)
{
    out->size = size;
    out->data[size] = 0;
}

size_t text_put(struct buffer *out, const char *text)
{
    return put_bytes(out, text, strlen(text));
}

void text_put_source(struct buffer *out, const char *line, size_t length)
{
    const char *end = line + length;
    for (const char *tab; line < end && (tab = memchr(line, '\t', (size_t)(end - line))) != NULL;
         line = tab + 1) {
        put_bytes(out, line, (size_t)(tab - line));
        buffer_append(out, "\t", 1);
    }
    put_bytes(out, line, (size_t)(end - line));
}

size_t text_put_within(struct buffer *out, const char *text, size_t columns)
{
    size_t start = out->size;
    size_t used = text_put(out, text);
    if (columns == 0 || used <= columns) {
        return used;
    }
    truncate_to(out, start);
    size_t dots = MIN(columns, strlen(ELLIPSIS));
    size_t length = strlen(text);
    used = dots;
    for (size_t at = 0; at < length;) {
        size_t kept = out->size;
        size_t wider = used;
        at += put_character(out, text + at, length - at, &wider);
        if (wider > columns) {
            truncate_to(out, kept);
            break;
        }
        used = wider;
    }
    buffer_append(out, ELLIPSIS, dots);
    return used;
}

void text_put_escaped(struct buffer *out, const char *text, const char *special,
                      const char *const replacements[])
{
    size_t start = out->size;
    text_put(out, text);
    if (out->size == start || strpbrk((char *)out->data + start, special) == NULL) {
        return;
    }
    char *safe = string_copy((char *)out->data + start);
    truncate_to(out, start);
    for (const char *rest = safe; *rest != '\0';) {
        size_t plain = strcspn(rest, special);
        buffer_append(out, rest, plain);
        rest += plain;
        if (*rest != '\0') {
            text_put_string(out, replacements[strchr(special, *rest++) - special]);
        }
    }
    free(safe);
}

void text_put_string(struct buffer *out, const char *trusted)
{
    buffer_append(out, trusted, strlen(trusted));
}

void text_put_repeated(struct buffer *out, char character, size_t count)
{
    memset(buffer_extend(out, count), character, count);
}

struct time_unit text_time_unit(double seconds)
{
    static const struct time_unit units[] = {{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"ns", 1e9}};
    size_t unit = 0;
    /* 0.9995 would be printed as 1000 of the next unit. */
    while (seconds != 0 && unit + 1 < COUNT_OF(units) &&
           fabs(seconds) * units[unit].per_second < 0.9995) {
        unit++;
    }
    return units[unit];
}

struct short_text text_time(double seconds)
{
    struct time_unit unit = text_time_unit(seconds);
    double value = seconds * unit.per_second;
    int decimals = value == 0 || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
    struct short_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, unit.name);
    return result;
}

struct short_text text_count(uint64_t count)
{
    char digits[21];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct short_text result = {0};
    char *next = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[i];
    }
    return result;
}

struct short_text text_rounded(double count)
{
    return text_count(text_whole(count));
}

uint64_t text_whole(double value)
{
    return value > 0 ? (uint64_t)fmin(round(value), 0x1p62) : 0;
}

uint64_t text_whole_step(double sum, double step, double scale)
{
    /* Split bins give exact halves, which two ways of summing could round apart. */
    const double nudge = 1e-3;
    return text_whole((sum + step) * scale + nudge) - text_whole(sum * scale + nudge);
}

struct short_text text_percent(double share)
{
    struct short_text result;
    snprintf(result.text, sizeof result.text, "%.2f%%", 100 * share);
    return result;
}
