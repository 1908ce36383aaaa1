/* What QEMU cannot show: a timer that runs on in a halt, and counts from hours of running. */
#include "unit/unit.h"

#include "base/memory.h"
#include "capture/drain.h"

#define BASE 0x20000000U
#define PC 0x1000U

static struct {
    struct bareprof_control control;
    struct bareprof_entry histogram[32];
    uint32_t ring[2048];
} chip;

/* One word in so many begins a run of false zeros, as on a bus that sleeps. 0: none does. */
static unsigned zeros_every;
static uint64_t zeros_seed;

static struct drain drain;
static struct error error;

static bool read_chip(void *context, uint64_t address, void *data, size_t size,
                      struct error *unused)
{
    (void)unused;
    assert_in_range(address + size, BASE, BASE + sizeof chip);
    memcpy(data, (char *)context + (address - BASE), size);
    for (size_t at = 0; zeros_every != 0 && at < size; at += 4) {
        if (random_next(&zeros_seed) % zeros_every == 0) {
            size_t run = 4 * (1 + (size_t)random_next(&zeros_seed) % 8);
            memset((char *)data + at, 0, MIN(run, size - at));
        }
    }
    return true;
}

static struct target_memory memory;

static int power_on(void **state)
{
    (void)state;
    memset(&chip, 0, sizeof chip);
    memory = (struct target_memory){.context = &chip, .read = read_chip};
    zeros_every = 0;
    chip.control = (struct bareprof_control){
        .magic = BAREPROF_MAGIC,
        .version = BAREPROF_FORMAT_VERSION,
        .address = BASE,
        .table_count = BAREPROF_TABLE_COUNT,
        .tables = {{BASE + sizeof chip.control, sizeof chip.histogram},
                   [BAREPROF_TABLE_RING] = {BASE + sizeof chip - sizeof chip.ring,
                                            sizeof chip.ring}},
        .timer.hz = 1000000,
        .periods = {1000},
    };
    drain_init(&drain, &memory, &(struct drain_settings){.address = BASE}, &chip.control, false);
    return 0;
}

static int power_off(void **state)
{
    (void)state;
    drain_free(&drain);
    return 0;
}

static void put(size_t index, uint32_t pc, uint32_t count)
{
    chip.histogram[index] = (struct bareprof_entry){pc, count << BAREPROF_COUNT_SHIFT};
}

static bool pull(uint32_t events, enum drain_standstill standstill)
{
    bool rebooted = false;
    chip.control.totals.events = events;
    return drain_look(&drain, &rebooted, &error) &&
           drain_read_as_it_stands(&drain, standstill, &error);
}

struct pulled {
    uint64_t events;
    uint64_t lost_events;
};

static struct pulled pulled(void)
{
    struct capture capture;
    capture_init(&capture);
    assert_true(drain_result(&drain, &capture, &error));
    struct pulled result = {capture_events(&capture), capture.facts.lost_events};
    capture_free(&capture);
    return result;
}

TEST(our_halt_is_not_masked_time)
{
    put(0, PC | BAREPROF_PC_MASKED, 50);
    put(1, PC, 7);
    put(2, (PC + 0x100) | BAREPROF_PC_MASKED, 9);
    chip.control.totals.longest_late = 18000;
    drain_note_halt(&drain, PC, 0.0195);
    assert_true(pull(66, DRAIN_HALTED));
    assert_int_equal(pulled().events, 66 - 20);
}

TEST(a_timer_that_stands_still_in_a_halt_loses_no_sample)
{
    put(0, PC | BAREPROF_PC_MASKED, 50);
    chip.control.totals.longest_late = 3000;
    drain_note_halt(&drain, PC, 0.0195);
    assert_true(pull(50, DRAIN_HALTED));
    assert_int_equal(pulled().events, 50);
}

