/* A control loop that never ends. Filtering takes three times as long as sensing. */
#include <bareprof.h>

static volatile uint32_t signal;

__attribute__((noinline)) static void sense(void)
{
    for (uint32_t step = 0; step < 1000; step++) {
        signal += step;
    }
}

__attribute__((noinline)) static void filter(void)
{
    for (uint32_t step = 0; step < 3000; step++) {
        signal -= step;
    }
}

int main(void)
{
    bareprof_start();
    for (;;) {
        sense();
        filter();
    }
}
