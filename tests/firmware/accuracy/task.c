/* An unprivileged task on the process stack, with floating-point state where there is an FPU. */
#include <stdlib.h>

#include "calls.h"

static uint32_t task_stack[256] __attribute__((aligned(8)));
static volatile float level = 1;

static SEPARATE void task_work(void)
{
    level *= 1.5f;
    spin_turns(10000);
}

static SEPARATE void task_main(void)
{
    task_work();
}

static SEPARATE __attribute__((no_instrument_function)) void task_ended(void)
{
    __asm__ volatile("svc 1");
    exit(0);
}

/* The first call returns into the task, unprivileged. The second gives the privilege back. */
__attribute__((naked, no_instrument_function)) void SVC_Handler(void)
{
    __asm__(".syntax unified\n"
            "   mov r1, lr\n"
            "   lsls r1, #29\n"
            "   bmi 1f\n"
            "   ldr r0, [sp]\n"
            "   msr psp, r0\n"
            "   movs r0, #1\n"
            "   msr control, r0\n"
            "   movs r0, #2\n"
            "   mvns r0, r0\n"
            "   mov lr, r0\n"
            "   bx lr\n"
            "1: movs r0, #0\n"
            "   msr control, r0\n"
            "   bx lr");
}

SEPARATE void run_task(void)
{
    uint32_t *frame = &task_stack[256 - 8];
    frame[5] = (uintptr_t)task_ended;
    frame[6] = (uintptr_t)task_main & ~1u;
    frame[7] = 1u << 24;

    register uint32_t *r0 __asm__("r0") = frame;
    __asm__ volatile("svc 0" : : "r"(r0) : "memory");
    __builtin_unreachable();
}
