/* The same job after each tick, and between them a sleep as vendors write it: masked, with a hook
 * on each side. The tick keeps the priority that it has after a reset, which is the highest. */
#include <stdint.h>

#define KEPT __attribute__((noipa))
#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define SYSTEM_PRIORITIES (*(volatile uint32_t *)0xe000ed20)
#define TICKS 400

volatile uint32_t steps_a_job = 1500;
volatile uint32_t rounds_a_tick = 1;

static volatile uint32_t ticks;
static volatile uint32_t sink;

void SysTick_Handler(void)
{
    for (uint32_t i = rounds_a_tick; i > 0; i--) {
        sink += i;
    }
    ticks++;
}

KEPT static void step(void)
{
    sink++;
}

KEPT static void job(void)
{
    for (uint32_t i = steps_a_job; i > 0; i--) {
        step();
    }
}

KEPT static void switch_clocks(void)
{
    for (int i = 0; i < 10; i++) {
        sink ^= 2;
    }
}

KEPT static void enter_sleep_mode(void)
{
    __asm__ volatile("dsb\n wfi" ::: "memory");
}

KEPT static void sleep_until_after(uint32_t tick)
{
    while (ticks <= tick) {
        __asm__ volatile("cpsid i" ::: "memory");
        if (ticks <= tick) {
            switch_clocks();
            enter_sleep_mode();
            switch_clocks();
        }
        __asm__ volatile("cpsie i" ::: "memory");
    }
}

int main(void)
{
    SYSTEM_PRIORITIES = 0;
    SYSTICK[1] = 125000 - 1; /* 5 ms */
    SYSTICK[2] = 0;
    SYSTICK[0] = 7;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        job();
        sleep_until_after(tick);
    }
    SYSTICK[0] = 0;
    return 0;
}
