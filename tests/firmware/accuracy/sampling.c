/* Firmware whose use of time is known by construction. */
#include <bareprof.h>
#include <stdio.h>
#include <stdlib.h>

#include "scenario.h"

static volatile uint32_t milliseconds;
static volatile uint32_t handler_microseconds;

void SysTick_Handler(void)
{
    milliseconds++;
    if (handler_microseconds != 0) {
        spin_microseconds(handler_microseconds);
    }
}

static void start_clock(void)
{
    start_systick(BOARD_CPU_HZ / 1000);
}

#define SPINNER(name)                                                                              \
    static SEPARATE void name(uint32_t microseconds)                                               \
    {                                                                                              \
        spin_microseconds(microseconds);                                                           \
    }
SPINNER(first)
SPINNER(second)
SPINNER(third)

/* These go by the clock, so the profiler's own time is inside what they take. */
#define WAITER(name)                                                                               \
    static SEPARATE void name(uint32_t deadline)                                                   \
    {                                                                                              \
        while (milliseconds < deadline) {                                                          \
            spin_turns(1);                                                                         \
        }                                                                                          \
    }
WAITER(first_until)
WAITER(second_until)

static void work_in_step_with_the_tick(void)
{
    start_clock();
    for (uint32_t tick = 1; tick <= 2000; tick++) {
        second_until(tick);
        first(190);
    }
}

static SEPARATE void critical_section(uint32_t microseconds)
{
    mask_interrupts();
    first(microseconds);
    unmask_interrupts();
}

static void mask_3_ms_in_10(void)
{
    for (int i = 0; i < 300; i++) {
        critical_section(3000);
        second(7000);
    }
}

static void mask_for_a_second(void)
{
    critical_section(1000000);
    second(10000);
}

static void work_in_a_handler(void)
{
    handler_microseconds = 300;
    start_clock();
    first_until(500);
}

static void run_two_seconds(void)
{
    start_clock();
    first_until(2000);
}

/* Only the sampling timer wakes it. QEMU drops some of SysTick's interrupts during sleep. */
static void work_and_sleep(void)
{
    start_systick(BOARD_CPU_HZ / 10);
    for (;;) {
        first(20000);
        __asm__ volatile("wfi");
    }
}

static void stay_at_one_address(void)
{
    for (;;) {
    }
}

static void change_rate_midway(void)
{
    start_clock();
    first_until(1000);
    bareprof_set_rate(8000);
    second_until(2000);
}

static void try_many_rates(void)
{
    static const uint32_t rates[] = {0, 2000, 3000, 4000, 5000, 2000};
    for (unsigned i = 0; i < sizeof rates / sizeof rates[0]; i++) {
        putchar(bareprof_set_rate(rates[i]) ? 'y' : 'n');
        first(50000);
    }
    putchar('\n');
}

static void stop_and_start(void)
{
    first(100000);
    bareprof_stop();
    bareprof_stop();
    second(100000);
    bareprof_start();
    bareprof_start();
    third(100000);
    moncontrol(0);
    second(100000);
    moncontrol(1);
    third(100000);
}

/* Each window is a tenth of a period. */
static void profile_short_windows(void)
{
    for (int i = 0; i < 2000; i++) {
        bareprof_start();
        first(100);
        bareprof_stop();
        second(130);
    }
}

static void reset_midway(void)
{
    first(100000);
    bareprof_reset();
    second(100000);
    bareprof_stop();
    bareprof_reset();
    first(100000);
    bareprof_start();
    second(50000);
    bareprof_reset();
    third(200000);
}

/* Code with no symbol, as in a boot ROM. It counts r0 down, in five instructions a turn. */
static void run_code_outside_every_function(void)
{
    static uint16_t blob[] = {0x46c0, 0x46c0, 0x46c0, 0x3801, 0xd1fa, 0x4770};
    first(300000);
    ((void (*)(uint32_t))((uintptr_t)blob | 1))(100000000 / 5 >> instruction_shift);
}

static void lose_the_interrupt(void)
{
    NVIC_DISABLE = UINT32_MAX;
    first(100000);
    second(100000);
}

/* MPS2: the sampling timer's control register. */
static void lose_the_timers_clock(void)
{
    REGISTER(0x40001000) = 0;
    first(100000);
    second(100000);
}

/* MPS2: writes the profile over semihosting, then says on the UART that it is still alive. */
static void outlive_semihosting(void)
{
    first(10000);
    puts("unheard");
    _mcleanup();
    REGISTER(0x40004010) = 16;
    REGISTER(0x40004008) = 1;
    for (const char *letter = "alive\n"; *letter != '\0'; letter++) {
        while (REGISTER(0x40004004) & 1) {
        }
        REGISTER(0x40004000) = (uint32_t)*letter;
    }
    reset_chip();
}

scenario_fn *const scenarios[] = {
    work_in_step_with_the_tick,
    mask_3_ms_in_10,
    mask_for_a_second,
    work_in_a_handler,
    run_two_seconds,
    work_and_sleep,
    stay_at_one_address,
    change_rate_midway,
    try_many_rates,
    stop_and_start,
    profile_short_windows,
    reset_midway,
    run_code_outside_every_function,
    lose_the_interrupt,
    lose_the_timers_clock,
    outlive_semihosting,
};
