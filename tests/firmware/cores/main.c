/* Two cores that each wake every millisecond, call the same functions, and sleep again. Core 0 is
 * busy for 20% of the time, and core 1 for 50%, at 32 ns an instruction. Core 0 ends the run.
 *
 * ENDLESS: nobody ends it. DUMPS, FLUSHES, SAVES_RAM: other ways for the profile to get out.
 * KERNEL: see kernel/. STARTERS: only so many cores call bareprof_start.
 * ONE_TABLE: the cores share a table of vectors in RAM, as with the Pico SDK.
 */
#include <bareprof.h>

#include "machine.h"

#ifdef KERNEL
#include "kernel/FreeRTOS.h"
static StaticTask_t tasks[CORES] = {{.ucDummy7 = "control"}, {.ucDummy7 = "radio"}};
StaticTask_t *volatile pxCurrentTCBs[CORES];
#endif

#define APART __attribute__((noipa))
#define PASSES 2000
#define STEPS_A_MILLISECOND 15625
#define CALLS_A_PASS 5

static volatile bool done[CORES];

/* Two instructions a step. */
APART static void work(uint32_t steps)
{
#ifdef __riscv
    __asm__ volatile("1: addi %0, %0, -1\nbnez %0, 1b" : "+r"(steps));
#else
    __asm__ volatile(".syntax unified\n1: subs %0, #1\nbne 1b" : "+l"(steps) : : "cc");
#endif
}

APART static void shared(uint32_t percent)
{
    for (uint32_t call = 0; call < CALLS_A_PASS; call++) {
        work(STEPS_A_MILLISECOND / CALLS_A_PASS / 25 * percent / 4);
    }
}

APART static void steer(void)
{
    shared(20);
    __asm__ volatile("");
}

APART static void listen(void)
{
    shared(50);
    __asm__ volatile("");
}

__attribute__((unused, no_instrument_function)) static void
write_line(void *context, const void *data, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++) {
        put_character(((const char *)data)[i]);
    }
}

APART __attribute__((unused)) static void end_run(void)
{
#if defined(SAVES_RAM)
    extern char ram_start[], ram_end[];
    const uintptr_t open = 1, write = 5, binary = 5;
    const uintptr_t name[] = {(uintptr_t) "ram.bin", binary, sizeof "ram.bin" - 1};
    const uintptr_t bytes[] = {bareprof_semihost(open, name), (uintptr_t)ram_start,
                               ram_end - ram_start};
    bareprof_semihost(write, bytes);
#elif defined(DUMPS)
    bareprof_dump(write_line, NULL);
#elif !defined(FLUSHES)
    _mcleanup();
#endif
    bareprof_semihost_exit(0);
}

APART void serve(uint32_t core)
{
#ifdef KERNEL
    pxCurrentTCBs[core] = &tasks[core];
#endif
#ifdef STARTERS
    if (core < STARTERS)
#endif
        bareprof_start();
    start_ticks(core);
    for (uint32_t pass = 0;; pass++) {
        wait_for_tick(core, pass);
#ifndef ENDLESS
        if (pass >= PASSES) {
#if defined(FLUSHES) || defined(SAVES_RAM)
            bareprof_stop();
#endif
#ifdef FLUSHES
            if (!done[core]) {
                bareprof_flush(write_line, NULL);
            }
#endif
            done[core] = true;
            if (core == 0 && done[1]) {
                end_run();
            }
            continue;
        }
#endif
        bareprof_region_begin("pass");
        (core == 0 ? steer : listen)();
        bareprof_region_end("pass");
#ifdef FLUSHES
        if (pass % 50 == 0) {
            bareprof_flush(write_line, NULL);
        }
#endif
    }
}
