/* Start, stop and reset, and the control block by which a host finds and steers everything. */
#include "control.h"

#include "arch/cache.h"
#include "arch/interrupts.h"
#include "arch/sampling.h"
#include "code_sum.h"
#include "cores.h"
#include "hooks.h"
#include "recorder.h"
#include "rivals.h"
#include "sampler.h"
#include "schedule.h"
#include "semihost/launch.h"
#ifdef BAREPROF_TASKS
#include "tasks/tasks.h"
#endif

#ifndef BAREPROF_OFF

#define RETURN_ADDRESS (BAREPROF_ADDRESS(__builtin_return_address(0)) & ~1u)

BAREPROF_NAMED bareprof_control_block BAREPROF_PER_CORE(bareprof_control);
BAREPROF_NAMED uint32_t BAREPROF_PER_CORE(bareprof_rivals)[BAREPROF_RIVAL_WORDS];

#define PUBLISH(id, table)                                                                         \
    (bareprof_control.tables[id].address = BAREPROF_ADDRESS(&(table)),                             \
     bareprof_control.tables[id].bytes = sizeof(table))

BAREPROF_INLINE void bareprof_describe(void)
{
    bareprof_control_block *control = &bareprof_control;
    control->version = BAREPROF_FORMAT_VERSION;
    control->address = BAREPROF_ADDRESS(control);
    control->address_high = (uint32_t)((uint64_t)(uintptr_t)control >> 32);
    if (BAREPROF_CORES > 1) {
        control->core = bareprof_core();
    }
    control->anchor = (uint32_t)(uintptr_t)bareprof_start;
#ifndef BAREPROF_EXECUTE_ONLY
    bareprof_sum_code();
#endif
    control->table_count = BAREPROF_TABLE_COUNT;
    PUBLISH(BAREPROF_SAMPLE_TABLE, bareprof_samples);
    PUBLISH(BAREPROF_TABLE_RING, bareprof_ring);
    PUBLISH(BAREPROF_TABLE_RIVALS, bareprof_rivals);
#ifdef BAREPROF_CALLS
    PUBLISH(BAREPROF_TABLE_ARCS, bareprof_arcs);
#endif
#ifdef BAREPROF_TASKS
    PUBLISH(BAREPROF_TABLE_TASKS, bareprof_tasks);
#endif
#ifdef BAREPROF_TIMING
    PUBLISH(BAREPROF_TABLE_TIMING, bareprof_timing);
    bareprof_timing_calibrate();
#endif
#ifdef BAREPROF_TIMELINE
    PUBLISH(BAREPROF_TABLE_TIMELINE, bareprof_timeline);
    bareprof_timeline_calibrate();
#endif
    bareprof_hook_handlers();
    control->magic = BAREPROF_MAGIC;
}

BAREPROF_INLINE bool bareprof_wants_hooks(void)
{
    return bareprof_control.state == BAREPROF_RUNNING && !bareprof_is_paused();
}

/* A handler may start or stop the profile in the meantime. */
BAREPROF_COLD static void bareprof_update_hooks(void)
{
    bool wanted;
    do {
        wanted = bareprof_wants_hooks();
        bareprof_hooks_enable(wanted);
    } while (wanted != bareprof_wants_hooks());
}

BAREPROF_INLINE void bareprof_heed_news(void)
{
    if (bareprof_has_news()) {
        bareprof_heed_cores();
        bareprof_update_hooks();
    }
}

/* Does all that the host asks but for what needs the timer, and returns the request's serial. The
 * hooks close while the old mode holds, so that their last records go where the others went. */
BAREPROF_COLD static uint32_t bareprof_apply_request(void)
{
    bareprof_control_block *control = &bareprof_control;
    uint32_t serial = control->request.serial;
    if (serial != control->acknowledged && control->request.mode == BAREPROF_PAUSED) {
        bareprof_hooks_enable(false);
    }
    uintptr_t masked = bareprof_mask();
    if (serial != control->acknowledged) {
        if (control->request.restart) {
            bareprof_recorder_forget();
            bareprof_sampler_forget();
        }
        bareprof_choose_rate(control->request.rate_hz);
        control->mode = control->request.mode;
    }
    bareprof_unmask(masked);
    return serial;
}

