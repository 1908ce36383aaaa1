#include <math.h>

#include "base/cursor.h"
#include "capture/format1/arcs.h"
#include "capture/tables.h"

#define COUNT_BYTES 6

static void arc_table_add(const struct snapshot *snapshot, uint32_t sum, uint32_t caller,
                          uint64_t calls, struct capture *capture)
{
    capture_add_arc(capture, (struct capture_arc){
                                 .caller = snapshot_code_address(snapshot, caller),
                                 .callee = snapshot_code_address(snapshot, sum - caller),
                                 .calls = calls,
                             });
}

/* Above the highest of n even hashes lies 1 / n of their range. It is within about 40%. */
static double distinct_below_highest(struct cursor *cursor)
{
    const double range = exp2(32) / BAREPROF_SKETCH_WORDS;
    double gaps = 0;
    for (size_t i = 0; i < BAREPROF_SKETCH_WORDS; i++) {
        gaps += 1 - fmod(cursor_u32(cursor), range) / range;
    }
    return BAREPROF_SKETCH_WORDS * BAREPROF_SKETCH_WORDS / gaps;
}

bool arc_table_decode(const struct snapshot *snapshot, struct capture *capture, struct error *error)
{
    const struct buffer *table = &snapshot->tables[BAREPROF_TABLE_ARCS];
    struct cursor cursor = cursor_over(table->data, table->size);
    double lost_arcs = snapshot->control.version == 1 ? format1_lost_arcs(&cursor)
                                                      : distinct_below_highest(&cursor);
    uint64_t lost_calls = cursor_number(&cursor, COUNT_BYTES);
    bool unprivileged = cursor_u16(&cursor) != 0;
    cursor_seek(&cursor, sizeof(struct bareprof_arcs_header));
    size_t slots = cursor_left(&cursor) / sizeof(struct bareprof_arc);
    if (slots == 0 || (slots & (slots - 1)) != 0) {
        return error_set(error, "the call table is damaged: %zu bytes is not a size it can have",
                         table->size);
    }

    for (size_t i = 0; i < slots; i++) {
        uint32_t sum = cursor_u32(&cursor);
        uint32_t caller = cursor_u32(&cursor);
        uint64_t calls = cursor_number(&cursor, COUNT_BYTES);
        cursor_u16(&cursor); /* the link */
        if (calls != 0 && sum != 0) {
            arc_table_add(snapshot, sum, caller, calls, capture);
        }
    }

    struct capture_facts *facts = &capture->facts;
    facts->features |= CAPTURE_HAS_CALLS | (unprivileged ? CAPTURE_CALLS_UNPRIVILEGED : 0);
    facts->arc_slots = slots;
    facts->lost_calls = lost_calls;
    if (lost_calls != 0) {
        /* With room for the estimate's error, and for slots that no hash leads to. */
        double needed = (double)slots + 2 * fmin(lost_arcs, (double)lost_calls);
        facts->arc_slots_needed = (uint64_t)exp2(ceil(log2(needed)));
    }
    return true;
}
