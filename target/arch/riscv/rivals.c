/* A dispatcher may or may not let the timer in, so every other interrupt that is on is a rival. */
#include "../../rivals.h"

#include "../sampling.h"

#if defined(__riscv) && !defined(BAREPROF_OFF)

BAREPROF_COLD void bareprof_note_rivals(uint32_t priority)
{
    uintptr_t enabled, cause;
    (void)priority;
    __asm__ volatile("csrr %0, mie\n csrr %1, mcause" : "=r"(enabled), "=r"(cause));
    for (uint32_t number = 0; enabled != 0; number++, enabled >>= 1) {
        if ((enabled & 1) != 0 && number != (uint16_t)cause) {
            bareprof_add_rival(number + 1);
        }
    }
}

#endif
