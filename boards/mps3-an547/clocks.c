/* The system timers compare against one counter, which is stopped after reset. */
#include "startup/startup.h"

#define SYSTEM_COUNTER_CONTROL (*(volatile uint32_t *)0x58100000u)
#define SYSTEM_COUNTER_ENABLE 1u

void board_init_clocks(void)
{
    SYSTEM_COUNTER_CONTROL |= SYSTEM_COUNTER_ENABLE;
}
