/* A build for one core on two Cortex-A15 of QEMU's virt. Both call the same function. */
#include <stdint.h>

#define APART __attribute__((noipa))
#define PSCI_CPU_ON 0x84000003u
#define CALLS 1000

static uint64_t second_stack[512];
static volatile uint32_t second_calls;

APART static void work(uint32_t steps)
{
    __asm__ volatile("1: subs %0, #1\nbne 1b" : "+r"(steps) : : "cc");
}

/* QEMU runs one core at a time, and changes over at a yield. */
APART static void serve(uint32_t steps)
{
    work(steps);
    __asm__ volatile("yield");
}

__attribute__((used)) APART static void second_core(void)
{
    for (; second_calls < CALLS; second_calls++) {
        serve(500);
    }
    for (;;) {
        __asm__ volatile("wfi");
    }
}

/* r0: the top of its stack */
__attribute__((naked)) static void start_second(void)
{
    __asm__("mov sp, r0\nb second_core");
}

int main(void)
{
    register uintptr_t function __asm__("r0") = PSCI_CPU_ON;
    register uintptr_t core __asm__("r1") = 1;
    register uintptr_t entry __asm__("r2") = (uintptr_t)start_second;
    register uintptr_t stack __asm__("r3") = (uintptr_t)(second_stack + 512);
    __asm__ volatile("hvc #0" : "+r"(function) : "r"(core), "r"(entry), "r"(stack) : "memory");
    for (uint32_t call = 0; call < CALLS; call++) {
        serve(100);
    }
    while (second_calls < CALLS) {
        __asm__ volatile("yield");
    }
    return 0;
}
