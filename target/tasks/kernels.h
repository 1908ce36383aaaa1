/* Where each RTOS keeps its running task, and a task's name. The kernel's own header gives the
 * layout, so no kernel function is called and no configuration has to be repeated. */
#ifndef BAREPROF_KERNELS_H
#define BAREPROF_KERNELS_H

#if defined(BAREPROF_TASK_POINTER) && defined(BAREPROF_TASK_HEADER)

#include BAREPROF_TASK_HEADER
#define BAREPROF_RUNNING_TASK (BAREPROF_TASK_POINTER)
#ifdef BAREPROF_TASK_NAME
#define BAREPROF_RUNNING_NAME ((BAREPROF_TASK_POINTER)->BAREPROF_TASK_NAME)
#endif

#elif defined(BAREPROF_TASK_NAME)

#error "BAREPROF_TASK_NAME needs BAREPROF_TASK_POINTER, and BAREPROF_TASK_HEADER to declare it"

#elif defined(BAREPROF_TASK_POINTER)

extern void *volatile BAREPROF_TASK_POINTER;
#define BAREPROF_RUNNING_TASK BAREPROF_TASK_POINTER

#elif defined(__ZEPHYR__)

#include <zephyr/kernel.h>
#define BAREPROF_RUNNING_TASK (_kernel.cpus[0].current)
#ifdef CONFIG_THREAD_NAME
#define BAREPROF_RUNNING_NAME (BAREPROF_RUNNING_TASK->name)
#endif

#elif __has_include("FreeRTOS.h") && __has_include("FreeRTOSConfig.h")

#include "FreeRTOS.h"

/* Weak, because a header on the include path does not prove that the kernel is linked. */
#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
extern struct tskTaskControlBlock *volatile pxCurrentTCBs[] __attribute__((weak));
#define BAREPROF_CURRENT_TCB (pxCurrentTCBs != NULL ? pxCurrentTCBs[portGET_CORE_ID()] : NULL)
#else
extern struct tskTaskControlBlock *volatile pxCurrentTCB __attribute__((weak));
#define BAREPROF_CURRENT_TCB (&pxCurrentTCB != NULL ? pxCurrentTCB : NULL)
#endif

/* The control block is private, and StaticTask_t is its public twin: pxDummy6 is the bottom of the
 * task's stack, and ucDummy7 its name. */
BAREPROF_UNTRACED static const StaticTask_t *bareprof_freertos_task(void)
{
    const StaticTask_t *task = (const StaticTask_t *)(const void *)BAREPROF_CURRENT_TCB;
#ifdef BAREPROF_CORTEX_M
    /* The kernel names a task as soon as one is made, while main() is still running. */
    uintptr_t process_sp;
    __asm__ volatile("mrs %0, psp" : "=r"(process_sp));
    if (task != NULL && process_sp < (uintptr_t)task->pxDummy6) {
        return NULL;
    }
#endif
    return task;
}
#define BAREPROF_RUNNING_TASK bareprof_freertos_task()
#define BAREPROF_RUNNING_NAME (bareprof_freertos_task()->ucDummy7)

#elif __has_include("tx_api.h")

#include "tx_api.h"
extern TX_THREAD *_tx_thread_current_ptr __attribute__((weak));
#define BAREPROF_RUNNING_TASK (&_tx_thread_current_ptr != 0 ? _tx_thread_current_ptr : 0)
#define BAREPROF_RUNNING_NAME (_tx_thread_current_ptr->tx_thread_name)

#else

#error "TASKS found no FreeRTOS.h, tx_api.h or Zephyr. For another RTOS, give TASK_POINTER."

#endif

#ifndef BAREPROF_RUNNING_NAME
#define BAREPROF_RUNNING_NAME 0
#endif

#endif
