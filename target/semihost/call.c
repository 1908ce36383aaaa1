/* The semihosting trap. It depends on nothing else, so a board can use it without the profiler. */
#include "../runtime.h"

#ifdef BAREPROF_SEMIHOSTING

#define SYS_EXIT_EXTENDED 0x20
#define APPLICATION_EXIT 0x20026

intptr_t bareprof_semihost(uintptr_t operation, const void *arguments)
{
#if defined(__riscv)
    register uintptr_t result __asm__("a0") = operation;
    register const void *block __asm__("a1") = arguments;
    /* The debugger knows the three instructions uncompressed, and within one page. */
    __asm__ volatile(".balign 16\n .option push\n .option norvc\n"
                     "slli zero, zero, 0x1f\n ebreak\n srai zero, zero, 7\n .option pop"
                     : "+r"(result)
                     : "r"(block)
                     : "memory");
#else
    register uintptr_t result __asm__("r0") = operation;
    register const void *block __asm__("r1") = arguments;
#if defined(BAREPROF_CORTEX_M)
    __asm__ volatile("bkpt 0xab" : "+r"(result) : "r"(block) : "memory");
#elif defined(__thumb__)
    __asm__ volatile("svc 0xab" : "+r"(result) : "r"(block) : "memory", "lr");
#else
    __asm__ volatile("svc 0x123456" : "+r"(result) : "r"(block) : "memory", "lr");
#endif
#endif
    return (intptr_t)result;
}

void bareprof_semihost_exit(int status)
{
    const intptr_t arguments[] = {APPLICATION_EXIT, status};
    bareprof_semihost(SYS_EXIT_EXTENDED, arguments);
}

#endif
