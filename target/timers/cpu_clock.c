/* Measures a timer against SysTick, which counts the CPU's cycles. That serves every tree of
 * clocks, with no knowledge of its dividers. */
#include "cpu_clock.h"

#if defined(BAREPROF_FOLLOWS_CPU_CLOCK) && !defined(BAREPROF_OFF)

#ifndef BAREPROF_CPU_HZ
/* CMSIS start-up code has this, and keeps it current. Vendors differ on its qualifiers. */
extern uint32_t bareprof_core_clock __asm__("SystemCoreClock");
#define BAREPROF_CPU_HZ (*(volatile uint32_t *)&bareprof_core_clock)
#endif

#define SYSTICK_CONTROL (*(volatile uint32_t *)0xe000e010)
#define SYSTICK_RELOAD (*(volatile uint32_t *)0xe000e014)
#define SYSTICK_VALUE (*(volatile uint32_t *)0xe000e018)
#define ENABLED 1u
#define ON_CPU_CLOCK 4u
#define WIDEST 0xffffffu
#define OTHER_CLOCK_DIVIDER 8u /* on an STM32 */

/* Interrupts are masked meanwhile. A glance is enough where the two rates differ by a power of two,
 * as they nearly always do. */
#define GLANCE_CYCLES 1024u
#define LONG_LOOK 32768u

struct bareprof_race {
    uint32_t cycles;
    uint32_t ticks;
};

static uint32_t BAREPROF_PER_CORE(bareprof_last_cpu_hz);

uint32_t bareprof_cpu_hz(void)
{
    return bareprof_last_cpu_hz = BAREPROF_CPU_HZ;
}

bool bareprof_cpu_clock_changed(void)
{
    return bareprof_last_cpu_hz != (BAREPROF_CPU_HZ);
}

/* It is timed from one tick to another, so that a slow counter is measured as finely as a fast. */
BAREPROF_COLD static struct bareprof_race bareprof_run_race(const volatile uint32_t *counter,
                                                            uint32_t length)
{
    uint32_t control = SYSTICK_CONTROL;
    uint32_t reload = SYSTICK_RELOAD;
    bool borrowed = (control & ENABLED) == 0;
    if (borrowed) {
        SYSTICK_RELOAD = WIDEST;
        SYSTICK_VALUE = 0;
        SYSTICK_CONTROL = ENABLED | ON_CPU_CLOCK;
    }
    uint32_t cycles_a_step = borrowed || (control & ON_CPU_CLOCK) != 0 ? 1 : OTHER_CLOCK_DIVIDER;
    uint32_t period = SYSTICK_RELOAD + 1;

    struct bareprof_race race = {0, 0};
    uint32_t since_tick = 0;
    bool begun = false;
    uint32_t value = SYSTICK_VALUE;
    uint32_t count = *counter;
    for (uint32_t turn = 0; turn < length && race.cycles < length && race.ticks < LONG_LOOK;
         turn++) {
        uint32_t next_value = SYSTICK_VALUE;
        uint32_t ticks = (uint16_t)(*counter - count);
        since_tick += (value - next_value + (next_value > value ? period : 0)) * cycles_a_step;
        if (ticks != 0) {
            race.cycles += begun ? since_tick : 0;
            race.ticks += begun ? ticks : 0;
            since_tick = 0;
            begun = true;
        }
        value = next_value;
        count += ticks;
    }

    if (borrowed) {
        SYSTICK_CONTROL = control;
        SYSTICK_RELOAD = reload;
        SYSTICK_VALUE = 0;
    }
    return race;
}

BAREPROF_INLINE uint32_t bareprof_raced_hz(uint32_t hz, struct bareprof_race race)
{
    return race.cycles == 0
               ? 0
               : hz / race.cycles * race.ticks + hz % race.cycles * race.ticks / race.cycles;
}

#ifdef BAREPROF_TIMER_EFR32

BAREPROF_COLD uint32_t bareprof_measure_any_hz(const volatile uint32_t *counter)
{
    return bareprof_raced_hz(bareprof_cpu_hz(), bareprof_run_race(counter, LONG_LOOK));
}

#else

/* The CPU's rate, doubled or halved until it explains the race to within a 32nd; or 0. */
BAREPROF_INLINE uint32_t bareprof_simple_hz(uint32_t hz, struct bareprof_race race)
{
    uint32_t expected = race.cycles * 4;
    for (uint32_t divider = 1; divider <= 64 && expected != 0; divider *= 2, expected /= 2) {
        if (race.ticks - expected + expected / 32 <= expected / 16) {
            return divider < 4 ? hz * (4 / divider) : hz / (divider / 4);
        }
    }
    return 0;
}

BAREPROF_COLD uint32_t bareprof_measure_hz(const volatile uint32_t *counter)
{
    uint32_t cpu_hz = bareprof_cpu_hz();
    uint32_t hz = bareprof_simple_hz(cpu_hz, bareprof_run_race(counter, GLANCE_CYCLES));
    if (hz == 0) {
        struct bareprof_race race = bareprof_run_race(counter, LONG_LOOK);
        hz = bareprof_simple_hz(cpu_hz, race);
        hz = hz != 0 ? hz : bareprof_raced_hz(cpu_hz, race);
    }
    return hz;
}

#endif

#endif
