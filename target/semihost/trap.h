/* The instruction that asks a debugger or emulator for a service. */
#ifndef BAREPROF_SEMIHOST_TRAP_H
#define BAREPROF_SEMIHOST_TRAP_H

#include "../runtime.h"

#define BAREPROF_SYS_OPEN 0x01
#define BAREPROF_SYS_CLOSE 0x02
#define BAREPROF_SYS_WRITE 0x05
#define BAREPROF_SYS_EXIT_EXTENDED 0x20

BAREPROF_INLINE intptr_t bareprof_trap(uintptr_t operation, const void *arguments)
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

#endif
