#include "capture/drain_ring.h"

#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/drain_read.h"

#define WORD_BYTES 4u
#define SAMPLE_BYTES 8u
#define REGION_SHIFT 16

/* A second read would double what a sample costs the probe. So one read is believed if all of it is
 * plain samples whose tags, with their regions of code, two reads have agreed on before. Zeros,
 * junk and repeated words are none of those. `learn` makes them familiar. */
static bool is_familiar(struct drain *drain, const struct buffer *words, bool learn)
{
    bool familiar = words->size % SAMPLE_BYTES == 0;
    struct cursor cursor = cursor_over(words->data, words->size);
    cursor_seek(&cursor, words->size % SAMPLE_BYTES);
    while (cursor_left(&cursor) > 0) {
        uint32_t pc = cursor_u32(&cursor);
        uint32_t tag = cursor_u32(&cursor);
        if (learn && BAREPROF_KIND_OF(tag) == BAREPROF_KIND_SAMPLE) {
            index_map_intern(&drain->familiar, tag, pc >> REGION_SHIFT, 0);
        }
        familiar &= pc != 0 && pc != tag &&
                    index_map_find(&drain->familiar, tag, pc >> REGION_SHIFT) != NO_INDEX;
    }
    return familiar;
}

/* Calls `read` on the one or two stretches of memory that hold the words. */
static bool read_words(struct drain *drain, uint32_t from, uint32_t end, bool confirm,
                       struct buffer *words, struct error *error)
{
    uint32_t ring_words = drain->control.tables[BAREPROF_TABLE_RING].bytes / WORD_BYTES;
    uint64_t ring = drain_table_address(&drain->control, BAREPROF_TABLE_RING);
    bool ok = true;
    for (uint32_t at = from; ok && at != end;) {
        uint32_t count = MIN(end - at, ring_words - at % ring_words);
        uint64_t address = ring + (uint64_t)(at % ring_words) * WORD_BYTES;
        uint8_t *bytes = words->data + (size_t)(at - from) * WORD_BYTES;
        size_t size = (size_t)count * WORD_BYTES;
        ok = confirm ? drain_confirm(drain->memory, address, bytes, size, NULL, error)
                     : drain_read_unchecked(drain->memory, address, bytes, size, error);
        at += count;
    }
    return ok;
}

static bool ends_in_tag(const struct buffer *words)
{
    return memcmp(words->data + words->size - WORD_BYTES, &(uint32_t){0}, WORD_BYTES) != 0;
}

bool drain_ring_read(struct drain *drain, uint32_t end, struct error *error)
{
    struct bareprof_control control = drain->window.snapshot.control;
    control.ring.head = end;
    uint32_t from = ring_reader_wants(&drain->window.ring, &control);
    if (from == end) {
        return true;
    }
    struct buffer words = {0};
    buffer_extend(&words, (size_t)(end - from) * WORD_BYTES);
    bool ok = read_words(drain, from, end, false, &words, error);
    if (ok && !is_familiar(drain, &words, false)) {
        ok = read_words(drain, from, end, true, &words, error) &&
             (ends_in_tag(&words) || error_set(error, "the ring reads as zeros"));
        is_familiar(drain, &words, ok);
    }
    ok = ok && ring_reader_feed(&drain->window.ring, from, words.data, words.size, true, error);
    drain->fill = (double)words.size / control.tables[BAREPROF_TABLE_RING].bytes;
    buffer_free(&words);
    return ok;
}
