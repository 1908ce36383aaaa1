/* An unprivileged task that may touch only flash and its own 4 KiB, as under FreeRTOS-MPU. */
#include <stdlib.h>

#include "../accuracy/scenario.h"
#include "mpu.h"

#define UNPRIVILEGED_ON_PROCESS_STACK 3u

static uint32_t task_stack[1024] __attribute__((aligned(4096)));
const volatile uint32_t use_mpu = 1;

static SEPARATE void task_work(void)
{
    spin_turns(400);
}

static SEPARATE void task(void)
{
    for (int i = 0; i < 100; i++) {
        task_work();
        __asm__ volatile("svc 0");
    }
}

static SEPARATE void serve(void)
{
    static int requests;
    if (++requests == 100) {
        MPU_CONTROL = 0;
        exit(0);
    }
}

void SVC_Handler(void)
{
    serve();
}

int main(void)
{
    if (use_mpu) {
        mpu_set_region(0, 0, 22, MPU_READ_ONLY);
        mpu_set_region(1, (uintptr_t)task_stack, 12, MPU_READ_WRITE);
        MPU_CONTROL = MPU_ON_WITH_DEFAULT_MAP;
    }
    __asm__ volatile("dsb\n msr psp, %0\n msr control, %1\n isb\n blx %2"
                     :
                     : "r"(&task_stack[1024]), "r"(UNPRIVILEGED_ON_PROCESS_STACK), "r"(task));
    return 1;
}
