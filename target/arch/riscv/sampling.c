#include "../../rivals.h"

#include "../sampling.h"

#if defined(__riscv) && !defined(BAREPROF_OFF)

/* A dispatcher may or may not let the timer in, so every other interrupt that is on is a rival. */
BAREPROF_COLD void bareprof_note_rivals(void)
{
    uintptr_t enabled, cause;
    __asm__ volatile("csrr %0, mie\n csrr %1, mcause" : "=r"(enabled), "=r"(cause));
    for (uint32_t number = 0; enabled != 0; number++, enabled >>= 1) {
        if ((enabled & 1) != 0 && number != (uint16_t)cause) {
            bareprof_add_rival(number + 1);
        }
    }
}

BAREPROF_NAMED __attribute__((noinline)) void bareprof_sleep_again(uintptr_t pc, uintptr_t status)
{
    __asm__ volatile("csrsi mstatus, 8\n csrci mstatus, 8\n csrw mepc, %0\n csrs mstatus, %1"
                     :
                     : "r"(pc), "r"(status & (BAREPROF_FROM_MACHINE_MODE | BAREPROF_WAS_ENABLED))
                     : "memory");
}

#endif
