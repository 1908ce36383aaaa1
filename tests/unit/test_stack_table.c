/* The runtime's stack table, compiled for the host, and read back by the host's decoder. */
#define BAREPROF_STACKS 1

#include <math.h>

#include "base/memory.h"
#include "capture/stack_table.h"
#include "stacks/eviction.c" /* NOLINT(bugprone-suspicious-include) */
#include "stacks/tree.c"     /* NOLINT(bugprone-suspicious-include) */
#include "unit/unit.h"

#define FUNCTION_BYTES 64U
#define MAX_DEPTH 40U

static uint64_t seed = 1;
static uint64_t table[BAREPROF_TREE_MAX_BYTES / 8];
static uint32_t table_bytes;

uint32_t bareprof_random(void)
{
    return random_next(&seed);
}

static void start(uint32_t bytes)
{
    memset(table, 0, sizeof table);
    table_bytes = bytes;
}

/* Returns whether the sample went in exactly. */
static bool add(uint32_t events, uint32_t pc, const uint32_t *callers, uint32_t depth,
                uint32_t root)
{
    uint32_t words[BAREPROF_STACK_CALLERS + MAX_DEPTH + 1] = {events, pc};
    memcpy(words + BAREPROF_STACK_CALLERS, callers, depth * sizeof *callers);
    words[BAREPROF_STACK_CALLERS + depth] = root;
    struct bareprof_tree tree;
    bareprof_tree_open(&tree, table, table_bytes);
    bareprof_tree_take(&tree, words, words + BAREPROF_STACK_CALLERS + depth);
    if (bareprof_tree_add(&tree)) {
        return true;
    }
    bareprof_tree_merge(&tree,
                        &(struct bareprof_vicinity){pc - pc % FUNCTION_BYTES, FUNCTION_BYTES});
    return false;
}

static bool try_decode(struct capture *capture, struct error *error)
{
    struct snapshot snapshot = {.control = {.timer.hz = 1000, .periods = {1}}};
    capture_init(capture);
    return stack_table_decode(&snapshot, table, table_bytes, capture, error);
}

static void decode(struct capture *capture)
{
    struct error error;
    assert_true(try_decode(capture, &error));
}

static uint64_t outermost(const struct capture *capture, const struct capture_sample *sample)
{
    uint32_t frame = sample->caller;
    while (capture->frames.items[frame].parent != NO_INDEX) {
        frame = capture->frames.items[frame].parent;
    }
    return capture->frames.items[frame].address;
}

TEST(a_stack_comes_back_with_its_kinds_of_frame)
{
    start(1024);
    const uint32_t callers[] = {0x201, 0x300, 0x401};
    assert_true(add(2, 0x100 | BAREPROF_PC_MASKED, callers, 3, 15 | BAREPROF_ROOT_CUT));
    assert_true(add(3, 0x100 | BAREPROF_PC_MASKED, callers, 3, 15 | BAREPROF_ROOT_CUT));
    struct capture capture;
    decode(&capture);

    assert_int_equal(capture.samples.count, 1);
    const struct capture_sample *sample = capture.samples.items;
    assert_int_equal(sample->pc, 0x100);
    assert_int_equal(sample->events, 5);
    assert_int_equal(sample->flags, CAPTURE_SAMPLE_LATE);
    assert_int_equal(capture.contexts.items[sample->context].id, 15);
    const struct capture_frame expected[] = {{0x200, 0, CAPTURE_FRAME_CALL},
                                             {0x300, 0, CAPTURE_FRAME_INTERRUPTED},
                                             {0x400, 0, CAPTURE_FRAME_CALL},
                                             {0, 0, CAPTURE_FRAME_CUT}};
    uint32_t frame = sample->caller;
    for (size_t i = 0; i < COUNT_OF(expected); i++, frame = capture.frames.items[frame].parent) {
        assert_int_equal(capture.frames.items[frame].address, expected[i].address);
        assert_int_equal(capture.frames.items[frame].kind, expected[i].kind);
    }
    assert_int_equal(frame, NO_INDEX);
    capture_free(&capture);
}

TEST(a_hot_loop_keeps_every_pc_while_there_is_room)
{
    start(8192);
    for (uint32_t i = 0; i < 4000; i++) {
        assert_true(add(1, 0x1000 + i % 200 * 2, (uint32_t[]){0x201 + i / 200 % 2 * 4}, 1, 0));
    }
    struct capture capture;
    decode(&capture);
    assert_int_equal(capture.samples.count, 400);
    VECTOR_FOR_EACH (const struct capture_sample, sample, capture.samples) {
        assert_int_equal(sample->events, 10);
        assert_int_equal(sample->flags, 0);
    }
    capture_free(&capture);
}

