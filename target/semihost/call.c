/* Semihosting calls. They depend on nothing else, so a board can use them without the profiler. */
#include "../runtime.h"

#ifdef BAREPROF_SEMIHOSTING

#include "trap.h"

#define APPLICATION_EXIT 0x20026

intptr_t bareprof_semihost(uintptr_t operation, const void *arguments)
{
    return bareprof_trap(operation, arguments);
}

void bareprof_semihost_exit(int status)
{
    /* An emulator exits with the low byte, in which a failure must not look like success. */
    const intptr_t arguments[] = {APPLICATION_EXIT,
                                  status != 0 && (status & 0xff) == 0 ? 1 : status};
    bareprof_semihost(BAREPROF_SYS_EXIT_EXTENDED, arguments);
}

#endif
