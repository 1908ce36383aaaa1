#include "capture/ram_dump.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"

/* Bounds the work on a file that is full of false starts. */
#define MOST_CANDIDATES 1000

struct placed_image {
    const uint8_t *data;
    size_t size;
    uint64_t base;
};

/* The offset of the next magic number that a small version follows, or `size`. Text has none. */
static size_t next_candidate(const uint8_t *data, size_t size, size_t from)
{
    const size_t tail = 4 * sizeof(uint32_t);
    while (size >= tail && from <= size - tail) {
        const uint8_t *found =
            memchr(data + from + 1, BAREPROF_MAGIC >> 8 & 0xff, size - tail - from + 1);
        if (found == NULL) {
            break;
        }
        from = (size_t)(found - data) - 1;
        struct cursor cursor = cursor_over(data + from, tail);
        if (cursor_u32(&cursor) == BAREPROF_MAGIC && cursor_u32(&cursor) - 1 < 0xff) {
            return from;
        }
        from++;
    }
    return size;
}

bool ram_dump_recognize(const void *data, size_t size)
{
    return next_candidate(data, size, 0) < size;
}

static bool read_image(void *context, uint64_t address, void *data, size_t size,
                       struct error *error)
{
    const struct placed_image *image = context;
    struct cursor cursor = cursor_over(image->data, image->size);
    cursor_seek(&cursor, address - image->base);
    const uint8_t *bytes = cursor_take(&cursor, size);
    if (bytes == NULL) {
        return error_set(error,
                         "the image covers 0x%08" PRIx64 " to 0x%08" PRIx64 ", but the profile "
                         "also needs 0x%08" PRIx64 " to 0x%08" PRIx64 "; save all of RAM",
                         image->base, image->base + image->size, address, address + size);
    }
    memcpy(data, bytes, size);
    return true;
}

/* The address that the candidate gives as its own. */
static uint64_t own_address(const uint8_t *candidate)
{
    struct cursor cursor = cursor_over(candidate + offsetof(struct bareprof_control, address), 8);
    return cursor_u64(&cursor);
}

bool ram_dump_read(const void *data, size_t size, uint64_t address, struct snapshot *snapshot,
                   struct error *error)
{
    const uint8_t *bytes = data;
    size_t best = size;
    int best_score = -1;
    size_t offset = next_candidate(bytes, size, 0);
    for (int tried = 0; offset < size && tried < MOST_CANDIDATES; tried++) {
        /* The first packet of a dump, left on a stack, starts with the same three words. */
        uint64_t own = own_address(bytes + offset);
        struct placed_image image = {.data = bytes, .size = size, .base = own - offset};
        struct target_memory memory = {.context = &image, .read = read_image};
        bool valid = snapshot_read_control(snapshot, &memory, own, error);
        int score = 2 * (own == address) + valid;
        if (score > best_score) {
            best = offset;
            best_score = score;
        }
        offset = next_candidate(bytes, size, offset + 1);
    }
    if (best == size) {
        return error_set(error, "no control block of the runtime is in it");
    }
    uint64_t own = own_address(bytes + best);
    struct placed_image image = {.data = bytes, .size = size, .base = own - best};
    struct target_memory memory = {.context = &image, .read = read_image};
    return snapshot_read(snapshot, &memory, own, error);
}
