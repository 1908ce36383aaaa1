#include "base/buffer.h"

#include <stdarg.h>
#include <string.h>

#include "base/vector.h"

uint8_t *buffer_extend(struct buffer *buffer, size_t size)
{
    buffer->data = vector_grow(buffer->data, &buffer->capacity, buffer->size + size + 1, 1);
    uint8_t *added = memset(buffer->data + buffer->size, 0, size + 1);
    buffer->size += size;
    return added;
}

void buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    if (size > 0) {
        memcpy(buffer_extend(buffer, size), data, size);
    }
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t length = 0;;) {
        buffer->data = vector_grow(buffer->data, &buffer->capacity, buffer->size + length + 1, 1);
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
        int printed = vsnprintf((char *)buffer->data + buffer->size, room, format, arguments);
        va_end(arguments);
        length = printed < 0 ? 0 : (size_t)printed;
        if (length < room) {
            buffer->size += length;
            return;
        }
    }
}

void buffer_put_number(struct buffer *buffer, uint64_t value, size_t width)
{
    uint8_t *bytes = buffer_extend(buffer, width);
    for (size_t i = 0; i < width; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

void buffer_consume(struct buffer *buffer, size_t size)
{
    if (size > 0) {
        buffer->size -= size;
        memmove(buffer->data, buffer->data + size, buffer->size + 1);
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
