/* Sorting by a number, in linear time, where qsort would dominate a run. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Stable. Each item starts with its key, a uint64_t. */
void sort_by_key(void *items, size_t count, size_t item_size);

#define VECTOR_SORT_BY_KEY(vector)                                                                 \
    sort_by_key((vector).items, (vector).count, sizeof *(vector).items)

/* A key that puts the longest time first. Numbers that are not negative order as their bits do, and
 * the lowest bits are only rounding. */
static inline uint64_t longest_first(double seconds)
{
    uint64_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    return ~((bits + (1U << 19)) >> 20);
}

/* How many of the sorted items have a key of `key` or less. */
static inline size_t sorted_count_up_to(const void *items, size_t count, size_t item_size,
                                        uint64_t key)
{
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        uint64_t found;
        memcpy(&found, (const char *)items + (low + half) * item_size, sizeof found);
        low += found <= key ? count - half : 0;
        count = half;
    }
    return low;
}

#define VECTOR_COUNT_UP_TO(vector, key)                                                            \
    sorted_count_up_to((vector).items, (vector).count, sizeof *(vector).items, key)

#endif
