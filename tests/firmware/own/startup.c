#include <bareprof_port.h>

#include "own.h"

#define SYS_WRITE0 4

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[];
extern void stack_top(void);
int main(void);

void say(const char *name, uint32_t value)
{
    static char digits[] = "=00000000\n";
    for (int i = 0; i < 8; i++) {
        digits[8 - i] = "0123456789abcdef"[value >> 4 * i & 15];
    }
    bareprof_semihost(SYS_WRITE0, name);
    bareprof_semihost(SYS_WRITE0, digits);
}

void finish(int status)
{
    _mcleanup();
    for (;;) {
        bareprof_semihost_exit(status);
    }
}

UNHOOKED void reset(void)
{
    const uint32_t *from = data_load;
    for (volatile uint32_t *word = data_start; word < data_end; word++) {
        *word = *from++;
    }
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) {
        *word = 0;
    }
    finish(main());
}

UNHOOKED void unexpected(void)
{
    bareprof_fault(0);
    finish(99);
}

#define OPTIONAL __attribute__((weak, alias("unexpected")))
void SVC_Handler(void) OPTIONAL;
void PendSV_Handler(void) OPTIONAL;
void SysTick_Handler(void) OPTIONAL;
void TIMER0_IRQHandler(void) OPTIONAL;

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    stack_top,
    reset,
    unexpected,
    unexpected,
    [11] = SVC_Handler,
    [14] = PendSV_Handler,
    [15] = SysTick_Handler,
    [16 + TIMER0_IRQ] = TIMER0_IRQHandler,
    [16 + BAREPROF_TIMER_IRQ] = bareprof_timer_handler,
};
