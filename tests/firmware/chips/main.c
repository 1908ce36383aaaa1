/* A control loop on a 1 kHz tick, which sleeps between passes. The test patches `scenario`. */
#include <stdint.h>

#include "../accuracy/scenario.h"

#define PASSES 600u
#define FEW_PASSES 20u /* a host soon gives up on a firmware that sends no samples */
#define TIM5(offset) REGISTER(0x40000c00u + (offset))

enum scenario {
    PLAIN,
    CLOCK_CHANGES,      /* the firmware learns its true clock after the profiler has started */
    TIMER_IN_USE,       /* TIM5 counts microseconds for the firmware */
    TIMER_TAKEN_LATER,  /* TIM5 becomes a PWM output in mid run */
    TIMER_TAKEN_ASLEEP, /* the same, by the handler that ends a long sleep */
};

const volatile uint32_t scenario = PLAIN;
extern uint32_t SystemCoreClock;
static volatile uint32_t ticks;

static SEPARATE void sense(void)
{
    spin_turns(25);
}

static SEPARATE void filter(void)
{
    spin_turns(75);
}

static SEPARATE void timer_was_left_alone(void)
{
}

static void set_up_tim5(uint32_t reload)
{
    TIM5(0x28) = 9;
    TIM5(0x2c) = reload;
    TIM5(0x34) = 250;
    TIM5(0x00) = 1;
}

SEPARATE void SysTick_Handler(void)
{
    if (++ticks == FEW_PASSES / 2 && scenario == TIMER_TAKEN_ASLEEP) {
        set_up_tim5(999);
    }
}

void before_profiling(void)
{
    if (scenario == CLOCK_CHANGES) {
        SystemCoreClock /= 4;
    } else if (scenario == TIMER_IN_USE) {
        set_up_tim5(UINT32_MAX);
    }
}

int main(void)
{
    SystemCoreClock = BOARD_CPU_HZ;
    start_systick(BOARD_CPU_HZ / (scenario == TIMER_TAKEN_ASLEEP ? 200 : 1000));
    uint32_t passes = scenario >= TIMER_IN_USE ? FEW_PASSES : PASSES;
    for (uint32_t pass = 0; pass < passes; pass++) {
        sense();
        filter();
        if (scenario == TIMER_TAKEN_LATER && pass == passes / 2) {
            set_up_tim5(999);
        }
        while (ticks <= pass) {
            __asm__ volatile("wfi");
        }
    }
    if (scenario >= TIMER_IN_USE && TIM5(0x28) == 9 && TIM5(0x34) == 250 && TIM5(0x00) == 1) {
        timer_was_left_alone();
    }
    return 0;
}
