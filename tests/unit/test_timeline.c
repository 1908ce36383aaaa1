/* The packed events of a timeline, in memory and in a file. */
#include "capture/timeline.h"
#include "unit/unit.h"

static struct timeline_event random_event(uint64_t *seed, uint64_t time_before)
{
    struct timeline_event event = {.kind = random_next(seed) % TIMELINE_EVENT_KINDS};
    uint64_t step = (uint64_t)random_next(seed) << 16;
    event.time = time_before + (step >> random_next(seed) % 49);
    event.subject = random_next(seed) % 2 == 0 ? 0 : NO_INDEX;
    event.argument = random_next(seed);
    event.argument >>= random_next(seed) % 32;
    return event;
}

TEST(events_come_back_from_a_file_as_they_went_in)
{
    struct timeline *timeline = timeline_create(64000000, 1);
    timeline_add_subject(timeline, TIMELINE_REGION, 0x8000100);
    timeline_add_place(timeline, (struct timeline_place){.pc = 0x8000200, .caller = NO_INDEX});
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        timeline_add(timeline, random_event(&seed, timeline->last_time));
    }
    struct buffer bytes = {0};
    timeline_encode(timeline, &bytes);
    struct cursor cursor = cursor_over(bytes.data, bytes.size);
    struct timeline *decoded = timeline_decode(&cursor, 1, 0);

    seed = 1;
    struct timeline_reader reader = timeline_read(decoded);
    struct timeline_event event = {0};
    for (int i = 0; i < 1000; i++) {
        struct timeline_event wanted = random_event(&seed, event.time);
        assert_true(timeline_next(&reader, &event));
        assert_true(event.time == wanted.time && event.kind == wanted.kind);
        assert_true(event.subject == wanted.subject && event.argument == wanted.argument);
    }
    assert_false(timeline_next(&reader, &event));
    cursor = cursor_over(bytes.data, bytes.size - 1);
    assert_null(timeline_decode(&cursor, 1, 0));
    buffer_free(&bytes);
    timeline_free(decoded);
    timeline_free(timeline);
}

TEST(an_endless_run_turns_its_oldest_events_into_a_counted_gap)
{
    const uint32_t quarter = TIMELINE_MOST_EVENTS / 4;
    struct timeline *timeline = timeline_create(1000, 0);
    timeline_add(timeline, (struct timeline_event){0, TIMELINE_GAP, NO_INDEX, 10});
    for (uint32_t time = 1; time <= TIMELINE_MOST_EVENTS; time++) {
        timeline_add(timeline, (struct timeline_event){time, TIMELINE_WAKE, NO_INDEX, 0});
    }
    struct timeline_reader reader = timeline_read(timeline);
    struct timeline_event gap;
    struct timeline_event first;
    assert_true(timeline_next(&reader, &gap) && timeline_next(&reader, &first));
    assert_int_equal(gap.kind, TIMELINE_GAP);
    assert_int_equal(gap.argument, 10 + quarter - 1);
    assert_int_equal(first.time, quarter);
    assert_int_equal(timeline->event_count, 3 * quarter + 2);
    timeline_free(timeline);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_back_from_a_file_as_they_went_in),
        cmocka_unit_test(an_endless_run_turns_its_oldest_events_into_a_counted_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
