/* What programs on this start-up code have: an MPS2 with a Cortex-M3, and no C library. */
#ifndef OWN_H
#define OWN_H

#include <bareprof.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define SYSTEM_PRIORITIES REGISTER(0xe000ed20)
#define NVIC_ENABLE REGISTER(0xe000e100)
#define VECTOR_TABLE REGISTER(0xe000ed08)
#define TIMER0(offset) REGISTER(0x40000000 + (offset))
#define TIMER0_IRQ 8
#define CLOCK REGISTER(0x40028018) /* counts up at 25 MHz */

#define SEPARATE __attribute__((noinline))
#define UNHOOKED __attribute__((no_instrument_function))

/* Two instructions a turn, and one more. */
#define SPIN(turns)                                                                                \
    do {                                                                                           \
        uint32_t left = (turns);                                                                   \
        __asm__ volatile("1: subs %0, #1\n bne 1b" : "+l"(left) : : "cc", "memory");               \
    } while (0)

/* Below the sampling timer's priority. */
static inline UNHOOKED void start_tick(uint32_t ticks)
{
    SYSTEM_PRIORITIES = 0x80ff0000;
    SYSTICK_RELOAD = ticks - 1;
    SYSTICK_CONTROL = 7;
}

/* Prints "NAME=VALUE" in hexadecimal, for the test. */
UNHOOKED void say(const char *name, uint32_t value);

/* Ends the run as main's return does. */
UNHOOKED __attribute__((noreturn)) void finish(int status);

void SVC_Handler(void);
void PendSV_Handler(void);
void SysTick_Handler(void);
void TIMER0_IRQHandler(void);

#endif
