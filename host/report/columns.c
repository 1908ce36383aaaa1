#include "report/columns.h"

#include <math.h>

#include "base/memory.h"

/* Writes `count` digits backwards from `end`, and returns what is left of the number. */
static inline uint64_t put_digits(char *end, uint64_t number, size_t count)
{
    for (; count > 0; count--, number /= 10) {
        *--end = (char)('0' + number % 10);
    }
    return number;
}

void column_count(struct buffer *out, uint64_t count, size_t width)
{
    size_t length = column_length(count);
    width = MAX(width, length + 1);
    put_digits(column_blank(out, width) + width, count, length);
}

/* As printf rounds: a product that only looks like a tie goes to the side that it came from. */
static inline uint64_t round_product(double value, double scale)
{
    double product = value * scale;
    int64_t whole = (int64_t)product;
    double excess = product - (double)whole - 0.5;
    if (excess == 0) {
        excess = fma(value, scale, -product);
    }
    return (uint64_t)(whole + (excess == 0 ? whole % 2 : excess > 0));
}

static inline void put_fixed(struct buffer *out, double value, unsigned decimals, size_t width,
                             size_t gap)
{
    static const double scales[COLUMN_MOST_DECIMALS + 1] = {1,   1e1, 1e2, 1e3, 1e4,
                                                            1e5, 1e6, 1e7, 1e8, 1e9};
    if (!(value * scales[decimals] < 1e15)) {
        buffer_printf(out, " %.*f", (int)decimals, value);
        return;
    }
    uint64_t number = value > 0 ? round_product(value, scales[decimals]) : 0;
    size_t digits = MAX(column_length(number), decimals + 1);
    width = MAX(width, digits + 1 + gap);
    char *point = column_blank(out, width) + width - decimals - 1;
    *point = '.';
    put_digits(point, put_digits(point + 1 + decimals, number, decimals), digits - decimals);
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
    size_t length = column_length(count);
    char *place = column_blank(out, MAX(width, length + 1));
    *place = mark;
    put_digits(place + 1 + length, count, length);
}

size_t column_decimal(struct buffer *out, uint64_t number)
{
    size_t length = column_length(number);
    put_digits(column_extend(out, length) + length, number, length);
    return length;
}

size_t column_hexadecimal(struct buffer *out, uint64_t number)
{
    size_t length = 1;
    for (uint64_t rest = number >> 4; rest > 0; rest >>= 4) {
        length++;
    }
    char *place = column_extend(out, length);
    for (size_t i = length; i-- > 0; number >>= 4) {
        place[i] = "0123456789abcdef"[number % 16];
    }
    return length;
}

void column_thousandths(struct buffer *out, uint64_t number)
{
    column_decimal(out, number / 1000);
    char *point = column_extend(out, 4);
    *point = '.';
    put_digits(point + 4, number, 3);
}
