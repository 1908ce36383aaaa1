/* Sleeps between the ticks of SysTick on mps2-an385, and prints how many came and how late. */
#include <stdint.h>
#include <stdio.h>

#define COUNTER (*(volatile uint32_t *)0x40028018) /* 25 MHz, as is SysTick */
#define SYSTICK ((volatile uint32_t *)0xe000e010)

enum {
    CONTROL,
    RELOAD,
    CURRENT
};

const volatile uint32_t period = 1250;
const volatile uint32_t length = 2500000;

static volatile unsigned ticks;
static volatile unsigned latest;

void SysTick_Handler(void)
{
    unsigned late = (period - SYSTICK[CURRENT]) % period;
    latest = late > latest ? late : latest;
    ticks++;
}

int main(void)
{
    SYSTICK[RELOAD] = period - 1;
    SYSTICK[CURRENT] = 0;
    SYSTICK[CONTROL] = 7;
    uint32_t start = COUNTER;
    while (COUNTER - start < length - period / 2) {
        __asm volatile("wfi");
    }
    SYSTICK[CONTROL] = 0;
    printf("%u %u\n", ticks, latest);
    return 0;
}
