/* Five million instructions, with SysTick left to the profiler. */
#include "../accuracy/scenario.h"

int main(void)
{
    spin_turns(100000);
    return 0;
}
