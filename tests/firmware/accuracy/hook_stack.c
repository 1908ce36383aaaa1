/* Prints the stack that the ARM call hook uses, the caller's push included: on an arc's first call,
 * then on a hit. It also keeps the whole interface in the link, so that its size can be read. */
#include <bareprof.h>
#include <stdio.h>

#include "scenario.h"

#define PAINT 0xdeadbeefu
#define PAINTED_WORDS 128

static SEPARATE __attribute__((no_instrument_function)) unsigned measure_a_call(void)
{
    volatile uint32_t *top;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (int i = 1; i <= PAINTED_WORDS; i++) {
        top[-i] = PAINT;
    }
    __asm__ volatile("push {lr}\n bl __gnu_mcount_nc" ::: "ip", "lr", "cc", "memory");

    int words = PAINTED_WORDS;
    while (top[-words] == PAINT) {
        words--;
    }
    return (unsigned)words * 4;
}

static volatile int passes = 2;

int main(void)
{
    bareprof_set_rate(100);
    bareprof_reset();
    mask_interrupts();
    for (int pass = 0; pass < passes; pass++) {
        printf("%u\n", measure_a_call());
    }
    bareprof_stop();
    return 0;
}
