/* What ThreadX calls once bareprof_kernel.h has asked it to. Like kernel.c, it does without
 * runtime.h. */
#include "../config.h"
#include "../include/bareprof_port.h"

#if defined(BAREPROF_HOOKED) && __has_include("tx_api.h")

#include "../include/bareprof_scheduler.h"
#include "tx_api.h"

extern TX_THREAD *_tx_thread_current_ptr __attribute__((weak));
extern TX_THREAD *_tx_thread_execute_ptr __attribute__((weak));

/* Weak, so that ThreadX's own profile kit may replace them. */
#define HOOK BAREPROF_UNTRACED __attribute__((weak, used)) void
HOOK _tx_execution_thread_enter(void);
HOOK _tx_execution_thread_exit(void);
HOOK _tx_execution_isr_enter(void);
HOOK _tx_execution_isr_exit(void);
BAREPROF_UNTRACED void bareprof_threadx_state(const void *handle, unsigned state);

void _tx_execution_thread_enter(void)
{
    bareprof_task_switch(_tx_thread_current_ptr, _tx_thread_current_ptr->tx_thread_name);
}

/* ThreadX has no idle thread. It waits inside its scheduler, which counts as main. */
void _tx_execution_thread_exit(void)
{
    if (_tx_thread_execute_ptr == TX_NULL) {
        bareprof_task_switch(TX_NULL, TX_NULL);
    }
}

/* Handlers have bareprof's own hooks. */
void _tx_execution_isr_enter(void)
{
}

void _tx_execution_isr_exit(void)
{
}

#define WAIT_ON(wait, type, name) bareprof_task_wait(wait, object, ((const type *)object)->name)

BAREPROF_UNTRACED static void bareprof_threadx_wait(const void *object, unsigned state)
{
    switch (state) {
    case TX_SLEEP:
        bareprof_task_wait(BAREPROF_WAIT_DELAY, TX_NULL, TX_NULL);
        break;
    case TX_MUTEX_SUSP:
        WAIT_ON(BAREPROF_WAIT_MUTEX, TX_MUTEX, tx_mutex_name);
        break;
    case TX_SEMAPHORE_SUSP:
        WAIT_ON(BAREPROF_WAIT_SEMAPHORE, TX_SEMAPHORE, tx_semaphore_name);
        break;
    case TX_QUEUE_SUSP:
        WAIT_ON(BAREPROF_WAIT_QUEUE, TX_QUEUE, tx_queue_name);
        break;
    case TX_EVENT_FLAG:
        WAIT_ON(BAREPROF_WAIT_EVENT, TX_EVENT_FLAGS_GROUP, tx_event_flags_group_name);
        break;
#ifdef TX_PRIORITY_CHANGE
    case TX_PRIORITY_CHANGE: /* it is resumed at once */
        break;
#endif
    default:
        bareprof_task_wait(BAREPROF_WAIT_OTHER, TX_NULL, TX_NULL);
        break;
    }
}

__attribute__((used)) void bareprof_threadx_state(const void *handle, unsigned state)
{
    const TX_THREAD *thread = handle;
    if (state == TX_READY) {
        if (thread->tx_thread_run_count == 0) {
            bareprof_task_create(thread, thread->tx_thread_name);
        }
        bareprof_task_ready(thread, thread->tx_thread_name);
    } else if (thread == _tx_thread_current_ptr) {
        bareprof_threadx_wait(thread->tx_thread_suspend_control_block, state);
    }
}

#endif
