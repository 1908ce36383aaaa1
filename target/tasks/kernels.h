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

#elif __has_include("FreeRTOS.h")

#include "FreeRTOS.h"
/* The control block is private. StaticTask_t is its public twin, and ucDummy7 the name. */
extern struct tskTaskControlBlock *volatile pxCurrentTCB;
#define BAREPROF_RUNNING_TASK pxCurrentTCB
#define BAREPROF_RUNNING_NAME (((const StaticTask_t *)(const void *)pxCurrentTCB)->ucDummy7)
#define BAREPROF_NAME_LIMIT configMAX_TASK_NAME_LEN

#elif __has_include("tx_api.h")

#include "tx_api.h"
extern TX_THREAD *_tx_thread_current_ptr;
#define BAREPROF_RUNNING_TASK _tx_thread_current_ptr
#define BAREPROF_RUNNING_NAME (_tx_thread_current_ptr->tx_thread_name)

#else

#error "TASKS found no FreeRTOS.h, tx_api.h or Zephyr. For another RTOS, give TASK_POINTER."

#endif

#ifndef BAREPROF_RUNNING_NAME
#define BAREPROF_RUNNING_NAME 0
#endif
#ifndef BAREPROF_NAME_LIMIT
#define BAREPROF_NAME_LIMIT BAREPROF_NAME_BYTES
#endif

#endif
