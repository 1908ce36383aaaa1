/* The pieces of a report's lines, without printf or a call for each, which would take most of a
 * large report's time. A number is aligned right in `width` columns, or takes more if it needs
 * them, and starts with a space either way. */
#ifndef REPORT_COLUMNS_H
#define REPORT_COLUMNS_H

#include <string.h>

#include "base/buffer.h"
#include "base/vector.h"

#define COLUMN_MOST_DECIMALS 9
#define COLUMN_WIDEST 64

/* Like buffer_extend, but fills in only the final NUL. COLUMN_WIDEST more bytes may be overwritten,
 * if the NUL is then put back. */
static inline char *column_extend(struct buffer *out, size_t size)
{
    if (out->capacity - out->size <= size + COLUMN_WIDEST) {
        out->data = vector_grow(out->data, &out->capacity, out->size + size + COLUMN_WIDEST + 1, 1);
    }
    out->size += size;
    out->data[out->size] = 0;
    return (char *)out->data + out->size - size;
}

/* Up to COLUMN_WIDEST spaces. */
static inline char *column_blank(struct buffer *out, size_t width)
{
    char *place = memset(column_extend(out, width), ' ', COLUMN_WIDEST);
    place[width] = '\0';
    return place;
}

static inline void column_bytes(struct buffer *out, const void *bytes, size_t size)
{
    memcpy(column_extend(out, size), bytes, size);
}

static inline size_t column_word(struct buffer *out, const char *literal)
{
    column_bytes(out, literal, strlen(literal));
    return strlen(literal);
}

static inline size_t column_length(uint64_t number)
{
    size_t length = 1;
    for (; number >= 10000; number /= 10000) {
        length += 4;
    }
    return length + (number >= 10) + (number >= 100) + (number >= 1000);
}

void column_count(struct buffer *out, uint64_t count, size_t width);
void column_fixed(struct buffer *out, double value, unsigned decimals, size_t width);

/* A share in percent, for the start of a line: it needs no space before it. */
void column_percent(struct buffer *out, double share, unsigned decimals, size_t width);

/* `mark` and then the count, left-aligned, as in the second half of "3/12" and "1+4". */
void column_suffix(struct buffer *out, char mark, uint64_t count, size_t width);

/* No space before or after. Both return the length. */
size_t column_decimal(struct buffer *out, uint64_t number);
size_t column_hexadecimal(struct buffer *out, uint64_t number);

/* 1234 as "1.234", with no space. */
void column_thousandths(struct buffer *out, uint64_t number);

#endif
