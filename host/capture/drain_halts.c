#include "capture/drain_halts.h"

#include "base/memory.h"

/* From a wfi to where interrupts are let in again. */
#define REACH_BYTES 32u

void drain_halts_add(struct drain_halts *halts, uint64_t pc, uint64_t events)
{
    uint32_t index = index_map_intern(&halts->by_pc, pc, 0, (uint32_t)halts->events.count);
    if (index == halts->events.count) {
        VECTOR_PUSH(halts->events, 0);
    }
    halts->events.items[index] += events;
    halts->least_events = halts->least_events == 0 ? events : MIN(halts->least_events, events);
}

void drain_halts_free(struct drain_halts *halts)
{
    index_map_free(&halts->by_pc);
    VECTOR_FREE(halts->events);
}

/* Many timers stand still under a debugger. One that does not has made an event wait for a good
 * part of a halt, which the host can only overestimate. */
static bool timer_ran_on(const struct drain_halts *halts, const struct capture_facts *facts)
{
    return facts->longest_late_ticks >= MAX(halts->least_events / 2, 1) * facts->period;
}

void drain_halts_remove(const struct drain_halts *halts, struct capture *from,
                        struct capture *capture)
{
    uint64_t *used = memory_allocate(halts->events.count, sizeof *used);
    bool ran_on = timer_ran_on(halts, &from->facts);
    size_t kept = 0;
    VECTOR_FOR_EACH (struct capture_sample, sample, from->samples) {
        bool late = sample->flags & (CAPTURE_SAMPLE_LATE | CAPTURE_SAMPLE_BEHIND_HANDLER);
        for (uint64_t back = 0; ran_on && late && back < REACH_BYTES; back += 2) {
            uint32_t halt = index_map_find(&halts->by_pc, sample->pc - back, 0);
            if (halt != NO_INDEX) {
                uint64_t ours = MIN(sample->events, halts->events.items[halt] - used[halt]);
                sample->events -= ours;
                used[halt] += ours;
            }
        }
        if (sample->events > 0) {
            from->samples.items[kept++] = *sample;
        }
    }
    from->samples.count = kept;
    capture_merge(capture, from);
    free(used);
}
