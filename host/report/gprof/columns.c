#include "report/gprof/columns.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

#define MOST_CHARACTERS 32

/* Writes backwards from `end`, and returns the first digit. */
static inline char *digits_before(char *end, uint64_t number, unsigned base)
{
    do {
        *--end = "0123456789abcdef"[number % base];
        number /= base;
    } while (number > 0);
    return end;
}

static void put_right(struct buffer *out, const char *start, const char *end, size_t width,
                      size_t gap)
{
    size_t length = (size_t)(end - start);
    size_t padding = width > length ? width - length : gap;
    uint8_t *place = buffer_extend(out, padding + length);
    memset(place, ' ', padding);
    memcpy(place + padding, start, length);
}

void column_count(struct buffer *out, uint64_t count, size_t width)
{
    char text[MOST_CHARACTERS];
    char *end = text + sizeof text;
    put_right(out, digits_before(end, count, 10), end, width, 1);
}

/* As printf rounds: a product that only looks like a tie goes to the side that it came from. */
static uint64_t round_product(double value, double scale)
{
    double product = value * scale;
    uint64_t whole = (uint64_t)product;
    double excess = product - (double)whole - 0.5;
    if (excess == 0) {
        excess = fma(value, scale, -product);
    }
    return whole + (excess == 0 ? whole % 2 : excess > 0);
}

static void put_fixed(struct buffer *out, double value, unsigned decimals, size_t width, size_t gap)
{
    static const double scales[COLUMN_MOST_DECIMALS + 1] = {1,   1e1, 1e2, 1e3, 1e4,
                                                            1e5, 1e6, 1e7, 1e8, 1e9};
    if (!(value * scales[decimals] < 1e15)) {
        buffer_printf(out, " %.*f", (int)decimals, value);
        return;
    }
    char text[MOST_CHARACTERS];
    char *end = text + sizeof text;
    char *start = end;
    uint64_t number = value > 0 ? round_product(value, scales[decimals]) : 0;
    for (unsigned i = 0; i < decimals; i++, number /= 10) {
        *--start = (char)('0' + number % 10);
    }
    *--start = '.';
    put_right(out, digits_before(start, number, 10), end, width, gap);
}

void column_fixed(struct buffer *out, double value, unsigned decimals, size_t width)
{
    put_fixed(out, value, decimals, width, 1);
}

void column_percent(struct buffer *out, double share, unsigned decimals, size_t width)
{
    put_fixed(out, 100 * share, decimals, width, 0);
}

void column_suffix(struct buffer *out, char mark, uint64_t count, size_t width)
{
    char text[MOST_CHARACTERS];
    char *start = digits_before(text + sizeof text, count, 10);
    *--start = mark;
    size_t length = (size_t)(text + sizeof text - start);
    size_t size = MAX(length, width);
    memcpy(memset(buffer_extend(out, size), ' ', size), start, length);
}

size_t column_digits(struct buffer *out, uint64_t number, unsigned base)
{
    char text[MOST_CHARACTERS];
    char *end = text + sizeof text;
    char *start = base == 16 ? digits_before(end, number, 16) : digits_before(end, number, 10);
    buffer_append(out, start, (size_t)(end - start));
    return (size_t)(end - start);
}
