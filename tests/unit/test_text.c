#include <stdlib.h>
#include <utf8proc.h>

#include "report/text.h"
#include "unit/unit.h"

static void assert_within(const char *text, size_t columns, const char *expected, size_t used)
{
    struct buffer out = {0};
    assert_int_equal(text_put_within(&out, text, columns), used);
    assert_string_equal((char *)out.data, expected);
    buffer_free(&out);
}

TEST(names_are_cut_between_characters)
{
    assert_within("abcdef", 6, "abcdef", 6);
    assert_within("abcdefg", 6, "abc...", 6);
    assert_within("abcdefg", 2, "..", 2);
    assert_within("a\xe8\xa8\x88\xe6\xb8\xacxyz", 7, "a\xe8\xa8\x88...",
                  6); /* two wide characters */
    assert_within("ab\xffxyz", 8, "ab...", 5);
}

TEST(whatever_could_steer_a_terminal_is_spelled_out)
{
    assert_within("\033[0m\r\x7f", 0, "\\x1b[0m\\x0d\\x7f", 15);
    assert_within("\xc2\x9b", 0, "\\xc2\\x9b", 8);           /* CSI as one character */
    assert_within("\xc0\xbc", 0, "\\xc0\\xbc", 8);           /* an overlong "<" */
    assert_within("\xed\xa0\x80", 0, "\\xed\\xa0\\x80", 12); /* a surrogate */
    assert_within("\xc3", 0, "\\xc3", 4);
}

TEST(source_keeps_its_tabs_and_its_length)
{
    struct buffer out = {0};
    text_put_source(&out, "\ta\0b\t\xc3\xa9", 6);
    assert_string_equal((char *)out.data, "\ta\\x00b\t\\xc3");
    buffer_free(&out);
}

TEST(any_bytes_become_printable_utf8_that_fits)
{
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char bytes[12] = {0};
        for (size_t i = 0; i + 1 < sizeof bytes; i++) {
            bytes[i] = (char)(1 + random_next(&seed) % 255);
        }
        size_t columns = 1 + random_next(&seed) % 40;
        struct buffer out = {0};
        size_t claimed = text_put_within(&out, bytes, columns);
        size_t used = 0;
        for (size_t at = 0; at < out.size;) {
            int32_t code;
            utf8proc_ssize_t size = utf8proc_iterate(out.data + at, -1, &code);
            assert_true(size > 0 && code >= ' ' && (code < 0x7f || code > 0x9f));
            used += (size_t)utf8proc_charwidth(code);
            at += (size_t)size;
        }
        assert_int_equal(claimed, used);
        assert_true(used <= columns);
        buffer_free(&out);
    }
}

TEST(times_take_a_unit_that_fits)
{
    assert_string_equal(text_time(0).text, "0 s");
    assert_string_equal(text_time(3600).text, "3600 s");
    assert_string_equal(text_time(0.9996).text, "1.00 s");
    assert_string_equal(text_time(0.9994).text, "999 ms");
    assert_string_equal(text_time(0.009996).text, "10.0 ms");
    assert_string_equal(text_time(-0.000031).text, "-31.0 us");
    assert_string_equal(text_time(2.5e-10).text, "0.25 ns");
}

TEST(counts_are_grouped)
{
    assert_string_equal(text_count(999).text, "999");
    assert_string_equal(text_count(1000).text, "1,000");
    assert_string_equal(text_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_cut_between_characters),
        cmocka_unit_test(whatever_could_steer_a_terminal_is_spelled_out),
        cmocka_unit_test(source_keeps_its_tabs_and_its_length),
        cmocka_unit_test(any_bytes_become_printable_utf8_that_fits),
        cmocka_unit_test(times_take_a_unit_that_fits),
        cmocka_unit_test(counts_are_grouped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
