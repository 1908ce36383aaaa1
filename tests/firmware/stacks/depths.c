/* Handlers of a Cortex-M, whose frames the compiler can tell. */
#include "work.h"

const volatile uint32_t levels = 5;
void (*volatile callback)(void);

APART void leaf(void)
{
    volatile uint32_t words[25];
    words[0] = 0;
    count_down(2000 + words[0]);
}

APART void never_called(void)
{
    volatile uint32_t words[100];
    words[0] = 0;
    leaf();
    KEEP_FRAME();
}

APART void descend(uint32_t depth)
{
    volatile uint32_t words[4];
    words[0] = depth;
    if (words[0] != 0) {
        descend(depth - 1);
    } else {
        leaf();
    }
    KEEP_FRAME();
}

APART void grow(uint32_t bytes)
{
    *(volatile char *)__builtin_alloca(bytes) = 0;
}

APART void tail_call(void)
{
    leaf();
}

void SVC_Handler(void)
{
    if (levels == 0) {
        never_called();
    }
    tail_call();
    KEEP_FRAME();
}

void PendSV_Handler(void)
{
    descend(levels);
    grow(levels);
    callback();
    KEEP_FRAME();
}

int main(void)
{
    callback = leaf;
    for (int round = 0; round < 200; round++) {
        __asm__ volatile("svc 0");
        *(volatile uint32_t *)0xe000ed04 = 1U << 28;
        __asm__ volatile("dsb\n isb");
    }
    return 0;
}
