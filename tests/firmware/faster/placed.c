/* Hot code of several kinds, and one hot function that start-up code calls too. */
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static volatile uint32_t sink = 1;
static volatile double level = 1;

/* This runs before RAM is filled too, as memcpy often does. */
APART uint32_t scramble(uint32_t value)
{
    for (int turn = 0; turn < 30; turn++) {
        value = value * 5 + (value >> 7);
    }
    return value;
}

void __real_board_start(void);

void __wrap_board_start(void)
{
    sink = scramble(sink);
    __real_board_start();
}

APART static void tiny(void)
{
    sink++;
}

APART static void filter(void)
{
    for (int turn = 0; turn < 100; turn++) {
        tiny();
    }
}

/* As hot as filter, and far larger. */
APART static void sprawl(void)
{
    __asm__ volatile(".rept 700\n nop\n .endr");
}

APART static void measure(void)
{
    for (int turn = 0; turn < 4; turn++) {
        level = level * 0.999 + 0.5;
    }
}

int main(void)
{
    for (int round = 0; round < 1500; round++) {
        sink = scramble(sink);
        filter();
        sprawl();
        measure();
    }
    printf("%lx %d\n", (unsigned long)sink, (int)level);
    return 0;
}
