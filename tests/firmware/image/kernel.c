/* A Cortex-M program with a vector table as vendors write it, and an idle task as FreeRTOS has. */
#define KEPT __attribute__((noipa))

volatile unsigned sink;

void Default_Handler(void)
{
    for (;;) {
    }
}

KEPT void work(void)
{
    sink *= 3;
}

KEPT void vTaskSwitchContext(void)
{
    sink *= 5;
}

KEPT void background_job(void)
{
    sink *= 7;
}

KEPT void prvIdleTask(void)
{
    for (;;) {
        background_job();
    }
}

KEPT void section(void)
{
    __asm__ volatile("cpsid i\n cpsie i\n .global unmasked\n unmasked: nop");
}

KEPT void SVC_Handler(void)
{
}

KEPT void SysTick_Handler(void)
{
    sink++;
}

KEPT void uart_handler(void)
{
    sink += 2;
}

KEPT void bareprof_timer_handler(void)
{
    sink += 3;
}

int main(void)
{
    work();
    __asm__ volatile("wfi\n .global asleep\n asleep: adds r0, #1");
    __asm__ volatile(".global main_waits\n main_waits: nop\n b main_waits");
    __builtin_unreachable();
}

typedef void handler(void);

__attribute__((section(".vectors"))) handler *const vectors[] = {
    [1] = (handler *)main,  [3] = Default_Handler,         [11] = SVC_Handler,
    [14] = Default_Handler, [15] = SysTick_Handler,        [16] = uart_handler,
    [17] = Default_Handler, [18] = bareprof_timer_handler,
};
