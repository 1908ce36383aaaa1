/* Properties of the graph and its trees, on seeded random profiles. */
#include <math.h>

#include "analysis/build.h"
#include "analysis/call_tree.h"
#include "base/memory.h"
#include "unit/unit.h"

#define SMALL 24U
#define assert_close(a, b) assert_true(fabs((a) - (b)) <= 1e-9 * (1 + fabs(b)))

struct fixture {
    struct image *image;
    struct capture capture;
    struct profile *profile;
};

static uint64_t address_of(uint32_t function)
{
    return 0x1000 + 16 * (uint64_t)function;
}

/* An ELF that is only a header, with functions from a list. */
static void open_functions(struct fixture *fixture, uint32_t count)
{
    static const uint8_t header[52] = {0x7f, 'E', 'L', 'F', 1, 1, 1, [16] = 2};
    struct error error;
    *fixture = (struct fixture){.image = image_open_memory("made", header, sizeof header, &error)};
    assert_non_null(fixture->image);
    struct image_function *functions = memory_allocate(count, sizeof *functions);
    for (uint32_t i = 0; i < count; i++) {
        functions[i].address = address_of(i);
        functions[i].name = string_format("f%u", i);
    }
    image_replace_functions(fixture->image, functions, count);
    for (uint32_t i = 0; i < count; i++) {
        free((char *)functions[i].name);
    }
    free(functions);
    capture_init(&fixture->capture);
    fixture->capture.facts.timer_hz = 1000;
}

static void add_sample(struct fixture *fixture, uint32_t function, uint32_t caller, uint64_t events)
{
    capture_add_sample(&fixture->capture, (struct capture_sample){.pc = address_of(function),
                                                                  .caller = caller,
                                                                  .period = 1,
                                                                  .events = events});
}

static void add_arc(struct fixture *fixture, uint32_t caller, uint32_t callee, uint64_t calls)
{
    capture_add_arc(&fixture->capture,
                    (struct capture_arc){address_of(caller) + 8, address_of(callee), calls});
}

static const struct profile *build(struct fixture *fixture)
{
    struct error error;
    fixture->profile = profile_build(fixture->image, &fixture->capture, NULL, &error);
    assert_non_null(fixture->profile);
    return fixture->profile;
}

static void close_fixture(struct fixture *fixture)
{
    profile_free(fixture->profile);
    capture_free(&fixture->capture);
    image_close(fixture->image);
}

/* Checks the order of the nodes, and that they hold each row's time. Returns how many there are. */
static size_t check_tree(const struct profile *profile, unsigned flags)
{
    struct call_tree tree;
    struct error error;
    assert_true(call_tree_build(profile, flags, &tree, &error));
    const struct call_node *nodes = tree.nodes.items;
    double *seconds = memory_allocate(profile->rows.count, sizeof *seconds);
    for (uint32_t i = 0; i < tree.nodes.count; i++) {
        double total = nodes[i].self;
        double longest = nodes[i].total;
        for (uint32_t child = i + 1; child < nodes[i].end; child = nodes[child].end) {
            assert_int_equal(nodes[child].parent, i);
            assert_true(nodes[child].total <= longest * (1 + 1e-6));
            longest = nodes[child].total;
            total += longest;
        }
        assert_close(nodes[i].total, total);
        uint32_t row = tree.frames.items[nodes[i].frame].row;
        if (row != NO_INDEX) {
            seconds[row] +=
                flags & CALL_TREE_BOTTOM_UP ? (nodes[i].depth == 1) * total : nodes[i].self;
        }
    }
    for (size_t row = 0; row < profile->rows.count; row++) {
        assert_close(seconds[row], profile->rows.items[row].self);
    }
    size_t count = tree.nodes.count;
    free(seconds);
    call_tree_free(&tree);
    return count;
}

