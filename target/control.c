/* Start, stop and reset, and the control block by which a host finds everything. */
#include "arch/cache.h"
#include "arch/interrupts.h"
#include "hooks.h"
#include "sampler.h"
#include "semihost/launch.h"
#ifdef BAREPROF_TASKS
#include "tasks/tasks.h"
#endif

#ifndef BAREPROF_OFF

#define RETURN_ADDRESS (BAREPROF_ADDRESS(__builtin_return_address(0)) & ~1u)

/* Further apart than this, two functions may lie in different memories. */
#define LONGEST_GUESS (256u * 1024)

BAREPROF_NAMED volatile struct bareprof_control bareprof_control;

/* A linker script may mark all the code. Else it is what lies between main and the runtime. */
extern const char bareprof_code_start[] __attribute__((weak));
extern const char bareprof_code_end[] __attribute__((weak));
extern void bareprof_main(void) __asm__("main") __attribute__((weak));

BAREPROF_INLINE void bareprof_checksum_code(void)
{
    uintptr_t start = (uintptr_t)bareprof_code_start;
    uintptr_t end = (uintptr_t)bareprof_code_end;
    if (end == 0) {
        end = (uintptr_t)bareprof_start & ~(uintptr_t)3;
        start = (uintptr_t)bareprof_main & ~(uintptr_t)3;
        start = start != 0 && end - start < LONGEST_GUESS ? start : end;
    }
    bareprof_control.code_start = (uint32_t)start;
    bareprof_control.code_end = (uint32_t)end;
    uint32_t sum = BAREPROF_MAGIC;
    for (; start < end; start += 4) {
        sum = BAREPROF_CHECKSUM(sum, *(const uint32_t *)start);
    }
    bareprof_control.code_sum = sum;
}

#define PUBLISH(id, table)                                                                         \
    (bareprof_control.tables[id].address = BAREPROF_ADDRESS(&(table)),                             \
     bareprof_control.tables[id].bytes = sizeof(table))

BAREPROF_INLINE void bareprof_describe(void)
{
    volatile struct bareprof_control *control = &bareprof_control;
    control->version = BAREPROF_FORMAT_VERSION;
    control->address = BAREPROF_ADDRESS(control);
#if UINTPTR_MAX > UINT32_MAX
    control->address_high = (uint32_t)((uintptr_t)control >> 32);
#endif
    control->anchor = (uint32_t)(uintptr_t)bareprof_start;
    bareprof_checksum_code();
#ifdef BAREPROF_STACKS
    PUBLISH(BAREPROF_TABLE_STACKS, bareprof_samples);
#else
    PUBLISH(BAREPROF_TABLE_HISTOGRAM, bareprof_samples);
#endif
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
    bareprof_sampler_open_bank();
    control->magic = BAREPROF_MAGIC;
}

BAREPROF_NAMED BAREPROF_COLD void bareprof_start(void)
{
    if (bareprof_control.magic != BAREPROF_MAGIC) {
        bareprof_describe();
        bareprof_launch_begin();
    }
    uintptr_t masked = bareprof_mask();
    if (bareprof_control.state != BAREPROF_RUNNING) {
        bareprof_control.state = BAREPROF_RUNNING;
        bareprof_hooks_enable(!bareprof_control.paused);
        bareprof_sampler_start();
        bareprof_sampler_obey();
    }
    bareprof_unmask(masked);
}

/* Says whether the profile was running. */
BAREPROF_COLD static bool bareprof_halt(uint32_t pc)
{
    uintptr_t masked = bareprof_mask();
    bool running = bareprof_control.state == BAREPROF_RUNNING;
    if (running) {
        bareprof_sampler_stop(pc);
        bareprof_hooks_enable(false);
        bareprof_control.state = BAREPROF_STOPPED;
    }
    bareprof_unmask(masked);
    return running;
}

BAREPROF_COLD void bareprof_stop(void)
{
    bareprof_halt(RETURN_ADDRESS);
    bareprof_cache_clean();
}

BAREPROF_COLD void bareprof_reset(void)
{
    bool running = bareprof_halt(RETURN_ADDRESS);
    bareprof_control.generation++;
    for (uint32_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        bareprof_zero_table(id);
    }
    bareprof_sampler_forget();
    bareprof_sampler_open_bank();
    bareprof_launch_reset();
    if (running) {
        bareprof_start();
    }
}

BAREPROF_COLD bool bareprof_set_rate(uint32_t hz)
{
    uintptr_t masked = bareprof_mask();
    bool running = bareprof_halt(RETURN_ADDRESS);
    bool chosen = bareprof_sampler_choose_rate(hz);
    if (running) {
        bareprof_start();
    }
    bareprof_unmask(masked);
    return chosen;
}

BAREPROF_COLD void bareprof_fault(uintptr_t pc)
{
    if (bareprof_control.magic == BAREPROF_MAGIC) {
        bareprof_halt((uint32_t)pc & ~1u);
        bareprof_control.fault_pc = (uint32_t)pc;
        bareprof_control.state = BAREPROF_FAULTED;
        bareprof_cache_clean();
    }
    bareprof_launch_fault();
}

#endif