TEST(a_table_must_add_up_unless_a_sample_was_under_way)
{
    put(0, PC, 100);
    assert_false(pull(101, DRAIN_HALTED));
    assert_contains(error.message, "100 samples where the runtime took 101");
    assert_true(pull(101, DRAIN_HALTED_IN_RUNTIME));
    assert_int_equal(pulled().events, 100);
}

TEST(a_sample_that_a_fault_cut_short_is_looked_for_again)
{
    chip.control.state = BAREPROF_FAULTED;
    put(0, PC, 100);
    assert_false(pull(101, DRAIN_HALTED));
    assert_false(pull(101, DRAIN_HALTED));
    assert_true(pull(101, DRAIN_HALTED));
    assert_int_equal(pulled().events, 100);
}

TEST(rounded_counts_need_only_be_near)
{
    put(0, PC, BAREPROF_COUNT_EXACT + BAREPROF_COUNT_OCTAVE); /* stands for 2^19 */
    assert_false(pull(1U << 20, DRAIN_HALTED));
    assert_true(pull((1U << 19) + 5000, DRAIN_HALTED));
}

TEST(samples_that_an_earlier_pull_took_are_reported)
{
    chip.control.mode = BAREPROF_TO_RING;
    put(0, PC, 10);
    put(16, PC, 20);
    assert_true(pull(1000, DRAIN_HALTED));
    assert_int_equal(pulled().events, 30);
    assert_int_equal(pulled().lost_events, 970);
}

static void a_head_that_reads_as_zero_is_not_followed(void **state)
{
    (void)state;
    bool rebooted = false;
    drain.phase = DRAIN_CLOSING;
    drain.control.ring.head = 100;
    assert_false(drain_look(&drain, &rebooted, &error));
    assert_int_equal(drain.control.ring.head, 100);
}

/* A full ring, and the table that took the samples after it. Returns their number. */
static uint32_t overflow_ring(void)
{
    for (uint32_t word = 0; word < COUNT_OF(chip.ring); word += 2) {
        chip.ring[word] = PC + 2 * (word % 50);
        chip.ring[word + 1] = BAREPROF_KIND_SAMPLE;
    }
    for (uint32_t entry = 0; entry < COUNT_OF(chip.histogram); entry++) {
        put(entry, PC + 2 * entry, 10);
    }
    chip.control.ring.head = COUNT_OF(chip.ring);
    return COUNT_OF(chip.ring) / 2 + 10 * COUNT_OF(chip.histogram);
}

TEST(zeros_that_two_reads_agree_on_are_not_believed)
{
    for (unsigned seed = 0; seed < 300; seed++) {
        power_off(NULL);
        power_on(NULL);
        uint32_t events = overflow_ring();
        zeros_seed = seed;
        zeros_every = 150;
        for (unsigned attempts = 1; !pull(events, DRAIN_HALTED); attempts++) {
            assert_in_range(attempts, 1, 4);
        }
        struct capture capture;
        capture_init(&capture);
        assert_true(drain_result(&drain, &capture, &error));
        assert_int_equal(capture_events(&capture), events);
        VECTOR_FOR_EACH (const struct capture_sample, sample, capture.samples) {
            assert_in_range(sample->pc, PC, PC + 100);
        }
        capture_free(&capture);
    }
}

#define ON_CHIP(test) cmocka_unit_test_setup_teardown(test, power_on, power_off)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_CHIP(a_head_that_reads_as_zero_is_not_followed),
        ON_CHIP(zeros_that_two_reads_agree_on_are_not_believed),
        ON_CHIP(our_halt_is_not_masked_time),
        ON_CHIP(a_timer_that_stands_still_in_a_halt_loses_no_sample),
        ON_CHIP(a_table_must_add_up_unless_a_sample_was_under_way),
        ON_CHIP(a_sample_that_a_fault_cut_short_is_looked_for_again),
        ON_CHIP(rounded_counts_need_only_be_near),
        ON_CHIP(samples_that_an_earlier_pull_took_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
