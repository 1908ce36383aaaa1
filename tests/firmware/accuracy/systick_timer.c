/* For a build in which SysTick is the sampling timer. */
#include <bareprof.h>
#include <stdio.h>

#include "scenario.h"

void Reset_Handler(void);

__attribute__((section(".noinit"))) static uint32_t boots;

static SEPARATE void work(void)
{
    spin_microseconds(100000);
}

static void discard(void *context, const void *data, size_t size)
{
    (void)context;
    (void)data;
    (void)size;
}

static void stop_with_an_event_pending(void)
{
    mask_interrupts();
    work();
    bareprof_stop();
    unmask_interrupts();
    puts("survived");
}

static void dump_with_an_event_pending(void)
{
    mask_interrupts();
    work();
    bareprof_dump(discard, NULL);
    bareprof_stop();
    unmask_interrupts();
    puts("survived");
}

static void restart_by_a_jump(void)
{
    work();
    if (boots++ == 0) {
        Reset_Handler();
    }
    puts("survived");
}

scenario_fn *const scenarios[] = {stop_with_an_event_pending, dump_with_an_event_pending,
                                  restart_by_a_jump};
