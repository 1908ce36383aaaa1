/* An ordinary program whose profile is known: hot_caller takes five times as long as warm_caller,
 * and spin is called 8 x (300 + 60) times. */
#include <stdio.h>

#define ROUNDS 8

/* Keeps each function a function of its own, so that the report reads like the source. */
#define SEPARATE __attribute__((noinline))

static volatile float result;
static volatile unsigned steps;

SEPARATE void spin(void)
{
    float value = 1.0f;

    for (int step = 0; step < 100; step++) {
        value = value * 0.999f + result;
    }
    result = value * 1e-3f;
}

SEPARATE void hot_caller(void)
{
    for (int call = 0; call < 300; call++) {
        spin();
    }
}

SEPARATE void warm_caller(void)
{
    for (int call = 0; call < 60; call++) {
        spin();
    }
}

SEPARATE unsigned fibonacci(unsigned n)
{
    unsigned value = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);

    steps++;
    return value;
}

int main(void)
{
    unsigned value = 0;

    for (int round = 0; round < ROUNDS; round++) {
        hot_caller();
        warm_caller();
        value = fibonacci(19);
    }
    printf("fibonacci(19) = %u, %d times over\n", value, ROUNDS);
    return 0;
}
