#include "capture/stack_table.h"

#include <inttypes.h>

#include "bareprof_stacks_format.h"
#include "base/cursor.h"
#include "base/memory.h"

#define WORD_BYTES 4U

/* The frame that a stack's outermost caller hangs from. */
static uint32_t add_root(struct capture *capture, uint32_t root)
{
    if (!(root & BAREPROF_ROOT_CUT)) {
        return NO_INDEX;
    }
    return capture_add_frame(capture,
                             (struct capture_frame){.parent = NO_INDEX, .kind = CAPTURE_FRAME_CUT});
}

static uint32_t add_caller(struct capture *capture, uint32_t parent, uint32_t word,
                           uint64_t address)
{
    uint32_t kind = word & BAREPROF_CALLER_RETURNS ? CAPTURE_FRAME_CALL : CAPTURE_FRAME_INTERRUPTED;
    return capture_add_frame(capture, (struct capture_frame){address, parent, kind});
}

/* ---- The tree ---- */

struct cell {
    struct bareprof_cell raw;
    bool placed; /* the next two are known */
    uint32_t frame;
    uint32_t tag;
};

struct tree {
    const struct snapshot *snapshot;
    struct capture *capture;
    struct cell *cells; /* from 1 */
    uint32_t count;
    uint32_t *path;
};

static uint32_t spread_of(const struct cell *cell)
{
    return (cell->raw.links & BAREPROF_SPREAD_MASK) >> BAREPROF_SPREAD_SHIFT;
}

/* Gives a frame to a caller's cell and to all above it. False if they lead to no root. */
static bool place_callers(struct tree *tree, uint32_t index)
{
    uint32_t length = 0;
    do {
        if (index == 0 || index > tree->count || length == tree->count) {
            return false;
        }
        struct cell *cell = &tree->cells[index];
        if (cell->raw.count == 0 || spread_of(cell) != 0) {
            return false;
        }
        tree->path[length++] = index;
        index = cell->placed ? 0 : BAREPROF_CELL_PARENT(cell->raw.links);
    } while (index != 0);

    struct cell *outer = &tree->cells[tree->path[--length]];
    if (!outer->placed) {
        outer->frame = add_root(tree->capture, outer->raw.word);
        outer->tag = outer->raw.word & ~BAREPROF_ROOT_CUT;
        outer->placed = true;
    }
    while (length > 0) {
        struct cell *cell = &tree->cells[tree->path[--length]];
        uint32_t word = cell->raw.word;
        uint64_t address = snapshot_code_address(tree->snapshot, word & ~BAREPROF_CALLER_RETURNS);
        cell->frame = add_caller(tree->capture, outer->frame, word, address);
        cell->tag = outer->tag;
        cell->placed = true;
        outer = cell;
    }
    return true;
}

/* A lottery adds the loser's events times the sum to the winner's variance. The sums are not kept:
 * they were at most today's count, and seldom above four times the winnings, since only light
 * samples are drawn. */
static double merge_variance(const struct cell *cell)
{
    uint32_t spread = spread_of(cell);
    if (spread < BAREPROF_SPREAD_FIRST_SIZE) {
        return 0;
    }
    double won = MIN(BAREPROF_SPREAD_SIZE(spread), cell->raw.count);
    return won * MIN(4 * won, cell->raw.count);
}

static bool add_sample(struct tree *tree, uint32_t index, struct error *error)
{
    const struct cell *cell = &tree->cells[index];
    uint32_t parent = BAREPROF_CELL_PARENT(cell->raw.links);
    if (cell->raw.count == 0 || !place_callers(tree, parent)) {
        return error_set(error,
                         "the stack table is damaged at cell %" PRIu32
                         "; something may have overwritten the profiler's RAM",
                         index);
    }
    struct capture_sample sample;
    if (!snapshot_sample(tree->snapshot, cell->raw.word, tree->cells[parent].tag, tree->capture,
                         &sample, error)) {
        return false;
    }
    sample.caller = tree->cells[parent].frame;
    sample.events = cell->raw.count;
    sample.flags |= spread_of(cell) != BAREPROF_SPREAD_EXACT ? CAPTURE_SAMPLE_MERGED : 0U;
    sample.merge_variance = merge_variance(cell);
    capture_add_sample(tree->capture, sample);
    return true;
}

bool stack_table_decode(const struct snapshot *snapshot, const void *bytes, size_t size,
                        struct capture *capture, struct error *error)
{
    if (size < BAREPROF_TREE_MIN_BYTES || size > BAREPROF_TREE_MAX_BYTES) {
        return error_set(error, "a stack table cannot have %zu bytes; the control block is damaged",
                         size);
    }
    struct cursor cursor = cursor_over(bytes, size);
    struct tree decoded = {.snapshot = snapshot, .capture = capture, .count = cursor_u16(&cursor)};
    cursor_seek(&cursor, BAREPROF_TREE_CELLS_OFFSET(size));
    if (decoded.count > cursor_left(&cursor) / sizeof(struct bareprof_cell)) {
        return error_set(error,
                         "the stack table claims %" PRIu32 " cells, more than fit in it; something "
                         "may have overwritten the profiler's RAM",
                         decoded.count);
    }

    decoded.cells = memory_allocate(decoded.count + 1, sizeof *decoded.cells);
    decoded.path = memory_allocate(decoded.count + 1, sizeof *decoded.path);
    for (uint32_t index = 1; index <= decoded.count; index++) {
        struct bareprof_cell *raw = &decoded.cells[index].raw;
        raw->word = cursor_u32(&cursor);
        raw->count = cursor_u32(&cursor);
        raw->links = cursor_u32(&cursor);
    }
    bool ok = true;
    for (uint32_t index = 1; ok && index <= decoded.count; index++) {
        ok = spread_of(&decoded.cells[index]) == 0 || add_sample(&decoded, index, error);
    }
    free(decoded.cells);
    free(decoded.path);
    return ok;
}

/* ---- A record ---- */

static uint32_t word_at(struct cursor *cursor, size_t index)
{
    cursor_seek(cursor, index * WORD_BYTES);
    return cursor_u32(cursor);
}

bool stack_record_decode(const void *payload, size_t size, struct capture *raw,
                         struct capture_sample *sample, struct error *error)
{
    if (size % WORD_BYTES != 0 || size / WORD_BYTES <= BAREPROF_STACK_CALLERS) {
        return error_set(error, "a stack record cannot have %zu bytes", size);
    }
    struct cursor cursor = cursor_over(payload, size);
    size_t index = size / WORD_BYTES - 1;
    uint32_t root = word_at(&cursor, index);
    uint32_t frame = add_root(raw, root);
    while (index-- > BAREPROF_STACK_CALLERS) {
        uint32_t word = word_at(&cursor, index);
        frame = add_caller(raw, frame, word, word & ~BAREPROF_CALLER_RETURNS);
    }
    *sample = (struct capture_sample){
        .pc = word_at(&cursor, BAREPROF_STACK_PC),
        .context = root & ~BAREPROF_ROOT_CUT,
        .caller = frame,
        .events = word_at(&cursor, BAREPROF_STACK_EVENTS),
    };
    return true;
}
