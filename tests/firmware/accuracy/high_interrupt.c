/* A dispatcher of a large interrupt controller names the handler that runs, as on RISC-V. */
#include <stdint.h>

extern volatile uint32_t bareprof_context;

static void run_as(uint32_t context)
{
    bareprof_context = context;
    for (volatile int step = 0; step < 1000000; step++) {
    }
}

int main(void)
{
    run_as(450 + 1);
    run_as(900 + 1);
    run_as(1022 + 1);
    run_as(0);
    return 0;
}
