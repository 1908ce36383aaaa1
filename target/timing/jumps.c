/* longjmp and some compilers' exceptions leave functions without calling their exit hook. Linked
 * with --wrap=longjmp and --wrap=__cxa_begin_catch, these end such calls at the right moment. */
#include "../runtime.h"

#ifdef BAREPROF_TIMING

#include "quick.h"

/* Weak, since they exist only under --wrap and in programs that use them. */
void __real_longjmp(const uintptr_t *buffer, int value) __attribute__((weak, noreturn));
void *__real___cxa_begin_catch(void *exception) __attribute__((weak));

BAREPROF_UNTRACED void __wrap_longjmp(const uintptr_t *buffer, int value);
BAREPROF_UNTRACED void *__wrap___cxa_begin_catch(void *exception);

BAREPROF_NAMED void __wrap_longjmp(const uintptr_t *buffer, int value)
{
    bareprof_timing_jump(buffer[BAREPROF_JMP_BUF_SP], true);
    __real_longjmp(buffer, value);
}

BAREPROF_NAMED void *__wrap___cxa_begin_catch(void *exception)
{
    bareprof_timing_jump(BAREPROF_ENTRY_SP, false);
    return __real___cxa_begin_catch(exception);
}

#endif
