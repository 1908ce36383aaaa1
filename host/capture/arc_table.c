#include <math.h>

#include "base/cursor.h"
#include "capture/tables.h"

static void arc_table_add(const struct snapshot *snapshot, uint32_t sum, uint32_t caller,
                          uint64_t calls, struct capture *capture)
{
    capture_add_arc(capture, (struct capture_arc){
                                 .caller = snapshot_code_address(snapshot, caller),
                                 .callee = snapshot_code_address(snapshot, sum - caller),
                                 .calls = calls,
                             });
}

/* Flajolet and Martin, "Probabilistic Counting Algorithms for Data Base Applications", 1985. It is
 * within about 30%, and high for a handful, which does no harm in advice about a size. */
static double distinct_in_sketch(struct cursor *cursor)
{
    unsigned trailing_ones = 0;
    for (size_t i = 0; i < BAREPROF_SKETCH_WORDS; i++) {
        for (uint32_t bitmap = cursor_u32(cursor); (bitmap & 1) != 0; bitmap >>= 1) {
            trailing_ones++;
        }
    }
    return BAREPROF_SKETCH_WORDS / 0.77351 * exp2((double)trailing_ones / BAREPROF_SKETCH_WORDS);
}

bool arc_table_decode(const struct snapshot *snapshot, struct capture *capture, struct error *error)
{
    const struct buffer *table = &snapshot->tables[BAREPROF_TABLE_ARCS];
    struct cursor cursor = cursor_over(table->data, table->size);
    double lost_arcs = distinct_in_sketch(&cursor);
    uint64_t lost_calls = cursor_u64(&cursor);
    cursor_seek(&cursor, sizeof(struct bareprof_arcs_header));
    size_t slots = cursor_left(&cursor) / sizeof(struct bareprof_arc);
    if (slots == 0 || (slots & (slots - 1)) != 0) {
        return error_set(error, "the call table is damaged: %zu bytes is not a size it can have",
                         table->size);
    }

    for (size_t i = 0; i < slots; i++) {
        uint32_t sum = cursor_u32(&cursor);
        uint32_t caller = cursor_u32(&cursor);
        uint64_t calls = cursor_u64(&cursor) & ~((uint64_t)BAREPROF_ARC_TAKEN << 32);
        if (calls != 0 && sum != 0) {
            arc_table_add(snapshot, sum, caller, calls, capture);
        }
    }

    struct capture_facts *facts = &capture->facts;
    facts->features |= CAPTURE_HAS_CALLS;
    facts->arc_slots = slots;
    facts->lost_calls = lost_calls;
    if (lost_calls != 0) {
        /* With room for the estimate's error, and for the slots that always stay free. */
        double needed = (double)slots + 2 * fmin(lost_arcs, (double)lost_calls);
        facts->arc_slots_needed = (uint64_t)exp2(ceil(log2(needed)));
    }
    return true;
}
