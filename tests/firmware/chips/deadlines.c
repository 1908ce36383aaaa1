/* Drives a 16-bit timer's driver by itself, to each deadline around the wrap of its counter. The
 * build gives the address of the register that holds the deadline. */
#include <bareprof_port.h>

#include "../accuracy/scenario.h"

#ifndef COMPARE_ADDRESS
#define COMPARE_ADDRESS 0x40002034
#endif
#ifndef VECTOR_IRQ
#define VECTOR_IRQ 19
#endif
#define NVIC_PENDING REGISTER(0xe000e200 + VECTOR_IRQ / 32 * 4)
#define NVIC_CLEAR_PENDING REGISTER(0xe000e280 + VECTOR_IRQ / 32 * 4)
#define SCB_ICSR REGISTER(0xe000ed04)
#define CLEAR_SYSTICK (1u << 25)
#define SYSTICK_IS_PENDING (1u << 26)
#define OUR_BIT (1u << VECTOR_IRQ % 32)

#define LONGEST_STEP 20000u
#define REACH 2  /* of the deadlines, to either side of the wrap */
#define PHASES 3 /* within a tick of the timer, at which the deadline is set */

volatile uint32_t finished;
volatile uint8_t came[2 * REACH + 1]; /* how often each deadline interrupted in time */

static struct bareprof_timer timer;

/* It waits by SysTick, since to ask the driver is to write the deadline again. */
static bool interrupts_after(uint32_t ticks)
{
    bareprof_timer_advance(ticks);
    NVIC_CLEAR_PENDING = OUR_BIT;
    for (uint32_t ms = ticks * 1000 / timer.hz + 3; ms != 0 && !(NVIC_PENDING & OUR_BIT);) {
        __asm__ volatile("wfi");
        if ((SCB_ICSR & SYSTICK_IS_PENDING) != 0) {
            SCB_ICSR = CLEAR_SYSTICK;
            ms--;
        }
    }
    return (NVIC_PENDING & OUR_BIT) != 0;
}

static bool interrupts_at(uint32_t deadline, uint32_t phase)
{
    interrupts_after(LONGEST_STEP);
    while ((uint16_t)(deadline - REGISTER(COMPARE_ADDRESS)) > LONGEST_STEP * 3 / 2) {
        interrupts_after(LONGEST_STEP);
    }
    spin_turns(phase + 1);
    return interrupts_after((uint16_t)(deadline - REGISTER(COMPARE_ADDRESS)));
}

void before_profiling(void)
{
    mask_interrupts();
    start_systick(BOARD_CPU_HZ / 1000);
    bareprof_timer_start(&timer);
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        for (uint32_t i = 0; i < sizeof came; i++) {
            came[i] += interrupts_at(i - REACH, phase);
        }
    }
    bareprof_timer_stop();
    finished = 1;
}

int main(void)
{
    return 0;
}
