/* Bytes built up in memory. A zeroed buffer is empty. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct buffer {
    uint8_t *data; /* once anything was added, a NUL follows the last byte */
    size_t size;
    size_t capacity;
};

/* Adds `size` zero bytes and returns the first of them. */
uint8_t *buffer_extend(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, const void *data, size_t size);
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Adds the low `width` bytes of `value`, least significant first. */
void buffer_put_number(struct buffer *buffer, uint64_t value, size_t width);

/* Drops the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);
void buffer_free(struct buffer *buffer);

#endif
