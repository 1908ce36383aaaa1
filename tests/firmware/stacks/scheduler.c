/* Three tasks get 1, 2 and 4 ticks in turn. Halfway, the first is deleted and a fourth takes its
 * memory. SysTick has work of its own, which a second handler interrupts. */
#include "scheduler.h"

#include <stdlib.h>

#include "work.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define NVIC_ENABLE REGISTER(0xe000e100)
#define NVIC_PEND REGISTER(0xe000e200)
#define ICSR REGISTER(0xe000ed04)
#define SYSTEM_PRIORITIES REGISTER(0xe000ed20)
#define PEND_SWITCH (1U << 28)
#define NESTED_IRQ 8

#define TASKS 3
#define STACK_WORDS 256
#define TICKS 700

struct task *volatile running_task;
static struct task tasks[TASKS];
static uint32_t stacks[TASKS][STACK_WORDS] __attribute__((aligned(8)));
static uint32_t ticks_left;
static volatile float scale = 1;

APART void spin(uint32_t turns)
{
    count_down(turns);
}

/* It pushes an odd number of words, so the exception frames below it need padding. */
APART __attribute__((naked)) void spin_unaligned(__attribute__((unused)) uint32_t turns)
{
    __asm__("push {lr}\n bl spin\n pop {pc}");
}

APART void task_returned(void)
{
    abort();
}

APART void count_forever(void)
{
    for (;;) {
        spin_unaligned(200);
    }
}

/* The compiler cannot tell that this never returns. */
APART void compute(void)
{
    while (scale > 0) {
        scale *= 1.0F;
        spin(200);
    }
}

APART void log_forever(void)
{
    while (scale > 0) {
        spin(200);
    }
}

static void create_task(int slot, const char *name, void (*entry)(void), uint32_t exit_address,
                        uint32_t ticks)
{
    uint32_t *frame = &stacks[slot][STACK_WORDS - 8];
    frame[5] = exit_address;
    frame[6] = (uint32_t)entry & ~1U;
    frame[7] = 1U << 24;
    frame[-1] = 0xfffffffd;
    tasks[slot] = (struct task){frame - 9, name, ticks};
}

APART uint32_t *switch_task(uint32_t *sp)
{
    int next = 0;
    if (running_task != NULL) {
        running_task->sp = sp;
        next = (running_task - tasks + 1) % TASKS;
    }
    if (tasks[next].ticks == 0) {
        create_task(next, "successor", log_forever, 0, 1);
    }
    running_task = &tasks[next];
    ticks_left = running_task->ticks;
    return running_task->sp;
}

#ifdef __ARM_FP
#define WITH_FLOATS(instruction) "tst lr, #16\n it eq\n" instruction "eq r0!, {s16-s31}\n"
#else
#define WITH_FLOATS(instruction) ""
#endif

__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__("cpsid i\n mrs r0, psp\n" WITH_FLOATS("vstmdb") "stmdb r0!, {r4-r11, lr}\n");
    __asm__("bl switch_task\n");
    __asm__("ldmia r0!, {r4-r11, lr}\n" WITH_FLOATS("vldmia") "msr psp, r0\n cpsie i\n bx lr");
}

void TIMER0_IRQHandler(void)
{
    spin(500);
    KEEP_FRAME();
}

void SysTick_Handler(void)
{
    static uint32_t ticks;
    scale *= 1.0F;
    NVIC_PEND = 1U << NESTED_IRQ;
    spin_unaligned(1000);
    if (++ticks == TICKS / 2) {
        tasks[0].ticks = 0;
    } else if (ticks == TICKS) {
        exit(0);
    }
    if (--ticks_left == 0) {
        ICSR = PEND_SWITCH;
    }
}

int main(void)
{
    /* Each of the return addresses that kernels plant. */
    create_task(0, "counter", count_forever, 0xaaaaaaaa, 1);
    create_task(1, "computer", compute, (uint32_t)task_returned, 2);
    create_task(2, "logger", log_forever, 0xffffffff, 4);

    static uint32_t discarded[64];
    __asm__ volatile("msr psp, %0" : : "r"(discarded + 64));
    SYSTEM_PRIORITIES = 0xc0ff0000;
    NVIC_ENABLE = 1U << NESTED_IRQ;
    SYSTICK_RELOAD = 16000 - 1; /* 20,000 instructions */
    SYSTICK_CONTROL = 7;
    ICSR = PEND_SWITCH;
    for (;;) {
    }
}