TEST(no_event_is_lost_at_any_size_depth_or_weight)
{
    const uint32_t sizes[] = {512, 520, 1024, 8192, BAREPROF_TREE_MAX_BYTES};
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        start(sizes[size]);
        uint64_t total = 0;
        for (int i = 0; i < 20000; i++) {
            uint32_t callers[MAX_DEPTH];
            for (uint32_t level = 0; level < MAX_DEPTH; level++) {
                callers[level] = 0x1000 + random_next(&seed) % 3;
            }
            uint32_t events = i % 100 == 0 ? random_next(&seed) % 2000000 + 1 : 1;
            add(events, random_next(&seed) % 8192, callers, random_next(&seed) % MAX_DEPTH,
                (uint32_t)i % 3);
            total += events;
        }
        struct capture capture;
        decode(&capture);
        assert_int_equal(capture_events(&capture), total);
        capture_free(&capture);
        for (size_t word = table_bytes / 8; word < COUNT_OF(table); word++) {
            assert_int_equal(table[word], 0);
        }
    }
}

TEST(a_count_does_not_wrap)
{
    start(1024);
    for (int i = 0; i < 10000; i++) {
        add(1U << 20, 0x100, (uint32_t[]){0x201}, 1, 0);
    }
    struct capture capture;
    decode(&capture);
    assert_int_equal(capture_events(&capture), UINT64_C(10000) << 20);
    capture_free(&capture);
}

#define RUNS 150
#define FUNCTIONS 120U
#define PHASES 3U

/* Three phases call the same functions, whose shares fall off steeply, by many routes. */
static void run_phases(double *phase_errors, double *function_errors)
{
    static const uint32_t lengths[PHASES] = {1000, 1500, 2500};
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        for (uint32_t i = 0; i < lengths[phase]; i++) {
            uint32_t function = random_next(&seed) % (random_next(&seed) % FUNCTIONS + 1);
            uint32_t callers[] = {0x9001 + random_next(&seed) % 16 * 4, 0x8001 + phase * 4};
            add(1, function * FUNCTION_BYTES + i % 8 * 2, callers, 2, 0);
            phase_errors[phase]--;
            function_errors[function]--;
        }
    }
}

TEST(a_full_table_is_unbiased_and_states_its_variance)
{
    double sums[PHASES + FUNCTIONS] = {0};
    double squares[PHASES + FUNCTIONS] = {0};
    double claimed = 0;
    for (int run = 0; run < RUNS; run++) {
        double errors[PHASES + FUNCTIONS] = {0};
        start(2048);
        run_phases(errors, errors + PHASES);
        struct capture capture;
        decode(&capture);
        VECTOR_FOR_EACH (const struct capture_sample, sample, capture.samples) {
            errors[(outermost(&capture, sample) - 0x8000) / 4] += (double)sample->events;
            errors[PHASES + sample->pc / FUNCTION_BYTES] += (double)sample->events;
            claimed += sample->merge_variance;
        }
        capture_free(&capture);
        for (size_t i = 0; i < COUNT_OF(errors); i++) {
            sums[i] += errors[i];
            squares[i] += errors[i] * errors[i];
        }
    }

    /* Rare functions are too skewed for a normal test, so they are checked as a group. */
    double actual = 0;
    double tail = 0;
    double tail_squares = 0;
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        if (i < PHASES + FUNCTIONS / 4) {
            assert_true(fabs(sums[i]) < 4 * sqrt(squares[i]));
        } else {
            tail += sums[i];
            tail_squares += squares[i];
        }
        actual += i >= PHASES ? squares[i] : 0;
    }
    assert_true(fabs(tail) < 4 * sqrt(tail_squares));
    assert_in_range(100 * claimed / actual, 90, 300);
}

TEST(a_damaged_table_is_refused)
{
    struct capture capture;
    struct error error;
    start(1024);
    add(1, 0x100, (uint32_t[]){0x201, 0x301}, 2, 0);
    struct bareprof_tree tree;
    bareprof_tree_open(&tree, table, table_bytes);
    tree.cells[1].links |= 3; /* the root's parent is now its own descendant */
    assert_false(try_decode(&capture, &error));
    assert_contains(error.message, "damaged at cell 4");
    capture_free(&capture);

    tree.header->touched = 1000;
    assert_false(try_decode(&capture, &error));
    assert_contains(error.message, "claims 1000 cells");
    capture_free(&capture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_comes_back_with_its_kinds_of_frame),
        cmocka_unit_test(a_hot_loop_keeps_every_pc_while_there_is_room),
        cmocka_unit_test(no_event_is_lost_at_any_size_depth_or_weight),
        cmocka_unit_test(a_count_does_not_wrap),
        cmocka_unit_test(a_full_table_is_unbiased_and_states_its_variance),
        cmocka_unit_test(a_damaged_table_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
