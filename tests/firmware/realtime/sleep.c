/* The ways in which firmware waits for an interrupt. */
#include "kernel.h"

#define SCB_SCR RT_REGISTER(0xe000ed10)
#define SLEEP_ON_EXIT 2U

static volatile uint32_t clock_gates;

static inline RT_INLINE void wait_for_interrupt(void)
{
    __asm__ volatile("wfi" ::: "memory");
}

static inline RT_INLINE void count_wake_up(uint32_t interrupts_before)
{
    rt_counters.empty_wake_ups += rt_counters.interrupts == interrupts_before;
}

void rt_sleep_plain(void)
{
    uint32_t before = rt_counters.interrupts;
    wait_for_interrupt();
    count_wake_up(before);
}

void rt_sleep_masked(void)
{
    uint32_t before = rt_counters.interrupts;
    port_disable();
    bool idle = !rt_has_work();
    if (idle) {
        wait_for_interrupt();
    }
    port_enable();
    if (idle) {
        count_wake_up(before);
    }
}

RT_APART static void before_sleep(void)
{
    clock_gates = rt_spin(clock_gates, 1);
}

RT_APART static void after_sleep(void)
{
    clock_gates = rt_spin(clock_gates, 2);
}

RT_APART static void enter_sleep_mode(void)
{
    port_barrier();
    wait_for_interrupt();
}

void rt_sleep_hooks(void)
{
    uint32_t before = rt_counters.interrupts;
    uint32_t state = port_mask();
    if (rt_has_work()) {
        port_unmask(state);
        return;
    }
    before_sleep();
    enter_sleep_mode();
    after_sleep();
    port_unmask(state);
    port_barrier();
    count_wake_up(before);
}

void rt_sleep_tickless(void)
{
    uint32_t before = rt_counters.interrupts;
    port_disable();
    if (rt_has_work()) {
        port_enable();
        return;
    }
    rt_skip_ticks();
    before_sleep();
    port_barrier();
    wait_for_interrupt();
    after_sleep();
    port_enable();
    port_barrier();
    port_disable();
    rt_resume_ticks();
    port_enable();
    count_wake_up(before);
}

#ifdef __arm__

/* QEMU ignores the bit, so there the loop goes round. */
void rt_sleep_on_exit(void)
{
    SCB_SCR |= SLEEP_ON_EXIT;
    for (;;) {
        wait_for_interrupt();
    }
}

/* QEMU's wfe does not wait, so all of this function stands for sleep. */
void rt_sleep_wfe(void)
{
    for (uint32_t before = rt_counters.interrupts; rt_counters.interrupts == before;) {
        __asm__ volatile("wfe" ::: "memory");
    }
}

#endif
