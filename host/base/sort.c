#include "base/sort.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

#define DIGIT_BITS 11U
#define DIGITS (1U << DIGIT_BITS)

static uint64_t key_at(const uint8_t *items, size_t index, size_t item_size)
{
    uint64_t key;
    memcpy(&key, items + index * item_size, sizeof key);
    return key;
}

static void distribute(const uint8_t *from, uint8_t *to, size_t count, size_t item_size,
                       unsigned shift)
{
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        next[(key_at(from, i, item_size) >> shift) % DIGITS + 1]++;
    }
    for (size_t digit = 1; digit < DIGITS; digit++) {
        next[digit] += next[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *place = to + next[(key_at(from, i, item_size) >> shift) % DIGITS]++ * item_size;

        /* An item that holds a uint64_t is whole words, and these copies need no call. */
        for (size_t at = 0; at < item_size; at += sizeof(uint32_t)) {
            memcpy(place + at, from + i * item_size + at, sizeof(uint32_t));
        }
    }
}

void sort_by_key(void *items, size_t count, size_t item_size)
{
    uint64_t varying = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        uint64_t before = key_at(items, i - 1, item_size);
        uint64_t key = key_at(items, i, item_size);
        varying |= before ^ key;
        sorted &= before <= key;
    }
    if (sorted) {
        return;
    }

    uint8_t *spare = memory_resize(NULL, count, item_size);
    uint8_t *from = items;
    for (unsigned shift = 0; shift < 64; shift++) {
        if (varying >> shift & 1) {
            uint8_t *to = from == spare ? items : spare;
            distribute(from, to, count, item_size, shift);
            from = to;
            shift += DIGIT_BITS - 1;
        }
    }
    if (from == spare) {
        memcpy(items, spare, count * item_size);
    }
    free(spare);
}
