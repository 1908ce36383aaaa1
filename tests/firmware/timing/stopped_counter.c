/* The counter is stopped inside the 11th of 100 equal calls, as a debugger that leaves may do. */
#include <bareprof.h>

#define NOPS_8 __asm__ volatile("nop\n nop\n nop\n nop\n nop\n nop\n nop\n nop")

__attribute__((no_instrument_function)) static void stop_counter(void)
{
#if defined(__riscv)
    __asm__ volatile("csrsi 0x320, 1"); /* mcountinhibit */
#elif __ARM_ARCH_PROFILE == 'A'
    __asm__ volatile("mcr p15, 0, %0, c9, c12, 2" : : "r"(1U << 31)); /* PMCNTENCLR */
#else
    *(volatile uint32_t *)0x4002801c = INT32_MAX; /* the counter's prescaler, for good */
#endif
}

__attribute__((noinline)) static void work(int call)
{
    for (int turn = 0; turn < 300; turn++) {
        NOPS_8;
        if (call == 10 && turn == 150) {
            stop_counter();
        }
    }
}

int main(void)
{
    for (volatile int call = 0; call < 100; call++) {
        work(call);
    }
    return 0;
}
