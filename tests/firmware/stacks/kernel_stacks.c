/* Handlers that do not go on where the interrupted code stands, as kernels arrange it. */
#include <stdlib.h>

#include "work.h"

APART void serve(void)
{
    volatile uint32_t words[100];
    words[0] = 0;
    count_down(20 + words[0]);
}

#ifdef __riscv

uint32_t handler_stack[256] __attribute__((aligned(16)));

/* 16 bytes on the thread's stack, and the rest on its own. */
__asm__(".text\n.balign 4\n.global Exception_Handler\n.type Exception_Handler, %function\n"
        "Exception_Handler: addi sp, sp, -16\n sw ra, 12(sp)\n sw s1, 8(sp)\n mv s1, sp\n"
        "la sp, handler_stack + 1024\n call serve\n mv sp, s1\n"
        "csrr ra, mepc\n addi ra, ra, 4\n csrw mepc, ra\n"
        "lw ra, 12(sp)\n lw s1, 8(sp)\n addi sp, sp, 16\n mret\n"
        ".size Exception_Handler, . - Exception_Handler");

APART void start_kernel(void)
{
    __asm__ volatile("ecall" : : : "a0", "a1", "a2", "a3", "a4", "a5", "memory");
}

#else

uint32_t first_context[128] __attribute__((aligned(8)));

void SysTick_Handler(void)
{
    serve();
    KEEP_FRAME();
}

APART void task(void)
{
    *(volatile uint32_t *)0xe000ed04 = 1U << 26;
    __asm__ volatile("dsb\n isb");
    _Exit(0);
}

__attribute__((naked)) void SVC_Handler(void)
{
    __asm__("mrs r0, psp\n ldr r0, =first_context + 4 * 112\n ldmia r0!, {r4-r11}\n msr psp, r0\n"
            "mvn lr, #2\n bx lr");
}

/* What main has on its stack is given up. */
APART void start_kernel(void)
{
    extern char board_stack_top[];
    first_context[126] = (uint32_t)task & ~1U;
    first_context[127] = 1U << 24;
    __asm__ volatile("msr msp, %0\n svc 0" : : "r"(board_stack_top) : "memory");
}

#endif

int main(void)
{
    volatile uint32_t words[50];
    words[0] = 0;
    start_kernel();
    return (int)words[0];
}
