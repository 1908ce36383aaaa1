/* The calls that begin with bareprof_ are all that a scheduler adds for a timeline. */
#include "kernel.h"

#include <bareprof.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define INTERRUPT_CONTROL REGISTER(0xe000ed04)
#define SYSTEM_PRIORITIES REGISTER(0xe000ed20)
#define PEND_SWITCH (1U << 28)

#define MOST_TASKS 4
#define STACK_WORDS 160

volatile uint32_t kernel_ticks;

static struct task *tasks;
static unsigned task_count;
static struct task *running;
static uint32_t stacks[MOST_TASKS + 1][STACK_WORDS] __attribute__((aligned(8)));

static void lock(void)
{
    __asm__ volatile("cpsid i" ::: "memory");
}

static void unlock(void)
{
    __asm__ volatile("cpsie i\n isb" ::: "memory");
}

static void make_ready(struct task *task)
{
    task->state = TASK_READY;
    bareprof_task_ready(task, task->name);
    INTERRUPT_CONTROL = PEND_SWITCH;
}

__attribute__((used)) uint32_t *kernel_switch(uint32_t *sp)
{
    if (running != NULL) {
        running->sp = sp;
    }
    for (running = tasks; running->state != TASK_READY; running++) {
    }
    bareprof_task_switch(running, running->name);
    return running->sp;
}

/* Saves r4 to r11 below the exception frame, in instructions that every Cortex-M has. */
__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__(".syntax unified\n"
            "cpsid i\n mrs r0, psp\n subs r0, #32\n stm r0!, {r4-r7}\n"
            "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n stm r0!, {r4-r7}\n"
            "subs r0, #32\n bl kernel_switch\n adds r0, #16\n ldm r0!, {r4-r7}\n"
            "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n msr psp, r0\n"
            "subs r0, #32\n ldm r0!, {r4-r7}\n"
            "movs r0, #2\n mvns r0, r0\n cpsie i\n bx r0");
}

void SysTick_Handler(void)
{
    kernel_ticks++;
    for (struct task *task = tasks; task < tasks + task_count; task++) {
        if (task->state == TASK_SLEEPS && (int32_t)(kernel_ticks - task->wakes_at) >= 0) {
            make_ready(task);
        }
    }
}

void sleep_until(uint32_t tick)
{
    lock();
    bareprof_task_wait(BAREPROF_WAIT_DELAY, NULL, NULL);
    running->state = TASK_SLEEPS;
    running->wakes_at = tick;
    INTERRUPT_CONTROL = PEND_SWITCH;
    unlock();
}

void mutex_lock(struct mutex *mutex)
{
    lock();
    if (mutex->owner == NULL) {
        mutex->owner = running;
    } else {
        bareprof_task_wait(BAREPROF_WAIT_MUTEX, mutex, NULL);
        running->state = TASK_WAITS;
        mutex->waiter = running;
        INTERRUPT_CONTROL = PEND_SWITCH;
    }
    unlock();
}

void mutex_unlock(struct mutex *mutex)
{
    lock();
    mutex->owner = mutex->waiter;
    mutex->waiter = NULL;
    if (mutex->owner != NULL) {
        make_ready(mutex->owner);
    }
    unlock();
}

void kernel_run(struct task *all, unsigned count)
{
    lock();
    tasks = all;
    task_count = count;
    for (unsigned i = 0; i < count; i++) {
        uint32_t *frame = &stacks[i][STACK_WORDS - 8];
        frame[6] = (uint32_t)all[i].run & ~1U; /* the PC, */
        frame[7] = 1U << 24;                   /* and xPSR */
        all[i].sp = frame - 8;
        make_ready(&all[i]);
    }
    /* The first switch saves main's registers here, and never comes back for them. */
    __asm__ volatile("msr psp, %0" : : "r"(stacks[MOST_TASKS] + STACK_WORDS));
    SYSTEM_PRIORITIES = 0xc0ff0000;
    SYSTICK_RELOAD = BOARD_CPU_HZ / 1000 - 1;
    SYSTICK_CONTROL = 7;
    unlock();
    for (;;) {
    }
}
