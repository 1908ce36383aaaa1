/* For mps2-an505: equal loops in Secure code, and in Non-secure code on each of its two stacks. */
#include <arm_cmse.h>
#include <stdint.h>

#define WORD_AT(address) (*(volatile uint32_t *)(address))
#define SAU_CONTROL WORD_AT(0xe000edd0)
#define SAU_BASE WORD_AT(0xe000eddc)
#define SAU_LIMIT WORD_AT(0xe000ede0)
#define NSACR WORD_AT(0xe000ed8c)
#define MPC_CONTROL WORD_AT(0x58007000)
#define MPC_BLOCK_CONFIG WORD_AT(0x58007014)
#define MPC_INDEX WORD_AT(0x58007018)
#define MPC_TABLE WORD_AT(0x5800701c)

/* The test links .nonsecure here. */
#define NONSECURE_START 0x00200000u
#define NONSECURE_BYTES 0x2000u
#define NONSECURE __attribute__((section(".nonsecure"), noipa))

#define SPIN                                                                                       \
    for (volatile uint32_t step = 0; step < 20000; step++) {                                       \
    }

typedef void __attribute__((cmse_nonsecure_call)) nonsecure_fn(void);

__attribute__((noipa)) void secure(void){SPIN}

NONSECURE void on_main_stack(void){SPIN}

NONSECURE void on_process_stack(void)
{
    SPIN
}

static void call_nonsecure(void (*function)(void), uint32_t control)
{
    __asm__ volatile("msr control_ns, %0\n isb" ::"r"(control));
    cmse_nsfptr_create((nonsecure_fn *)function)();
}

int main(void)
{
    MPC_CONTROL = 0;
    MPC_INDEX = NONSECURE_START >> (MPC_BLOCK_CONFIG + 5) >> 5;
    MPC_TABLE = UINT32_MAX;
    SAU_BASE = NONSECURE_START;
    SAU_LIMIT = (NONSECURE_START + NONSECURE_BYTES - 32) | 1;
    SAU_CONTROL = 1;
    NSACR = 3u << 10;
    __asm__ volatile("dsb\n isb\n msr msp_ns, %0\n msr psp_ns, %1" ::"r"(NONSECURE_START + 0x1000),
                     "r"(NONSECURE_START + NONSECURE_BYTES));

    for (int round = 0; round < 10; round++) {
        secure();
        call_nonsecure(on_main_stack, 0);
        call_nonsecure(on_process_stack, 2);
    }
    return 0;
}
