/* Firmware that the sampler must not disturb, and whose use of time is known by construction. */
#include <bareprof.h>
#include <bareprof_port.h>
#include <stdio.h>

#include "scenario.h"

static volatile uint32_t ticks;
static volatile uint32_t handler_turns;
static volatile uint32_t worst_latency;
static volatile uint32_t control_step;

void SysTick_Handler(void)
{
    uint32_t latency = SYSTICK_RELOAD - SYSTICK_VALUE;
    worst_latency = latency > worst_latency ? latency : worst_latency;
    ticks++;
    if (handler_turns != 0) {
        spin_turns(handler_turns);
    }
    if (control_step != 0 && ticks % control_step == 0) {
        bareprof_reset();
    } else if (control_step != 0 && ticks % control_step == 1) {
        bareprof_stop();
        bareprof_start();
    }
}

#define SPINNER(name)                                                                              \
    static SEPARATE void name(uint32_t microseconds)                                               \
    {                                                                                              \
        spin_microseconds(microseconds);                                                           \
    }
SPINNER(shallow)
SPINNER(deep)

static SEPARATE void descend(uint32_t levels, uint32_t microseconds)
{
    if (levels == 0) {
        deep(microseconds);
    } else {
        descend(levels - 1, microseconds);
    }
    __asm__ volatile("");
}

static void pass_for_each_wake_up(void)
{
    uint32_t passes = 0;
    for (start_systick(BOARD_CPU_HZ / 100); ticks < 200; passes++) {
        __asm__ volatile("wfi");
        shallow(1000);
    }
    printf("%lu passes\n", (unsigned long)passes);
}

/* Enough sleeps that the next event falls on every instruction of the way back to sleep. */
static void sleep_very_often(void)
{
    uint32_t empty = 0;
    for (start_systick(BOARD_CPU_HZ / 2000); ticks < 10000;) {
        uint32_t before = ticks;
        __asm__ volatile("wfi");
        empty += ticks == before;
    }
    printf("%lu empty\n", (unsigned long)empty);
}

/* The flags, the scratch registers and lr all live across the sleep. */
static void keep_registers_in_sleep(void)
{
    uint32_t kept = 0;
    for (start_systick(BOARD_CPU_HZ / 100); ticks < 20;) {
        __asm__ volatile(
            ".syntax unified\n"
            "movs r0, #1\n movs r1, #2\n movs r2, #4\n movs r3, #8\n"
            "mov r12, r2\n mov lr, r3\n cmp r0, r1\n"
            "wfi\n"
            "bge 1f\n add r0, r1\n add r0, r2\n add r0, r3\n add r0, r12\n add r0, lr\n"
            "add %0, r0\n 1:"
            : "+l"(kept)
            :
            : "r0", "r1", "r2", "r3", "r12", "lr", "cc");
    }
    printf("%lu kept\n", (unsigned long)kept);
}

/* The tick has the priority that every handler has after reset, which is the timer's too. */
static void tick_at_the_timers_priority(void)
{
    handler_turns = 2;
    for (start_systick(BOARD_CPU_HZ / 20000); ticks < 20000;) {
        shallow(100);
    }
    SYSTICK_CONTROL = 0;
}

static void work_deep_and_shallow(void)
{
    for (int round = 0; round < 200; round++) {
        shallow(2030);
        descend(20, 2030);
    }
}

/* Many different stacks, so that a tree with no host is always evicting. */
static void wander(uint32_t until)
{
    uint32_t random = 1;
    for (start_systick(BOARD_CPU_HZ / 7001); ticks < until;) {
        random = random * 1664525 + 1013904223;
        descend(random >> 27, 10);
    }
    SYSTICK_CONTROL = 0;
}

/* The tick has the timer's priority, so that no sample falls in its handler. */
static void measure_latency(void)
{
    SCB_SHPR3 = 0;
    wander(10000);
    printf("%lu ticks\n", (unsigned long)worst_latency);
}

static void control_from_a_handler(void)
{
    SCB_SHPR3 = 0x40000000;
    control_step = 7;
    wander(3000);
    bareprof_reset();
    shallow(100000);
}

/* The tick waits with the timer's first event, and so runs within that sample, for 50 ms. */
static void preempt_the_first_sample(void)
{
    SCB_SHPR3 = 0x40000000;
    handler_turns = 50000 * 20 >> instruction_shift;
    mask_interrupts();
    bareprof_reset();
    start_systick(BOARD_CPU_HZ / 1000);
    shallow(3000);
    SYSTICK_CONTROL = 0;
    unmask_interrupts();
    shallow(50000);
}

extern volatile struct bareprof_control bareprof_control;

/* As a host does. Returns the events until the runtime has obeyed. */
static uint32_t ask(uint32_t restart)
{
    uint32_t before = bareprof_control.totals.events;
    bareprof_control.request.restart = restart;
    bareprof_control.request.serial++;
    while (bareprof_control.acknowledged != bareprof_control.request.serial) {
    }
    return bareprof_control.totals.events - before;
}

static void ask_after_a_long_run(void)
{
    shallow(500000);
    ask(1);
    printf("%lu events\n", (unsigned long)ask(0));
}

static void sleep_for_ever(void)
{
    shallow(10000);
    for (;;) {
        __asm__ volatile("wfi");
    }
}

scenario_fn *const scenarios[] = {
    pass_for_each_wake_up, keep_registers_in_sleep,  tick_at_the_timers_priority,
    work_deep_and_shallow, measure_latency,          control_from_a_handler,
    sleep_for_ever,        preempt_the_first_sample, sleep_very_often,
    ask_after_a_long_run,
};
