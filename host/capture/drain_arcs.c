#include "capture/drain_arcs.h"

#include <inttypes.h>
#include <string.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "capture/drain_read.h"

#define HEADER_BYTES sizeof(struct bareprof_arcs_header)
#define SLOT_BYTES sizeof(struct bareprof_arc)

enum {
    SLICE_BYTES = 8192,
    BRIDGED_BYTES = 128, /* cost about as much to read as another command does */
    MOST_PASSES = 3,
};

static struct buffer *copy_of(struct drain *drain)
{
    return &drain->window.snapshot.tables[BAREPROF_TABLE_ARCS];
}

/* With the link at the top. Neither ever goes down, and a free slot's tally is 0. */
static uint64_t tally(const uint8_t *slot)
{
    struct cursor cursor = cursor_over(slot + offsetof(struct bareprof_arc, count), 8);
    return cursor_u64(&cursor);
}

static uint32_t slots_used(const struct buffer *table)
{
    struct cursor cursor =
        cursor_over(table->data + offsetof(struct bareprof_arcs_header, used), 4);
    return cursor_u32(&cursor);
}

static uint32_t slots_known(const struct buffer *table)
{
    uint32_t known = 0;
    for (size_t slot = HEADER_BYTES; slot + SLOT_BYTES <= table->size; slot += SLOT_BYTES) {
        known += tally(table->data + slot) != 0;
    }
    return known;
}

static bool next_span(const uint8_t *slots, size_t end, size_t *start, size_t *size)
{
    size_t at = *start + *size;
    for (*size = 0; at + SLOT_BYTES <= end; at += SLOT_BYTES) {
        if (*size > 0 && at - (*start + *size) > BRIDGED_BYTES) {
            break;
        }
        if (tally(slots + at) != 0) {
            *start = *size == 0 ? at : *start;
            *size = at + SLOT_BYTES - *start;
        }
    }
    return *size > 0;
}

bool drain_arcs_next_span(const struct drain *drain, size_t *start, size_t *size)
{
    const struct buffer *table = &drain->window.snapshot.tables[BAREPROF_TABLE_ARCS];
    *start = MAX(*start, HEADER_BYTES);
    return next_span(table->data, table->size, start, size);
}

static enum drain_motion header_motion(size_t offset)
{
    return offset == offsetof(struct bareprof_arcs_header, lost) ? DRAIN_GROWS : DRAIN_STEADY;
}

static enum drain_motion slot_motion(size_t offset)
{
    return offset % SLOT_BYTES == offsetof(struct bareprof_arc, count) ? DRAIN_GROWS : DRAIN_STEADY;
}

/* Reads the header or a span of slots into the copy. */
static bool update(struct drain *drain, size_t start, size_t size, bool still, struct error *error)
{
    uint8_t *known = copy_of(drain)->data + start;
    drain_motion_test *motion_at = start == 0 ? header_motion : slot_motion;
    uint64_t address = drain_table_address(&drain->control, BAREPROF_TABLE_ARCS) + start;
    struct buffer seen = {0};
    bool ok = drain_read(drain->memory, address, size, still ? NULL : motion_at, &seen, error);

    /* Zeros that came twice running. */
    bool shrank = ok && start == 0 && slots_used(&seen) + 2 < slots_known(copy_of(drain));
    for (size_t slot = 0; ok && start != 0 && slot < size; slot += SLOT_BYTES) {
        shrank |= tally(seen.data + slot) < tally(known + slot);
    }
    ok = ok && (!shrank || error_set(error, "the counts of calls have gone down"));
    if (ok) {
        memcpy(known, seen.data, size);
    }
    buffer_free(&seen);
    return ok;
}

static bool update_known(struct drain *drain, bool still, struct error *error)
{
    struct buffer *table = copy_of(drain);
    buffer_extend(table, drain->control.tables[BAREPROF_TABLE_ARCS].bytes - table->size);
    bool ok = update(drain, 0, HEADER_BYTES, still, error);
    for (size_t start = 0, size = 0; ok && drain_arcs_next_span(drain, &start, &size);) {
        ok = update(drain, start, size, still, error);
    }
    return ok;
}

static bool search_slice(struct drain *drain, bool still, struct error *error)
{
    const struct buffer *table = copy_of(drain);
    size_t slot_bytes = table->size - HEADER_BYTES;
    size_t first = HEADER_BYTES + (size_t)(drain->arc_bytes_searched % slot_bytes);
    size_t length = MIN(table->size - first, SLICE_BYTES);
    uint64_t address = drain_table_address(&drain->control, BAREPROF_TABLE_ARCS) + first;
    uint8_t slice[SLICE_BYTES];
    bool ok = drain_read_unchecked(drain->memory, address, slice, length, error);
    for (size_t slot = 0; ok && slot + SLOT_BYTES <= length; slot += SLOT_BYTES) {
        if (tally(table->data + first + slot) != 0) {
            memset(slice + slot, 0, SLOT_BYTES);
        }
    }
    for (size_t start = 0, size = 0; ok && next_span(slice, length, &start, &size);) {
        ok = update(drain, first + start, size, still, error);
    }
    drain->arc_bytes_searched += ok ? length : 0;
    drain->arcs_surveyed |= drain->arc_bytes_searched >= slot_bytes;
    return ok;
}

static bool lacks_arcs(struct drain *drain)
{
    bool lacks = slots_known(copy_of(drain)) < slots_used(copy_of(drain));
    drain->arcs_surveyed |= !lacks;
    return lacks;
}

static bool has_arcs(const struct drain *drain)
{
    return drain->control.tables[BAREPROF_TABLE_ARCS].bytes > HEADER_BYTES;
}

bool drain_arcs_refresh(struct drain *drain, struct error *error)
{
    if (!has_arcs(drain)) {
        return true;
    }
    bool ok = update_known(drain, false, error) &&
              (!lacks_arcs(drain) || search_slice(drain, false, error));
    if (ok) {
        lacks_arcs(drain);
    }
    return ok;
}

bool drain_arcs_read_all(struct drain *drain, bool still, struct error *error)
{
    if (!has_arcs(drain)) {
        return true;
    }
    const struct buffer *table = copy_of(drain);
    bool ok = update_known(drain, still, error);
    uint64_t end = drain->arc_bytes_searched + (table->size - HEADER_BYTES) * MOST_PASSES;
    while (ok && lacks_arcs(drain) && drain->arc_bytes_searched < end) {
        ok = search_slice(drain, still, error);
    }

    /* `used` runs ahead for good when a claim of a slot is preempted. */
    uint32_t known = slots_known(table);
    uint32_t used = slots_used(table);
    return ok && (used <= known + known / 8 + 2 ||
                  error_set(error, "the table of calls shows %" PRIu32 " of its %" PRIu32 " arcs",
                            known, used));
}
