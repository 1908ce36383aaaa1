/* A task that may touch only flash and its own stack, and a handler that may touch everything. */
#include "own.h"

#define MPU_CONTROL REGISTER(0xe000ed94)
#define MPU_BASE REGISTER(0xe000ed9c)
#define MPU_ATTRIBUTES REGISTER(0xe000eda0)
#define VALID 0x10U
#define READ_ONLY (6U << 24)
#define READ_WRITE (3U << 24)
#define SIZE(log2) (((log2)-1) << 1 | 1)

static uint32_t stack[256] __attribute__((aligned(1024)));

static SEPARATE void leaf(void)
{
    bareprof_region_begin("inside");
    bareprof_mark("here");
    bareprof_value("number", 1);
    SPIN(10000);
    bareprof_region_end("inside");
}

static void task(void)
{
    bareprof_trigger();
    (void)bareprof_budget("inside", 1);
    bareprof_task_switch(stack, "task");
    bareprof_task_ready(stack, "task");
    for (int i = 0; i < 100; i++) {
        leaf();
    }
    __asm__ volatile("svc 0");
}

void SysTick_Handler(void)
{
    bareprof_region_begin("tick");
    SPIN(100);
    bareprof_region_end("tick");
}

void SVC_Handler(void)
{
    MPU_CONTROL = 0;
    finish(0);
}

int main(void)
{
    bareprof_start();
    start_tick(25000);
    MPU_BASE = VALID | 0;
    MPU_ATTRIBUTES = READ_ONLY | SIZE(22);
    MPU_BASE = (uint32_t)stack | VALID | 1;
    MPU_ATTRIBUTES = READ_WRITE | SIZE(10);
    MPU_CONTROL = 5;
    __asm__ volatile("dsb\n msr psp, %0\n msr control, %1\n isb\n bx %2"
                     :
                     : "r"(stack + 256), "r"(3), "r"(task));
    return 1;
}
