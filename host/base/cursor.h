/* The one way to parse binary input. A read past the end gives zeros and sets `overrun`, which
 * stays set and leaves `offset` at the place of the failure, so a parser can check once a record.
 */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cursor {
    const uint8_t *data;
    size_t size;
    size_t offset;
    bool big_endian;
    bool overrun;
};

static inline struct cursor cursor_over(const void *data, size_t size)
{
    return (struct cursor){.data = data, .size = size};
}

static inline size_t cursor_left(const struct cursor *cursor)
{
    return cursor->overrun ? 0 : cursor->size - cursor->offset;
}

static inline void cursor_seek(struct cursor *cursor, uint64_t offset)
{
    cursor->overrun |= offset > cursor->size;
    if (!cursor->overrun) {
        cursor->offset = (size_t)offset;
    }
}

/* The next `size` bytes, or NULL. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size)
{
    cursor->overrun |= size > cursor_left(cursor) || cursor->data == NULL;
    if (cursor->overrun) {
        return NULL;
    }
    cursor->offset += (size_t)size;
    return cursor->data + cursor->offset - size;
}

/* An unsigned number of 1 to 8 bytes. */
static inline uint64_t cursor_number(struct cursor *cursor, size_t width)
{
    const uint8_t *bytes = cursor_take(cursor, width);
    uint64_t value = 0;
    for (size_t i = 0; bytes != NULL && i < width; i++) {
        value = value << 8 | bytes[cursor->big_endian ? i : width - 1 - i];
    }
    return value;
}

static inline uint8_t cursor_u8(struct cursor *cursor)
{
    return (uint8_t)cursor_number(cursor, 1);
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
    return (uint16_t)cursor_number(cursor, 2);
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    return (uint32_t)cursor_number(cursor, 4);
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    return cursor_number(cursor, 8);
}

#endif
