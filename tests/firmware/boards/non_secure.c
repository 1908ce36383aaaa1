/* For mps2-an505: a profiler in the Non-secure state, which may not see into Secure code. Half of
 * the time is spent there. One ELF holds both sides. */
#include <bareprof.h>
#include <bareprof_port.h>

#define WORD_AT(address) (*(volatile uint32_t *)(address))
#define SECURE __attribute__((section(".secure")))

#define SPIN                                                                                       \
    for (volatile uint32_t step = 0; step < 20000; step++) {                                       \
    }

extern void secure_stack_top(void);

__attribute__((noipa)) void visible(void){SPIN}

SECURE __attribute__((used)) void hidden(void)
{
    SPIN
}

__attribute__((section(".gateway"), naked)) static void gateway(void)
{
    __asm__("sg\n push {r0, lr}\n bl hidden\n pop {r0, lr}\n bxns lr");
}

int main(void)
{
    void (*volatile call_secure)(void) = gateway;

    bareprof_start();
    for (int round = 0; round < 10; round++) {
        visible();
        call_secure();
    }
    _mcleanup();
    bareprof_semihost_exit(0);
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    [15] = bareprof_timer_handler,
};

/* Hands the upper half of the first SSRAM to the Non-secure side, and starts it. */
SECURE void secure_reset(void)
{
    const uint32_t start = 0x00200000, bytes = 0x20000;

    WORD_AT(0x58007000) = 0x100; /* the MPC steps through its table */
    WORD_AT(0x58007018) = start >> (WORD_AT(0x58007014) + 10);
    for (uint32_t word = 0; word < bytes >> (WORD_AT(0x58007014) + 10); word++) {
        WORD_AT(0x5800701c) = UINT32_MAX;
    }
    WORD_AT(0xe000eddc) = start; /* the SAU's region 0 */
    WORD_AT(0xe000ede0) = (start + bytes - 32) | 1;
    WORD_AT(0xe000edd8) = 1; /* region 1: the gateway */
    WORD_AT(0xe000eddc) = (uint32_t)gateway & ~31u;
    WORD_AT(0xe000ede0) = ((uint32_t)gateway & ~31u) | 3;
    WORD_AT(0x50080014) = 1; /* the IDAU allows gateways in code memory */
    WORD_AT(0xe000edd0) = 1;
    WORD_AT(0xe002ed08) = (uint32_t)vectors;
    __asm__ volatile("dsb\n isb\n msr msp_ns, %0\n bxns %1" ::"r"(start + bytes),
                     "r"((uint32_t)main & ~1u));
}

__attribute__((section(".secure_vectors"), used)) static void (*const secure_vectors[])(void) = {
    secure_stack_top,
    secure_reset,
};
