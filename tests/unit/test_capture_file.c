#include <math.h>

#include "unit.h"

#include "capture/capture_file.h"
#include "capture/capture_sections.h"

#define VERSION_OFFSET 12

static void fill(struct capture *capture, uint64_t seed, uint64_t timer_hz)
{
    capture_init(capture);
    capture->facts.timer_hz = capture->facts.timing_hz = timer_hz;
    capture->facts.lost_calls = 3;
    uint32_t task =
        capture_add_context(capture, &(struct capture_context){CAPTURE_TASK, seed, "blink", 1, 0});
    capture_add_rival(capture, (struct capture_rival){.number = 24, .core = 1});
    capture_add_handler_ticks(capture, 0, timer_hz / 100);
    capture_add_handler_ticks(capture, 1, timer_hz / 10);
    for (uint32_t i = 0; i < 40; i++) {
        uint32_t parent = i == 0 ? NO_INDEX : random_next(&seed) % (uint32_t)capture->frames.count;
        uint32_t frame = capture_add_frame(
            capture, (struct capture_frame){random_next(&seed), parent, CAPTURE_FRAME_CALL});
        capture_add_sample(capture, (struct capture_sample){.pc = random_next(&seed) % 8,
                                                            .context = i % 2 * task,
                                                            .caller = frame,
                                                            .period = (uint32_t)(timer_hz / 1000),
                                                            .events = 1 + i});
        capture_add_arc(capture, (struct capture_arc){random_next(&seed) % 4, i % 3, 1ULL << 33});
        capture_add_timing(capture, (struct capture_timing){.address = i % 4,
                                                            .hits = 1,
                                                            .own = i,
                                                            .total = i,
                                                            .minimum = i,
                                                            .mean = i,
                                                            .maximum = i});
    }
}

static struct buffer sample_file(uint64_t seed)
{
    struct capture capture;
    struct buffer bytes = {0};
    fill(&capture, seed, 1000000);
    capture_file_encode(&capture, &bytes);
    capture_free(&capture);
    return bytes;
}

static struct error refusal(const void *data, size_t size)
{
    struct capture capture;
    struct error error;
    capture_init(&capture);
    assert_false(capture_file_decode(data, size, &capture, &error));
    capture_free(&capture);
    return error;
}

TEST(a_capture_comes_back_whole)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct buffer bytes = sample_file(seed);
        struct buffer again = {0};
        struct capture capture;
        struct error error;
        capture_init(&capture);
        assert_true(capture_file_decode(bytes.data, bytes.size, &capture, &error));
        assert_int_equal(capture_events(&capture), 40 * 41 / 2);
        assert_int_equal(capture_calls(&capture), 40ULL << 33);
        assert_string_equal(capture.contexts.items[1].name, "blink");
        assert_int_equal(capture.contexts.items[1].core, 1);
        assert_int_equal(capture.rivals.items[0].number, 24);
        assert_int_equal(capture_handler_ticks(&capture, 1),
                         10 * capture_handler_ticks(&capture, 0));
        assert_int_not_equal(capture_handler_ticks(&capture, 0), 0);
        capture_file_encode(&capture, &again);
        assert_int_equal(again.size, bytes.size);
        assert_memory_equal(again.data, bytes.data, bytes.size);
        capture_free(&capture);
        buffer_free(&bytes);
        buffer_free(&again);
    }
}

TEST(every_cut_and_every_changed_byte_is_refused)
{
    struct buffer bytes = sample_file(1);
    for (size_t at = 0; at < bytes.size; at++) {
        struct error cut = refusal(bytes.data, at);
        assert_contains(cut.message, at <= 10 ? "not a bareprof capture" : "cut short");
        bytes.data[at] ^= 0x10;
        refusal(bytes.data, bytes.size);
        bytes.data[at] ^= 0x10;
    }
    buffer_free(&bytes);
}

TEST(converted_line_ends_are_named)
{
    struct buffer bytes = sample_file(1);
    struct buffer converted = {0};
    for (size_t at = 0; at < bytes.size; at++) {
        buffer_append(&converted, "\r", bytes.data[at] == '\n');
        buffer_append(&converted, &bytes.data[at], 1);
    }
    struct error error = refusal(converted.data, converted.size);
    assert_contains(error.message, "line ends");
    buffer_free(&bytes);
    buffer_free(&converted);
}

TEST(a_newer_version_is_refused_by_name)
{
    struct buffer bytes = sample_file(1);
    bytes.data[VERSION_OFFSET] = 3;
    struct error error = refusal(bytes.data, bytes.size);
    assert_contains(error.message, "format version 3, from a newer bareprof");
    buffer_free(&bytes);
}

static void put_section(struct buffer *bytes, const char *tag, const uint64_t *item, size_t words)
{
    buffer_append(bytes, tag, 4);
    buffer_put_number(bytes, 8 * words, 4);
    buffer_put_number(bytes, 1, 4);
    for (size_t i = 0; i < words; i++) {
        buffer_put_number(bytes, item[i], 8);
    }
}

TEST(later_kinds_and_fields_are_skipped)
{
    const uint64_t item[] = {0x100, 0x200, 7, 99};
    struct buffer bytes = {0};
    put_section(&bytes, "new!", item, 4);
    put_section(&bytes, "arcs", item, 4);
    put_section(&bytes, "arcs", item, 3);
    struct cursor cursor = cursor_over(bytes.data, bytes.size);
    struct capture capture;
    struct error error;
    capture_init(&capture);
    assert_true(capture_sections_read(&cursor, &capture, &error));
    assert_int_equal(capture.arcs.count, 1);
    assert_int_equal(capture_calls(&capture), 14);
    capture_free(&capture);
    buffer_free(&bytes);
}

TEST(a_sum_keeps_seconds_across_clocks)
{
    struct capture sum;
    struct capture slower;
    fill(&sum, 1, 16000000);
    fill(&slower, 2, 1000000);
    capture_merge(&sum, &slower);
    assert_true(fabs(capture_seconds(&sum) - 2 * 0.420) < 1e-9); /* of core 1; core 0 has 0.4 */
    assert_int_equal(capture_calls(&sum), 80ULL << 33);
    assert_int_equal(sum.contexts.count, 3);
    assert_int_equal(sum.rivals.count, 1);
    assert_int_equal(capture_handler_ticks(&sum, 0), 2 * 160000);
    assert_int_equal(capture_handler_ticks(&sum, 1), 2 * 1600000);
    assert_int_equal(sum.facts.lost_calls, 6);
    assert_int_equal(sum.timings.items[3].hits, 20);
    assert_true(sum.timings.items[3].maximum == 16 * 39);
    capture_free(&sum);
    capture_free(&slower);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capture_comes_back_whole),
        cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
        cmocka_unit_test(converted_line_ends_are_named),
        cmocka_unit_test(a_newer_version_is_refused_by_name),
        cmocka_unit_test(later_kinds_and_fields_are_skipped),
        cmocka_unit_test(a_sum_keeps_seconds_across_clocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
