/* A knapsack in which an item's size and worth depend on the others. Taking the densest first is
 * nearly right, but for the few pieces that are large beside the budget. So it is tried again with
 * each of those forced in, and with each left out. */
#include "report/faster/choice.h"

#include <string.h>

#include "base/memory.h"
#include "base/sort.h"

#define LARGE_PIECES 12
#define LARGE_PART 50    /* of the budget */
#define PASSES 2         /* a caller may be worth its move only once its callees have gone */
#define BLOCK_PADDING 8U /* before the veneers */

struct ranked_piece {
    uint64_t rank;
    uint32_t piece;
};

struct chooser {
    const struct pieces *pieces;
    VECTOR(struct ranked_piece) by_density;
    VECTOR(struct ranked_piece) by_time;
    bool *moved;       /* each piece's */
    uint32_t *callers; /* of each entry: the moved pieces that need its veneer */
    struct choice trial;
};

struct move {
    int64_t bytes;
    double worth;
};

static const struct piece_call *call_in(const struct pieces *pieces, const struct piece *piece,
                                        uint32_t i)
{
    return &pieces->calls.items[pieces->calls_by_callee.items[piece->calls_in.first + i]];
}

static void weigh_calls_out(const struct chooser *chooser, const struct piece *piece,
                            struct move *move)
{
    const struct pieces *pieces = chooser->pieces;
    for (uint32_t i = 0; i < piece->calls_out.count; i++) {
        const struct piece_call *call = &pieces->calls.items[piece->calls_out.first + i];
        move->bytes += call->near_bytes;
        if (chooser->moved[call->callee]) {
            move->worth += call->far_seconds;
        } else {
            move->worth -= call->far_seconds;
            move->bytes += call->far_bytes;
            move->bytes += chooser->callers[call->entry] == 0 ? pieces->veneer_bytes : 0;
        }
    }
}

/* A piece with several entries may free several veneers. Only one is counted on. */
static void weigh_calls_in(const struct chooser *chooser, const struct piece *piece,
                           struct move *move)
{
    bool called = false;
    for (uint32_t i = 0; i < piece->calls_in.count; i++) {
        const struct piece_call *call = call_in(chooser->pieces, piece, i);
        bool near = chooser->moved[call->caller];
        move->worth += near ? call->far_seconds : -call->far_seconds;
        move->bytes -= near ? call->far_bytes : 0;
        called |= near;
    }
    move->bytes -= called ? chooser->pieces->veneer_bytes : 0;
}

static void try_to_move(struct chooser *chooser, uint32_t index, uint64_t budget, bool forced)
{
    const struct pieces *pieces = chooser->pieces;
    const struct piece *piece = &pieces->list.items[index];
    struct choice *trial = &chooser->trial;
    if (chooser->moved[index] || trial->bytes + piece->bytes > budget + pieces->veneer_bytes) {
        return;
    }
    struct move move = {(int64_t)piece->bytes, piece->seconds};
    weigh_calls_out(chooser, piece, &move);
    weigh_calls_in(chooser, piece, &move);
    if (trial->bytes + (uint64_t)move.bytes > budget || (move.worth <= 0 && !forced)) {
        return;
    }
    chooser->moved[index] = true;
    for (uint32_t i = 0; i < piece->calls_out.count; i++) {
        chooser->callers[pieces->calls.items[piece->calls_out.first + i].entry]++;
    }
    VECTOR_PUSH(trial->pieces, index);
    trial->bytes += (uint64_t)move.bytes;
    trial->seconds += piece->seconds;
    trial->worth += move.worth;
}

static void fill(struct chooser *chooser, uint64_t budget, uint32_t first, uint32_t left_out,
                 struct choice *best)
{
    struct choice *trial = &chooser->trial;
    memset(chooser->moved, 0, chooser->pieces->list.count * sizeof *chooser->moved);
    memset(chooser->callers, 0, chooser->pieces->entry_count * sizeof *chooser->callers);
    trial->pieces.count = 0;
    trial->bytes = BLOCK_PADDING;
    trial->seconds = trial->worth = 0;
    if (first != NO_INDEX) {
        try_to_move(chooser, first, budget, true);
    }
    for (int pass = 0; pass < PASSES; pass++) {
        VECTOR_FOR_EACH (const struct ranked_piece, ranked, chooser->by_density) {
            if (ranked->piece != left_out) {
                try_to_move(chooser, ranked->piece, budget, false);
            }
        }
    }
    if (trial->worth > best->worth) {
        struct choice beaten = *best;
        *best = *trial;
        *trial = beaten;
    }
}

struct choice chooser_choose(struct chooser *chooser, uint64_t budget)
{
    struct choice best = {0};
    fill(chooser, budget, NO_INDEX, NO_INDEX, &best);
    size_t tried = 0;
    for (size_t i = 0; i < chooser->by_time.count && tried < LARGE_PIECES; i++) {
        uint32_t piece = chooser->by_time.items[i].piece;
        uint64_t bytes = chooser->pieces->list.items[piece].bytes;
        if (bytes <= budget && bytes > budget / LARGE_PART) {
            fill(chooser, budget, piece, NO_INDEX, &best);
            fill(chooser, budget, NO_INDEX, piece, &best);
            tried++;
        }
    }
    return best;
}

/* About half of a piece's veneers are shared with others, or not needed in the end. */
static double density_of(const struct pieces *pieces, const struct piece *piece)
{
    double bytes = (double)piece->bytes;
    for (uint32_t i = 0; i < piece->calls_out.count; i++) {
        const struct piece_call *call = &pieces->calls.items[piece->calls_out.first + i];
        bytes += call->near_bytes + (call->far_bytes + pieces->veneer_bytes) / 2.0;
    }
    return piece->seconds / bytes;
}

struct chooser *chooser_create(const struct pieces *pieces)
{
    struct chooser *chooser = memory_allocate(1, sizeof *chooser);
    chooser->pieces = pieces;
    chooser->moved = memory_allocate(pieces->list.count + 1, sizeof *chooser->moved);
    chooser->callers = memory_allocate(pieces->entry_count + 1, sizeof *chooser->callers);
    for (uint32_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.items[i];
        if (piece->seconds > 0 && piece->obstacle == PIECE_MOVABLE) {
            VECTOR_PUSH(chooser->by_density,
                        (struct ranked_piece){longest_first(density_of(pieces, piece)), i});
            VECTOR_PUSH(chooser->by_time, (struct ranked_piece){longest_first(piece->seconds), i});
        }
    }
    VECTOR_SORT_BY_KEY(chooser->by_density);
    VECTOR_SORT_BY_KEY(chooser->by_time);
    return chooser;
}

void chooser_destroy(struct chooser *chooser)
{
    VECTOR_FREE(chooser->by_density);
    VECTOR_FREE(chooser->by_time);
    VECTOR_FREE(chooser->trial.pieces);
    free(chooser->moved);
    free(chooser->callers);
    free(chooser);
}
