/* For a program with no hooks that shares its RTOS with one that has them. They take arguments, and
 * ignore them. */
#define NOTHING(name)                                                                              \
    void name(void);                                                                               \
    __attribute__((weak, used, no_instrument_function)) void name(void)                            \
    {                                                                                              \
    }

NOTHING(bareprof_task_switch)
NOTHING(bareprof_task_ready)
NOTHING(bareprof_task_wait)
NOTHING(bareprof_task_create)
NOTHING(bareprof_threadx_state)
NOTHING(_tx_execution_thread_enter)
NOTHING(_tx_execution_thread_exit)
NOTHING(_tx_execution_isr_enter)
NOTHING(_tx_execution_isr_exit)