TEST(cycles_are_the_rows_that_reach_each_other)
{
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round;
        struct fixture fixture;
        bool reaches[SMALL][SMALL] = {0};
        open_functions(&fixture, SMALL);
        for (uint32_t i = 0; i < SMALL + round % 20; i++) {
            uint32_t caller = random_next(&seed) % SMALL;
            uint32_t callee = random_next(&seed) % SMALL;
            add_arc(&fixture, caller, callee, 1 + random_next(&seed) % 100);
            add_sample(&fixture, callee, NO_INDEX, random_next(&seed) % 50);
            reaches[caller][callee] = true;
        }
        for (uint32_t step = 0; step < SMALL * SMALL * SMALL; step++) {
            uint32_t via = step / SMALL / SMALL;
            uint32_t from = step / SMALL % SMALL;
            reaches[from][step % SMALL] |= reaches[from][via] && reaches[via][step % SMALL];
        }

        const struct profile *profile = build(&fixture);
        const struct profile_row *rows = profile->rows.items;
        double at_roots = 0;
        for (uint32_t a = 0; a < SMALL; a++) {
            for (uint32_t b = 0; b < a; b++) {
                bool together = rows[a].cycle != NO_INDEX && rows[a].cycle == rows[b].cycle;
                assert_int_equal(together, reaches[a][b] && reaches[b][a]);
            }
            bool in_cycle = rows[a].cycle != NO_INDEX;
            uint64_t calls = in_cycle ? profile->cycles.items[rows[a].cycle].calls : rows[a].calls;
            at_roots += calls == 0 ? rows[a].total : 0;
        }
        assert_close(at_roots, profile->summary.firmware_seconds);
        check_tree(profile, 0);
        check_tree(profile, CALL_TREE_BOTTOM_UP);
        close_fixture(&fixture);
    }
}

TEST(a_measured_total_is_the_time_of_the_stacks_that_hold_the_row)
{
    for (uint64_t round = 0; round < 100; round++) {
        uint64_t seed = round;
        struct fixture fixture;
        double totals[6] = {0};
        open_functions(&fixture, COUNT_OF(totals));
        fixture.capture.facts.features = CAPTURE_HAS_STACKS;
        for (int sample = 0; sample < 40; sample++) {
            uint32_t frame = NO_INDEX;
            uint32_t function = 0;
            unsigned on_stack = 1;
            for (uint32_t depth = random_next(&seed) % 8; depth > 0; depth--) {
                frame = capture_add_frame(
                    &fixture.capture,
                    (struct capture_frame){address_of(function) + 8, frame, CAPTURE_FRAME_CALL});
                function = random_next(&seed) % COUNT_OF(totals);
                on_stack |= 1U << function;
            }
            add_sample(&fixture, function, frame, 3);
            for (size_t i = 0; i < COUNT_OF(totals); i++) {
                totals[i] += (on_stack >> i & 1) * 0.003;
            }
        }
        const struct profile *profile = build(&fixture);
        for (size_t i = 0; i < COUNT_OF(totals); i++) {
            assert_close(profile->rows.items[i].total, totals[i]);
        }
        check_tree(profile, 0);
        check_tree(profile, CALL_TREE_BOTTOM_UP);
        close_fixture(&fixture);
    }
}

TEST(a_chain_and_a_ring_100000_deep)
{
    const uint32_t count = 100000;
    for (uint32_t ring = 0; ring < 2; ring++) {
        struct fixture fixture;
        open_functions(&fixture, count);
        for (uint32_t i = 1; i < count; i++) {
            add_arc(&fixture, i - 1, i, 1);
            add_sample(&fixture, i, NO_INDEX, 1);
        }
        add_arc(&fixture, count - 1, ring ? 1 : count - 1, 1);
        const struct profile *profile = build(&fixture);
        assert_int_equal(profile->cycles.count, ring);
        assert_close(profile->rows.items[0].total, (count - 1) / 1000.0);
        check_tree(profile, 0);
        close_fixture(&fixture);
    }
}

TEST(a_graph_with_2_to_the_60_paths_gives_a_small_tree)
{
    const uint32_t count = 120;
    struct fixture fixture;
    open_functions(&fixture, count);
    for (uint32_t i = 2; i < count; i++) {
        add_arc(&fixture, i / 2 * 2 - 2, i, 1);
        add_arc(&fixture, i / 2 * 2 - 1, i, 2);
        add_sample(&fixture, i, NO_INDEX, 1);
    }
    assert_in_range(check_tree(build(&fixture), 0), count, 25000);
    close_fixture(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_are_the_rows_that_reach_each_other),
        cmocka_unit_test(a_measured_total_is_the_time_of_the_stacks_that_hold_the_row),
        cmocka_unit_test(a_chain_and_a_ring_100000_deep),
        cmocka_unit_test(a_graph_with_2_to_the_60_paths_gives_a_small_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
