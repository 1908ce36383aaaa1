/* Makes FreeRTOS or ThreadX report its switches and waits. bareprof_enable and bareprof.mk have the
 * compiler read this before the kernel's own sources. In an IDE, include it at the end of
 * FreeRTOSConfig.h or tx_user.h. A trace macro that the firmware defines itself is left alone. */
#ifndef BAREPROF_KERNEL_H
#define BAREPROF_KERNEL_H

#ifndef BAREPROF_OFF

#ifdef __ASSEMBLER__

/* For ThreadX's scheduler alone. In C it could change the layout of a thread. */
#ifndef TX_ENABLE_EXECUTION_CHANGE_NOTIFY
#define TX_ENABLE_EXECUTION_CHANGE_NOTIFY
#endif

#else

#include "bareprof_scheduler.h"

#if __has_include("FreeRTOS.h") && __has_include("FreeRTOSConfig.h")

#include <stddef.h>
#include <stdint.h>

#include "FreeRTOSConfig.h"

#if defined(configQUEUE_REGISTRY_SIZE) && configQUEUE_REGISTRY_SIZE > 0
#define BAREPROF_QUEUE_NAME(queue) pcQueueGetName(queue)
#else
#define BAREPROF_QUEUE_NAME(queue) NULL
#endif

/* A mutex has no storage, and a semaphore has items of no size. */
#define BAREPROF_WAIT_ON_QUEUE(queue)                                                              \
    bareprof_task_wait((queue)->pcHead == NULL    ? BAREPROF_WAIT_MUTEX                            \
                       : (queue)->uxItemSize == 0 ? BAREPROF_WAIT_SEMAPHORE                        \
                                                  : BAREPROF_WAIT_QUEUE,                           \
                       queue, BAREPROF_QUEUE_NAME(queue))

#ifndef traceTASK_CREATE
#define traceTASK_CREATE(task) bareprof_task_create(task, (task)->pcTaskName)
#endif
#ifndef traceTASK_SWITCHED_IN
#define traceTASK_SWITCHED_IN() bareprof_task_switch(pxCurrentTCB, pxCurrentTCB->pcTaskName)
#elif !defined(traceRETURN_vTaskSwitchContext)
#define traceRETURN_vTaskSwitchContext()                                                           \
    bareprof_task_switch(pxCurrentTCB, pxCurrentTCB->pcTaskName)
#endif
#ifndef tracePOST_MOVED_TASK_TO_READY_STATE
#define tracePOST_MOVED_TASK_TO_READY_STATE(task) bareprof_task_ready(task, (task)->pcTaskName)
#endif
#ifndef traceTASK_SUSPEND
#define traceTASK_SUSPEND(task)                                                                    \
    ((task) == pxCurrentTCB ? bareprof_task_wait(BAREPROF_WAIT_OTHER, NULL, NULL) : (void)0)
#endif
#ifndef traceTASK_DELAY
#define traceTASK_DELAY() bareprof_task_wait(BAREPROF_WAIT_DELAY, NULL, NULL)
#endif
#ifndef traceTASK_DELAY_UNTIL
#define traceTASK_DELAY_UNTIL(...) bareprof_task_wait(BAREPROF_WAIT_DELAY, NULL, NULL)
#endif
#ifndef traceTASK_NOTIFY_TAKE_BLOCK
#define traceTASK_NOTIFY_TAKE_BLOCK(...) bareprof_task_wait(BAREPROF_WAIT_EVENT, NULL, NULL)
#endif
#ifndef traceTASK_NOTIFY_WAIT_BLOCK
#define traceTASK_NOTIFY_WAIT_BLOCK(...) bareprof_task_wait(BAREPROF_WAIT_EVENT, NULL, NULL)
#endif
#ifndef traceEVENT_GROUP_SYNC_BLOCK
#define traceEVENT_GROUP_SYNC_BLOCK(group, ...) bareprof_task_wait(BAREPROF_WAIT_EVENT, group, NULL)
#endif
#ifndef traceEVENT_GROUP_WAIT_BITS_BLOCK
#define traceEVENT_GROUP_WAIT_BITS_BLOCK(group, bits)                                              \
    bareprof_task_wait(BAREPROF_WAIT_EVENT, group, NULL)
#endif
#ifndef traceBLOCKING_ON_QUEUE_RECEIVE
#define traceBLOCKING_ON_QUEUE_RECEIVE(queue) BAREPROF_WAIT_ON_QUEUE(queue)
#endif
#ifndef traceBLOCKING_ON_QUEUE_PEEK
#define traceBLOCKING_ON_QUEUE_PEEK(queue) BAREPROF_WAIT_ON_QUEUE(queue)
#endif
#ifndef traceBLOCKING_ON_QUEUE_SEND
#define traceBLOCKING_ON_QUEUE_SEND(queue) BAREPROF_WAIT_ON_QUEUE(queue)
#endif

#elif __has_include("tx_api.h")

/* It needs the kernel's types, so it is part of the runtime. */
void bareprof_threadx_state(const void *thread, unsigned state);

#ifndef TX_THREAD_STATE_CHANGE
#define TX_THREAD_STATE_CHANGE(thread, state) bareprof_threadx_state(thread, state);
#endif

#endif
#endif
#endif

#endif
