/* The report's own number formatting, against printf. */
#include "report/columns.h"
#include "unit/unit.h"

TEST(fixed_numbers_round_as_printf_does)
{
    uint64_t seed = 1;
    struct buffer ours = {0};
    for (int i = 0; i < 100000; i++) {
        static const double divisors[] = {1, 8, 200, 1000, 7e5, 1e-9};
        double value = random_next(&seed) % 100000 / divisors[i % 6];
        unsigned decimals = 1 + random_next(&seed) % 4;
        char expected[64];
        snprintf(expected, sizeof expected, " %8.*f", (int)decimals, value);
        column_fixed(&ours, value, decimals, 9);
        assert_string_equal((char *)ours.data, expected);
        buffer_consume(&ours, ours.size);
    }
    buffer_free(&ours);
}

TEST(wide_counts_keep_their_distance)
{
    struct buffer out = {0};
    column_count(&out, 7, 4);
    column_count(&out, UINT64_MAX, 4);
    column_suffix(&out, '+', 3, 4);
    column_suffix(&out, '/', 12345, 4);
    assert_string_equal((char *)out.data, "   7 18446744073709551615+3  /12345");
    buffer_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_numbers_round_as_printf_does),
        cmocka_unit_test(wide_counts_keep_their_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
