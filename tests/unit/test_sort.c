#include "base/memory.h"
#include "base/sort.h"
#include "base/string_map.h"
#include "unit/unit.h"

struct item {
    uint64_t key;
    uint32_t arrival;
};

static int compare_items(const void *left, const void *right)
{
    const struct item *a = left;
    const struct item *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->arrival, b->arrival);
}

TEST(sorts_stably_and_searches_as_a_plain_scan_does)
{
    uint64_t seed = 1;
    for (size_t count = 0; count < 300; count += 7) {
        struct item items[300];
        struct item expected[300];
        uint64_t mask = (uint64_t)random_next(&seed) << 32 | random_next(&seed);
        mask &= count % 2 ? UINT64_MAX : 0x8000000100000401U; /* few bits give many ties */
        for (uint32_t i = 0; i < count; i++) {
            uint64_t key = (uint64_t)random_next(&seed) << 32 | random_next(&seed);
            items[i] = expected[i] = (struct item){key & mask, i};
        }
        sort_by_key(items, count, sizeof *items);
        qsort(expected, count, sizeof *expected, compare_items);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(items[i].arrival, expected[i].arrival);
            size_t up_to = i + 1;
            while (up_to < count && items[up_to].key == items[i].key) {
                up_to++;
            }
            assert_int_equal(sorted_count_up_to(items, count, sizeof *items, items[i].key), up_to);
        }
    }
}

TEST(times_that_differ_only_by_rounding_tie)
{
    assert_true(longest_first(0.1 + 0.2) == longest_first(0.3));
    assert_true(longest_first(0.300001) < longest_first(0.3));
    assert_true(longest_first(1e-12) < longest_first(0));
}

TEST(a_string_map_keys_on_the_given_length)
{
    struct string_map map = {0};
    assert_int_equal(string_map_intern(&map, "step.part", 4, 7), 7);
    assert_int_equal(string_map_intern(&map, "step", 4, 8), 7);
    assert_int_equal(string_map_find(&map, "step.part", 9), NO_INDEX);
    string_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_stably_and_searches_as_a_plain_scan_does),
        cmocka_unit_test(times_that_differ_only_by_rounding_tie),
        cmocka_unit_test(a_string_map_keys_on_the_given_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
