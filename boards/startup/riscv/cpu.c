/* RISC-V: a guard below the stack, so that an overflow faults. */
#include "startup/startup.h"

#define GUARD_BYTES 0x100000u
#define PMP_LOCKED_NO_ACCESS 0x98u /* binds machine mode too; a naturally aligned range */
#define MSTATUS_MIE 8u

extern char board_ram_start[];

void board_init_cpu(void)
{
    uintptr_t guard = (uintptr_t)board_ram_start - GUARD_BYTES;

    __asm__ volatile("csrw pmpaddr0, %0" ::"r"((guard + GUARD_BYTES / 2 - 1) >> 2));
    __asm__ volatile("csrw pmpcfg0, %0" ::"r"(PMP_LOCKED_NO_ACCESS));
    __asm__ volatile("csrs mstatus, %0" ::"r"(MSTATUS_MIE) : "memory");
}
