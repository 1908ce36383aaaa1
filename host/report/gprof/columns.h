/* Right-aligned numbers, without printf, which would take most of a large report's time. Each
 * takes `width` columns, or more if it needs them, and starts with a space either way. */
#ifndef REPORT_GPROF_COLUMNS_H
#define REPORT_GPROF_COLUMNS_H

#include "base/buffer.h"

#define COLUMN_MOST_DECIMALS 9

void column_count(struct buffer *out, uint64_t count, size_t width);
void column_fixed(struct buffer *out, double value, unsigned decimals, size_t width);

/* A share in percent, for the start of a line: it needs no space before it. */
void column_percent(struct buffer *out, double share, unsigned decimals, size_t width);

/* `mark` and then the count, left-aligned, as in the second half of "3/12" and "1+4". */
void column_suffix(struct buffer *out, char mark, uint64_t count, size_t width);

/* No space before or after. Returns the length. */
size_t column_digits(struct buffer *out, uint64_t number, unsigned base);

#endif
