/* What gmon_write writes, gmon_read reads back: every second and every call. */
#include <math.h>

#include "capture/gmon_write.h"
#include "unit/unit.h"

static const struct gmon_target small_target = {4, false};

static void add_sample(struct capture *capture, uint64_t pc, uint32_t period, uint64_t events)
{
    capture_add_sample(capture, (struct capture_sample){pc, 0, NO_INDEX, period, .events = events});
}

static void round_trip(const struct capture *capture, struct gmon_target target,
                       struct buffer *bytes, struct gmon_file *file)
{
    struct error error;
    assert_true(gmon_write(capture, target, 7, bytes, &error));
    assert_true(gmon_read(bytes->data, bytes->size, GMON_ANY_LAYOUT, target, file, &error));
    assert_int_equal(file->target.address_bytes, target.address_bytes);
}

static double seconds_below(const struct gmon_file *file, uint64_t end)
{
    double seconds = 0;
    VECTOR_FOR_EACH (const struct gmon_histogram, histogram, file->histograms) {
        for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
            if (gmon_bin_start(histogram, bin) < end) {
                seconds += (double)gmon_bin_count(histogram, bin) / histogram->rate;
            }
        }
    }
    return seconds;
}

/* GNU gprof takes ranges that are equal or apart, at one rate. */
static void assert_gnu_accepts(const struct gmon_file *file)
{
    for (size_t i = 1; i < file->histograms.count; i++) {
        const struct gmon_histogram *b = &file->histograms.items[i];
        const struct gmon_histogram *a = b - 1;
        assert_true((a->low == b->low && a->high == b->high) || a->high <= b->low);
        assert_int_equal(a->rate, b->rate);
        assert_int_equal(b->high - b->low, 2 * b->bin_count);
    }
}

TEST(random_captures_keep_their_time_at_every_address)
{
    for (uint64_t round = 0, seed = 1; round < 100; round++) {
        static const uint64_t regions[] = {0, 0x08000000, 0x20000000, 0xfff00000};
        struct capture capture;
        capture_init(&capture);
        capture.facts.timer_hz = round % 2 == 0 ? 32768 : 25000000;
        uint32_t period = (uint32_t)capture.facts.timer_hz / (3 + random_next(&seed) % 9000);
        for (int i = 0; i < 200; i++) {
            uint64_t pc = regions[random_next(&seed) % 4] + random_next(&seed) % 4000 * 2;
            uint64_t events = 1 + random_next(&seed) % (i % 50 == 0 ? 900000 : 20);
            add_sample(&capture, pc, period + (round % 3 == 0 ? (uint32_t)i % 3 : 0), events);
        }
        struct buffer bytes = {0};
        struct gmon_file file;
        round_trip(&capture, (struct gmon_target){round % 4 < 2 ? 4 : 8, round % 5 == 0}, &bytes,
                   &file);
        assert_gnu_accepts(&file);
        for (size_t i = 0; i < capture.samples.count; i += 23) {
            uint64_t end = capture.samples.items[i].pc + 2;
            double expected = 0;
            VECTOR_FOR_EACH (const struct capture_sample, sample, capture.samples) {
                expected += sample->pc < end ? (double)sample->events * sample->period : 0;
            }
            expected /= (double)capture.facts.timer_hz;
            assert_true(fabs(seconds_below(&file, end) - expected) * file.histograms.items->rate <
                        0.51);
        }
        gmon_file_free(&file);
        buffer_free(&bytes);
        capture_free(&capture);
    }
}

TEST(size_follows_the_data_and_counts_do_not_wrap)
{
    struct capture capture;
    capture_init(&capture);
    capture.facts = (struct capture_facts){.timer_hz = 1000, .firmware_id = 0x1122334455667788};
    for (uint64_t pc = 0x100; pc < 0x2100; pc += 2) {
        add_sample(&capture, pc, 1, pc == 0x1000 ? 1000000 : 1);
    }
    add_sample(&capture, 0xfffffffe, 1, 1);
    capture_add_arc(&capture, (struct capture_arc){0x110, 0x204, 10000000000});
    struct buffer bytes = {0};
    struct gmon_file file;
    round_trip(&capture, small_target, &bytes, &file);

    assert_true(bytes.size < 28000);
    assert_gnu_accepts(&file);
    assert_true(fabs(seconds_below(&file, UINT64_MAX) - 1004.096) < 1e-6);
    uint64_t calls = 0;
    VECTOR_FOR_EACH (const struct gmon_arc, arc, file.arcs) {
        assert_int_equal(arc->from, 0x110 - GMON_CALL_OFFSET);
        calls += arc->count;
    }
    assert_int_equal(calls, 10000000000);
    assert_memory_equal(bytes.data + 8, "bPrf\x88\x77\x66\x55\x07\0\0", 12);
    gmon_file_free(&file);
    buffer_free(&bytes);
    capture_free(&capture);
}

TEST(a_bin_stays_within_the_int_that_gnu_gprof_sums_it_in)
{
    struct capture capture;
    capture_init(&capture);
    capture.facts.timer_hz = 100000;
    add_sample(&capture, 0x100, 1, 30 * 86400 * UINT64_C(100000));
    struct buffer bytes = {0};
    struct gmon_file file;
    round_trip(&capture, small_target, &bytes, &file);
    double seconds = seconds_below(&file, UINT64_MAX);
    assert_true(fabs(seconds - 30 * 86400) < 0.01);
    assert_true(seconds * file.histograms.items->rate < INT32_MAX);
    gmon_file_free(&file);
    buffer_free(&bytes);
    capture_free(&capture);
}

TEST(the_order_of_arrival_changes_no_byte)
{
    struct buffer bytes[2] = {{0}};
    for (uint32_t way = 0; way < 2; way++) {
        struct capture capture;
        struct error error;
        capture_init(&capture);
        capture.facts.timer_hz = 32768;
        for (uint32_t step = 0; step < 300; step++) {
            uint32_t i = way == 0 ? step : 299 - step;
            add_sample(&capture, 0x100 + i % 50 * 2, 31 + i % 7, i + 1);
            capture_add_arc(&capture, (struct capture_arc){0x100 + i % 9 * 4, i % 11 * 4, i + 1});
        }
        assert_true(gmon_write(&capture, small_target, 1, &bytes[way], &error));
        capture_free(&capture);
    }
    assert_int_equal(bytes[0].size, bytes[1].size);
    assert_memory_equal(bytes[0].data, bytes[1].data, bytes[0].size);
    buffer_free(&bytes[0]);
    buffer_free(&bytes[1]);
}

TEST(absurd_counts_are_refused_before_they_fill_memory)
{
    struct capture capture;
    struct buffer bytes = {0};
    struct error error;
    capture_init(&capture);
    capture_add_arc(&capture, (struct capture_arc){0x110, 0x204, UINT64_MAX});
    assert_false(gmon_write(&capture, small_target, 0, &bytes, &error));
    add_sample(&capture, 0x100, 1000, UINT64_MAX);
    assert_false(gmon_write(&capture, small_target, 0, &bytes, &error));
    assert_true(bytes.size < 2000);
    buffer_free(&bytes);
    capture_free(&capture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_captures_keep_their_time_at_every_address),
        cmocka_unit_test(size_follows_the_data_and_counts_do_not_wrap),
        cmocka_unit_test(a_bin_stays_within_the_int_that_gnu_gprof_sums_it_in),
        cmocka_unit_test(the_order_of_arrival_changes_no_byte),
        cmocka_unit_test(absurd_counts_are_refused_before_they_fill_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
