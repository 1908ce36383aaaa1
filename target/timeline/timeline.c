/* Starts and stops the timeline, and adds the sampler's part to it. */
#include "../runtime.h"

#ifdef BAREPROF_TIMELINE

#include "../arch/hooks.h"
#include "../hooks/handlers.h"
#include "../tasks/kernel.h"
#include "events.h"

/* The most words of a sample that go into the ring in one masked step. */
#define PIECE_WORDS 12u

/* A shorter delay of the timer, as a fraction of a second, is not worth a record: about 8 us. */
#define LEAST_LATE_SHIFT 17

static struct bareprof_rate BAREPROF_PER_CORE(bareprof_clock_rate);

#ifdef BAREPROF_COUNTER_ADDRESS
BAREPROF_UNTRACED static uint32_t bareprof_read_clock(void)
{
    return bareprof_steady_read();
}
#endif

BAREPROF_COLD void bareprof_timeline_calibrate(void)
{
#ifdef BAREPROF_COUNTER_ADDRESS
    bareprof_measure_rate(bareprof_read_clock, &bareprof_clock_rate);
#else
    bareprof_clock_rate.counter_ticks = bareprof_clock_rate.timer_ticks = 1;
#endif
}

/* No pass goes on across a stop. */
BAREPROF_INLINE void bareprof_prepare_table(void)
{
    struct bareprof_timeline_table *table = &bareprof_timeline;
    table->header.counter_ticks = bareprof_clock_rate.counter_ticks;
    table->header.timer_ticks = bareprof_clock_rate.timer_ticks;
    table->header.slots = BAREPROF_TIMELINE_SLOTS;
    for (uint32_t i = 0; i < BAREPROF_TIMELINE_SLOTS; i++) {
        table->passes[i].state = BAREPROF_NO_PASS;
    }
    for (uint32_t i = 0; i <= BAREPROF_OTHER_TASK; i++) {
        table->tasks[i].state = BAREPROF_TASK_WAITS;
    }
    bareprof_scale_budgets(&bareprof_clock_rate);
}

/* The task that calls for the start may be switched out at any moment, and comes back. */
BAREPROF_INLINE void bareprof_start_recording(uintptr_t masked)
{
    bareprof_unmask(masked);
    bareprof_prepare_table();
    bareprof_mask();
    uint32_t handle = bareprof_kernel_task(false);
    const char *name = handle != 0 ? bareprof_kernel_task_name() : NULL;
    bareprof_stream.task = bareprof_number_task(handle, name, masked);
    bareprof_stream_open();
}

BAREPROF_COLD void bareprof_timeline_enable(bool enable)
{
    uintptr_t masked = bareprof_mask();
    if (enable && !bareprof_recording()) {
        bareprof_start_recording(masked);
    } else if (!enable && bareprof_recording()) {
        bareprof_stream_close();
    }
    bareprof_timeline_change_mode();
    bareprof_unmask(masked);
}

void bareprof_timeline_sampler_enter(uint32_t waited)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_NOTICE, BAREPROF_NOTICE_SAMPLER))) {
        struct bareprof_timeline_header *header = &bareprof_timeline.header;
        header->sampler = bareprof_sampler_context();
        header->flags &= ~BAREPROF_TIMELINE_HANDLERS;
        header->flags |= bareprof_handlers_hooked() ? BAREPROF_TIMELINE_HANDLERS : 0;
    }
    bareprof_unmask(masked);
    if (waited > (bareprof_control.timer.hz >> LEAST_LATE_SHIFT) + 1) {
        bareprof_mask();
        if (bareprof_recording()) {
            bareprof_put_words(&waited, 1, BAREPROF_KIND_LATE);
        }
        bareprof_unmask(masked);
    }
}

void bareprof_timeline_sampler_exit(void)
{
    uintptr_t masked = bareprof_mask();
    bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_EXIT, 0));
    bareprof_unmask(masked);
}

bool bareprof_timeline_sample(const uint32_t *words, uint32_t count, bool now)
{
    bool whole = true;
    for (uint32_t done = 0; whole && done < count; done += PIECE_WORDS) {
        uint32_t part = count - done < PIECE_WORDS ? count - done : PIECE_WORDS;
        uint32_t tag = BAREPROF_KIND_PIECE | part << BAREPROF_KIND_BITS;
        uintptr_t masked = bareprof_mask();
        whole =
            bareprof_recording() &&
            bareprof_put_words(words + done, part, done == 0 ? tag | BAREPROF_PIECE_FIRST : tag);
        bareprof_unmask(masked);
    }

    uintptr_t masked = bareprof_mask();
    bool counts = whole && bareprof_control.mode == BAREPROF_TO_RING && bareprof_recording();
    if (bareprof_recording()) {
        uint32_t flags =
            (counts ? BAREPROF_SAMPLED_COUNTS : 0) | (whole && now ? BAREPROF_SAMPLED_NOW : 0);
        counts &= bareprof_put_event(BAREPROF_EVENT(BAREPROF_KIND_SAMPLED, flags), NULL, 0);
    }
    bareprof_unmask(masked);
    return counts;
}

void bareprof_timeline_notice(enum bareprof_notice notice)
{
    uintptr_t masked = bareprof_mask();
    bareprof_emit(BAREPROF_EVENT(BAREPROF_KIND_NOTICE, notice));
    bareprof_unmask(masked);
}

BAREPROF_COLD static void bareprof_trigger_for(enum bareprof_notice why)
{
    uintptr_t masked = bareprof_mask();
    if (bareprof_may_hook(masked) && bareprof_recording()) {
        bareprof_stream_trigger(why);
    }
    bareprof_unmask(masked);
}

BAREPROF_NAMED void bareprof_timeline_trigger(void)
{
    bareprof_trigger_for(BAREPROF_NOTICE_TRIGGER);
}

void bareprof_timeline_fault(void)
{
    bareprof_trigger_for(BAREPROF_NOTICE_FAULT);
}

#endif
