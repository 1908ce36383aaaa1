/* A kernel for ARMv6-M starts its first task by a jump, as FreeRTOS does on the RP2040. */
#include <bareprof_port.h>

static uint64_t task_stack[128];

__attribute__((noipa)) static void work(uint32_t steps)
{
    __asm__ volatile(".syntax unified\n1: subs %0, #1\nbne 1b" : "+l"(steps) : : "cc");
}

static void first_task(void)
{
    work(1000);
    bareprof_semihost_exit(0);
}

__attribute__((naked)) static void start_first_task(__attribute__((unused)) void *stack,
                                                    __attribute__((unused)) void (*task)(void))
{
    __asm__(".syntax unified\nmsr psp, r0\nmovs r0, #2\nmsr control, r0\nisb\nbx r1");
}

int main(void)
{
    work(100);
    start_first_task(task_stack + 128, first_task);
    return 1;
}
