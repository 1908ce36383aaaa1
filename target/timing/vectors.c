/* Where only some code is timed, a handler may have no hook of its own, and its time would stay
 * with whatever it interrupted. So every handler runs inside a region. */
#include "../runtime.h"

#if defined(BAREPROF_TIMING) && defined(BAREPROF_TIMING_VECTORS)

#include "calls.h"

BAREPROF_NAMED void bareprof_run_handler(bareprof_handler_fn *handler)
{
    static const char bareprof_name[] = BAREPROF_HANDLERS_REGION;
    bareprof_timing_enter(bareprof_name, BAREPROF_REGION_MARK);
    handler();
    bareprof_timing_exit(bareprof_name, BAREPROF_REGION_MARK);
    __asm__ volatile(""); /* no tail call, as in the calibration */
}

#ifdef BAREPROF_CORTEX_M

#define VECTOR_TABLE (*(bareprof_handler_fn *const *volatile *)0xe000ed08)

/* The handlers before it, such as PendSV, need the real exception return value. */
#define SYSTICK 15

#if __ARM_ARCH_ISA_THUMB < 2
#define VECTORS 64
#else
#define VECTORS 256
#endif

static bareprof_handler_fn *const *bareprof_own_vectors;

BAREPROF_UNTRACED static void bareprof_dispatch(void)
{
    bareprof_run_handler(bareprof_own_vectors[bareprof_running_handler()]);
}

BAREPROF_COLD void bareprof_divert_vectors(void)
{
    static bareprof_handler_fn *bareprof_vectors[VECTORS] __attribute__((aligned(4 * VECTORS)));
    bareprof_own_vectors = VECTOR_TABLE;
    __asm__ volatile("" : "+m"(bareprof_own_vectors)); /* it may well be address 0 */
    for (uint32_t i = 0; i < VECTORS; i++) {
        bareprof_handler_fn *handler = bareprof_own_vectors[i];
        bool direct = i < SYSTICK || handler == bareprof_timer_handler;
        bareprof_vectors[i] = direct ? handler : bareprof_dispatch;
    }
    __asm__ volatile("dsb" : : : "memory");
    VECTOR_TABLE = bareprof_vectors;
    __asm__ volatile("dsb\n isb" : : : "memory");
}

#endif
#endif
