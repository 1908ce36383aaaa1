/* A region that spends a good part of its time interrupted. */
#include <bareprof.h>

#define SYSTICK ((volatile uint32_t *)0xe000e010)

static void spin(uint32_t turns)
{
    for (volatile uint32_t turn = 0; turn < turns; turn++) {
    }
}

void SysTick_Handler(void)
{
    spin(200);
}

int main(void)
{
    SYSTICK[1] = 5000;
    SYSTICK[0] = 7;
    bareprof_region_begin("work");
    spin(1000000);
    bareprof_region_end("work");
    return 0;
}
