/* bareprof_dump and bareprof_flush: the profile as text, whole or piece by piece. */
#include "arch/interrupts.h"
#include "cores.h"
#include "recorder.h"
#include "sampler.h"
#include "text.h"

#ifndef BAREPROF_OFF

#define TABLE(id) (1u << (id))
#define CUMULATIVE_TABLES                                                                          \
    (BAREPROF_EVERY_TABLE & ~TABLE(BAREPROF_TABLE_RING) & ~TABLE(BAREPROF_SAMPLE_TABLE))
#define NAMING_TABLES (TABLE(BAREPROF_TABLE_TASKS) | TABLE(BAREPROF_TABLE_RIVALS))

/* The profile as it was when a flush last sent its cumulative tables. */
static struct bareprof_last_flush {
    bool ever;
    uint32_t generation;
    uint32_t rate_slot;
    uint32_t events;
} BAREPROF_PER_CORE(bareprof_flushed);

BAREPROF_COLD void bareprof_dump(bareprof_write_fn *write, void *context)
{
    if (bareprof_core_is_left_out()) {
        return;
    }
    struct bareprof_text_sink text;
    bareprof_open_text(&text, write, context);
    bool running = bareprof_control.state == BAREPROF_RUNNING;
    bareprof_stop();
    bareprof_dump_cores(&text.sink, BAREPROF_PAUSE);
    if (running) {
        bareprof_start();
    }
}

/* Calls and timings go out whole, so only once a second, and when the profile stands still. */
BAREPROF_INLINE bool bareprof_totals_are_due(void)
{
    bareprof_control_block *control = &bareprof_control;
    struct bareprof_last_flush *last = &bareprof_flushed;
    uint32_t period = control->periods[control->rate_slot];
    if (last->ever && control->state == BAREPROF_RUNNING && period != 0 &&
        control->generation == last->generation && control->rate_slot == last->rate_slot &&
        control->totals.events - last->events < control->timer.hz / period) {
        return false;
    }
    last->ever = true;
    last->generation = control->generation;
    last->rate_slot = control->rate_slot;
    last->events = control->totals.events;
    return true;
}

BAREPROF_COLD void bareprof_flush(bareprof_write_fn *write, void *context)
{
    if (bareprof_core_is_left_out()) {
        return;
    }
    bareprof_control_block *control = &bareprof_control;
    bool probe_reads_ring = control->request.mode != BAREPROF_TO_TABLE;
    if (control->magic != BAREPROF_MAGIC || probe_reads_ring) {
        return;
    }
    struct bareprof_text_sink text;
    bareprof_open_text(&text, write, context);
    uintptr_t masked = bareprof_mask();
    control->mode = BAREPROF_TO_RING;
    bareprof_sampler_begin_flush();
    bareprof_unmask(masked);

    bareprof_take_turn();
    bareprof_put_ring(&text.sink);

    /* What the ring had no room for is handed over, so that it too is sent only once. */
    bareprof_recorder.freezes++;
    uint32_t tables = bareprof_totals_are_due() ? CUMULATIVE_TABLES : 0;
    if (bareprof_recorder.tabled != 0) {
        tables |= TABLE(BAREPROF_SAMPLE_TABLE) | NAMING_TABLES;
    }
    if (tables != 0) {
        bareprof_put_dump(&text.sink, BAREPROF_FLUSHED, tables);
    }
    if ((tables & TABLE(BAREPROF_SAMPLE_TABLE)) != 0) {
        bareprof_recorder_empty();
    }
    bareprof_recorder.freezes--;
    bareprof_end_turn();
    bareprof_sampler_end_flush();
}

#endif