BAREPROF_COLD void bareprof_obey(void)
{
    bareprof_control_block *control = &bareprof_control;
    bareprof_heed_news();
    if (control->request.serial == control->acknowledged) {
        return;
    }
    uint32_t priority = bareprof_step_aside();
    uint32_t serial = bareprof_apply_request();
    bareprof_update_hooks();
    uintptr_t masked = bareprof_mask();
    bareprof_sampler_retune();
    control->acknowledged = serial;
    bareprof_unmask(masked);
    bareprof_step_back(priority);
}

BAREPROF_NAMED BAREPROF_COLD void bareprof_start(void)
{
    if (bareprof_core_is_left_out()) {
        return;
    }
    if (bareprof_control.magic != BAREPROF_MAGIC) {
        bareprof_describe();
        bareprof_launch_begin();
    }
    if (bareprof_control.state != BAREPROF_RUNNING) {
        uint32_t serial = bareprof_apply_request();
        uintptr_t masked = bareprof_mask();
        if (bareprof_control.state != BAREPROF_RUNNING) { /* a handler may have started it since */
            bareprof_control.state = BAREPROF_RUNNING;
            bareprof_sampler_start();
            bareprof_control.acknowledged = serial;
            bareprof_heed_news();
        }
        bareprof_unmask(masked);
    }
    bareprof_update_hooks();
}

/* Says whether the profile was running. */
BAREPROF_COLD static bool bareprof_halt(uint32_t pc)
{
    bareprof_hooks_enable(false);
    bareprof_sampler_seek_rivals();
    uintptr_t masked = bareprof_mask();
    bool running = bareprof_control.state == BAREPROF_RUNNING;
    if (running) {
        bareprof_sampler_stop(pc);
        bareprof_control.state = BAREPROF_STOPPED;
    }
    bareprof_unmask(masked);
    bareprof_update_hooks();
    return running;
}

BAREPROF_COLD void bareprof_stop(void)
{
    if (bareprof_core_is_left_out()) {
        return;
    }
    bareprof_halt(RETURN_ADDRESS);
    bareprof_cache_clean();
}

/* What a reader has taken from the ring cannot be forgotten, and it wants the rest to match. A
 * probe does forget at a boot's first reset, which ends the warm-up. An emulator's host sees every
 * reset.
 */
BAREPROF_INLINE bool bareprof_reader_keeps_profile(void)
{
    if (bareprof_control.request.mode != BAREPROF_TO_TABLE) {
        return bareprof_control.generation != 0;
    }
    return bareprof_control.mode == BAREPROF_TO_RING && !bareprof_launch_reads_ring();
}

BAREPROF_COLD void bareprof_reset(void)
{
    if (bareprof_core_is_left_out() || bareprof_reader_keeps_profile()) {
        return;
    }
    bool running = bareprof_halt(RETURN_ADDRESS);
    bareprof_launch_before_reset();
    bareprof_recorder_empty();
    for (uint32_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        if (id != BAREPROF_SAMPLE_TABLE && id != BAREPROF_TABLE_RING) {
            bareprof_zero_table(id);
        }
    }
    uintptr_t masked = bareprof_mask();
    bareprof_sampler_forget();
    bareprof_control.generation++;
    bareprof_unmask(masked);
    if (running) {
        bareprof_start();
    }
}

BAREPROF_COLD bool bareprof_set_rate(uint32_t hz)
{
    if (bareprof_core_is_left_out()) {
        return false;
    }
    bool running = bareprof_halt(RETURN_ADDRESS);
    bool chosen = bareprof_choose_rate(hz);
    if (running) {
        bareprof_start();
    }
    return chosen;
}

BAREPROF_COLD static void bareprof_end_in_fault(uint32_t pc, uint32_t flags)
{
    if (bareprof_core_is_left_out()) {
        return;
    }
    if (bareprof_control.magic == BAREPROF_MAGIC) {
        bareprof_timeline_fault();
        bareprof_halt(pc);
        bareprof_control.fault_pc = pc | flags;
        bareprof_control.state = BAREPROF_FAULTED;
        bareprof_cache_clean();
    }
    bareprof_launch_fault();
}

BAREPROF_COLD void bareprof_fault(uintptr_t pc)
{
    bareprof_end_in_fault((uint32_t)pc & ~1u, 0);
}

BAREPROF_COLD void bareprof_stack_overflow(uintptr_t pc)
{
    bareprof_end_in_fault((uint32_t)pc & ~1u, BAREPROF_FAULT_OVERFLOW);
}

#endif
