/* Start-up code. The profiler needs one thing of it: the timer's entry in the vector table. */
#include <bareprof_port.h>

#define TIMER0_VECTOR (16 + 8)

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[];
extern void stack_top(void);
int main(void);

void reset(void)
{
    const uint32_t *from = data_load;

    for (volatile uint32_t *word = data_start; word < data_end; word++) {
        *word = *from++;
    }
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) {
        *word = 0;
    }
    main();
}

static void hang(void)
{
    for (;;) {
    }
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    stack_top,
    reset,
    hang,
    hang,
#ifndef BAREPROF_OFF
    [TIMER0_VECTOR] = bareprof_timer_handler,
#endif
};
