/* Two interrupts, one above the other, that share a call site with the thread. */
#include "calls.h"

static volatile uint32_t sink;

static SEPARATE void shared_leaf(void)
{
    sink++;
}

static SEPARATE void shared_caller(uint32_t times)
{
    for (uint32_t i = 0; i < times; i++) {
        shared_leaf();
    }
}

void SysTick_Handler(void)
{
    shared_caller(8);
}

/* The periods are primes, so that interrupts land on every instruction of the hook. */
#if __ARM_ARCH == 6 /* the nRF51's TIMER1 */

enum {
    FAST_IRQ = 9
};

static void start_fast_timer(void)
{
    REGISTER(0x40009510) = 0;        /* prescaler */
    REGISTER(0x40009540) = 1009;     /* compare */
    REGISTER(0x40009200) = 1;        /* clear on compare */
    REGISTER(0x40009304) = 1u << 16; /* interrupt on compare */
    REGISTER(0x40009000) = 1;        /* start */
}

void TIMER1_IRQHandler(void)
{
    REGISTER(0x40009140) = 0;
    shared_caller(1);
}

#else /* MPS2's TIMER0 */

enum {
    FAST_IRQ = 8
};

static void start_fast_timer(void)
{
    REGISTER(0x40000008) = 1009 - 1;
    REGISTER(0x40000000) = 9;
}

void TIMER0_IRQHandler(void)
{
    REGISTER(0x4000000c) = 1;
    shared_caller(1);
}

#endif

SEPARATE void call_under_interrupts(void)
{
    SCB_SHPR3 = 0x80u << 24;
    start_systick(1601);
    start_fast_timer();
    NVIC_ENABLE = 1u << FAST_IRQ;
    shared_caller(10000);
    NVIC_DISABLE = 1u << FAST_IRQ;
    SYSTICK_CONTROL = 0;
}
