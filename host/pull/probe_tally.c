#include "pull/probe_tally.h"

#include "base/memory.h"

#define TICKS_A_SECOND 1000000000U

void tally_add(struct tally *tally, uint64_t pc, uint32_t caller, uint64_t count)
{
    struct capture_sample sample = {
        .pc = pc & ~UINT64_C(1), .caller = caller, .period = 1, .events = count};
    capture_add_sample(&tally->samples, sample);
    tally->taken += count;
}

void tally_publish(const struct tally *tally, struct capture *capture)
{
    if (tally->taken == 0) {
        return;
    }
    double ticks = tally->seconds * TICKS_A_SECOND / (double)(tally->taken + tally->unanswered);
    uint32_t period = (uint32_t)MAX(MIN(ticks, UINT32_MAX), 1);
    struct capture timed;
    capture_init(&timed);
    capture_merge(&timed, &tally->samples);
    VECTOR_FOR_EACH (struct capture_sample, sample, timed.samples) {
        sample->period = period;
    }
    timed.facts.timer_hz = TICKS_A_SECOND;
    timed.facts.period = period;
    capture_merge(capture, &timed);
    capture_free(&timed);
}
