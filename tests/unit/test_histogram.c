/* The runtime's histogram, compiled for the host, and read back by the host's decoder. */
#include <math.h>

#include "unit.h"

#include "capture/tables.h"
#include "histogram.c" /* NOLINT(bugprone-suspicious-include): the runtime has no host library */

#define FUNCTION_BYTES 200u

static uint64_t seed;

struct bareprof_entry bareprof_samples[BAREPROF_HISTOGRAM_BYTES / 8];

struct table {
    uint64_t events;
    struct capture capture;
};

static void table_open(struct table *table)
{
    *table = (struct table){0};
    memset(bareprof_samples, 0, sizeof bareprof_samples);
    bareprof_histogram_forget();
}

static void add(struct table *table, uint32_t pc, uint32_t tag, uint32_t events)
{
    if (events == 1) {
        bareprof_histogram_add_one(pc, tag, random_next(&seed));
    } else {
        bareprof_histogram_add(pc, tag, events, random_next(&seed));
    }
    table->events += events;
    bareprof_histogram_weigh((uint32_t)table->events);
}

static void decode(struct table *table)
{
    struct snapshot snapshot = {.control = {.timer.hz = 1000000, .periods = {1000, 100}}};
    struct error error;
    capture_init(&table->capture);
    assert_true(histogram_table_decode(&snapshot, bareprof_samples, sizeof bareprof_samples,
                                       (uint32_t)table->events, &table->capture, &error));
}

static uint64_t events_between(const struct table *table, uint32_t start, uint32_t end)
{
    uint64_t events = 0;
    VECTOR_FOR_EACH (const struct capture_sample, sample, table->capture.samples) {
        events += sample->pc >= start && sample->pc < end ? sample->events : 0;
    }
    return events;
}

/* Some 20,000 different PCs, the low ones far more often. */
static uint32_t skewed_pc(void)
{
    uint32_t limit = 20000U >> random_next(&seed) % 8;
    return 2 * (random_next(&seed) % limit);
}

TEST(pcs_and_tags_are_exact_while_there_is_room)
{
    static struct table table;
    table_open(&table);
    for (uint32_t round = 0; round < 300; round++) {
        for (uint32_t i = 0; i <= round % 100; i++) {
            add(&table, 2 * i, 0, 1);
            add(&table, 2 * i, 15, 1);
        }
    }
    decode(&table);
    assert_int_equal(table.capture.samples.count, 200);
    VECTOR_FOR_EACH (const struct capture_sample, sample, table.capture.samples) {
        assert_int_equal(sample->events, 3 * (100 - sample->pc / 2));
        assert_int_equal(sample->flags, 0);
    }
    capture_free(&table.capture);
}

TEST(two_pcs_with_one_key_stay_apart)
{
    static struct table table;
    table_open(&table);
    const uint32_t tag = 15;
    const uint32_t twin = BAREPROF_KEY(0U, tag);
    for (uint32_t i = 0; i < 90; i++) {
        add(&table, i % 3 == 0 ? 0 : twin, i % 3 == 0 ? 0 : tag, 1);
    }
    decode(&table);
    assert_int_equal(events_between(&table, 0, 2), 30);
    assert_int_equal(events_between(&table, twin, twin + 2), 60);
    capture_free(&table.capture);
}

TEST(a_full_table_keeps_the_total_and_has_no_bias)
{
    enum {
        RUNS = 60,
        FUNCTIONS = 40000 / FUNCTION_BYTES
    };
    static struct table table;
    double errors[FUNCTIONS] = {0};
    double squares[FUNCTIONS] = {0};
    for (unsigned run = 0; run < RUNS; run++) {
        double true_events[FUNCTIONS] = {0};
        table_open(&table);
        for (unsigned i = 0; i < 20000; i++) {
            /* The second half runs the code the other way round, so nothing early may stick. */
            uint32_t pc = i < 10000 ? skewed_pc() : 39998 - skewed_pc();
            uint32_t events = i % 100 == 0 ? 7 : 1;
            add(&table, pc, i % 16 == 0 ? 11 : 0, events);
            true_events[pc / FUNCTION_BYTES] += events;
        }
        decode(&table);
        assert_int_equal(capture_events(&table.capture), table.events);
        for (uint32_t f = 0; f < FUNCTIONS; f++) {
            double error =
                (double)events_between(&table, f * FUNCTION_BYTES, (f + 1) * FUNCTION_BYTES) -
                true_events[f];
            errors[f] += error;
            squares[f] += error * error;
        }
        capture_free(&table.capture);
    }

    /* With no bias, each function's summed error over its root of squares is a standard normal. */
    double chi_square = 0;
    for (uint32_t f = 0; f < FUNCTIONS; f++) {
        chi_square += errors[f] * errors[f] / squares[f];
    }
    assert_true(chi_square < FUNCTIONS + 4 * sqrt(2.0 * FUNCTIONS));
}

TEST(small_hot_functions_in_one_line_stay_apart_in_a_full_table)
{
    static struct table table;
    table_open(&table);
    const uint32_t hot = 0x80000;
    for (unsigned i = 0; i < 100000; i++) {
        add(&table, i < 20000 || i % 5 == 0 ? skewed_pc() : hot + 2 * (random_next(&seed) % 32), 0,
            1);
    }
    decode(&table);
    for (uint32_t start = hot; start < hot + 64; start += 16) {
        assert_in_range(events_between(&table, start, start + 16), 16000 - 2200, 16000 + 2200);
    }
    capture_free(&table.capture);
}

TEST(counts_never_wrap)
{
    static struct table table;
    table_open(&table);
    for (unsigned i = 0; i < 2000000; i++) {
        add(&table, 0x100, 0, 3000);
        add(&table, 0x200, 0, i % 2);
        add(&table, 0x300, 0, 1000);
    }
    decode(&table);
    assert_int_equal(capture_events(&table.capture), 8001000000);
    assert_in_range(events_between(&table, 0x100, 0x102), 5940000000, 6060000000);
    assert_in_range(events_between(&table, 0x200, 0x202), 990000, 1010000);
    capture_free(&table.capture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pcs_and_tags_are_exact_while_there_is_room),
        cmocka_unit_test(two_pcs_with_one_key_stay_apart),
        cmocka_unit_test(a_full_table_keeps_the_total_and_has_no_bias),
        cmocka_unit_test(small_hot_functions_in_one_line_stay_apart_in_a_full_table),
        cmocka_unit_test(counts_never_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
