/* Where each RTOS keeps its running task, and a task's name. The kernel's own header gives the
 * layout, so no kernel function is called and no configuration has to be repeated. This file does
 * without runtime.h, because such a header may declare what its ban on floating point rejects. */
#include "kernel.h"

#if defined(BAREPROF_TASKS) || defined(BAREPROF_HOOKED)

struct bareprof_announcement BAREPROF_PER_CORE(bareprof_announced);

#if defined(BAREPROF_TASK_POINTER) && defined(BAREPROF_TASK_HEADER)

#define BAREPROF_USER_HEADER BAREPROF_TASK_HEADER
#include "../include/bareprof_user_header.h"
#define RUNNING_TASK (BAREPROF_TASK_POINTER)
#ifdef BAREPROF_TASK_NAME
#define RUNNING_NAME ((BAREPROF_TASK_POINTER)->BAREPROF_TASK_NAME)
#endif

#elif defined(BAREPROF_TASK_NAME)

#error "BAREPROF_TASK_NAME needs BAREPROF_TASK_POINTER, and BAREPROF_TASK_HEADER to declare it"

#elif defined(BAREPROF_TASK_POINTER)

extern void *volatile BAREPROF_TASK_POINTER;
#define RUNNING_TASK BAREPROF_TASK_POINTER

#elif defined(__ZEPHYR__)

#include <zephyr/kernel.h>
#if defined(CONFIG_SMP) && CONFIG_MP_MAX_NUM_CPUS > 1
#define TASKS_MOVE 1
#endif
#define RUNNING_TASK (_kernel.cpus[bareprof_core()].current)
#ifdef CONFIG_THREAD_NAME
#define RUNNING_NAME (RUNNING_TASK->name)
#endif

#elif __has_include("FreeRTOS.h") && __has_include("FreeRTOSConfig.h")

#include "FreeRTOS.h"
#ifdef BAREPROF_CORTEX_M
#include "../arch/cortex_m/process_stack.h"
#endif

/* Weak, because a header on the include path does not prove that the kernel is linked. */
#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
extern struct tskTaskControlBlock *volatile pxCurrentTCBs[] __attribute__((weak));
#define TASKS_MOVE 1
#define CHOSEN_TASK (pxCurrentTCBs != NULL ? pxCurrentTCBs[portGET_CORE_ID()] : NULL)
#else
extern struct tskTaskControlBlock *volatile pxCurrentTCB __attribute__((weak));
#define CHOSEN_TASK (&pxCurrentTCB != NULL ? pxCurrentTCB : NULL)
#endif

/* The control block is private, and StaticTask_t is its public twin: pxDummy6 is the bottom of the
 * task's stack, and ucDummy7 its name. */
BAREPROF_UNTRACED static const StaticTask_t *bareprof_freertos_task(void)
{
    const StaticTask_t *task = (const StaticTask_t *)(const void *)CHOSEN_TASK;
#ifdef BAREPROF_CORTEX_M
    /* The kernel names a task as soon as one is made, while main() is still running. */
    if (task != NULL && bareprof_process_sp() < (uintptr_t)task->pxDummy6) {
        return NULL;
    }
#endif
    return task;
}
#define RUNNING_TASK bareprof_freertos_task()
#define RUNNING_NAME (((const StaticTask_t *)(const void *)CHOSEN_TASK)->ucDummy7)

#elif __has_include("tx_api.h")

#include "tx_api.h"
extern TX_THREAD *_tx_thread_current_ptr __attribute__((weak));
#define RUNNING_TASK (&_tx_thread_current_ptr != 0 ? _tx_thread_current_ptr : 0)
#define RUNNING_NAME (_tx_thread_current_ptr->tx_thread_name)

#else

#define RUNNING_TASK bareprof_announced.task
#define RUNNING_NAME bareprof_announced.name

#endif

#if defined(TASKS_MOVE) && defined(BAREPROF_HOOKED)
#error "TIMING, REGIONS and TIMELINE cannot follow the tasks of an SMP kernel from core to core"
#elif defined(TASKS_MOVE) && defined(BAREPROF_CALLS) && !defined(BAREPROF_KNOWS_CORE)
#error "Under an SMP kernel, CALLS needs CORE_ADDRESS: a register with the core's number"
#endif

#ifndef CHOSEN_TASK
#define CHOSEN_TASK RUNNING_TASK
#endif
#ifndef RUNNING_NAME
#define RUNNING_NAME 0
#endif

uint32_t bareprof_kernel_task(bool switching)
{
    if (switching) {
        return (uint32_t)(uintptr_t)CHOSEN_TASK;
    }
    return (uint32_t)(uintptr_t)RUNNING_TASK;
}

const char *bareprof_kernel_task_name(void)
{
    return (const char *)RUNNING_NAME;
}

#endif
