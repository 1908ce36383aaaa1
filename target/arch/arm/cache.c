#include "../cache.h"

#if defined(BAREPROF_MAY_CACHE) && !defined(BAREPROF_OFF)

#define SHORTEST_LINE 32u

#define SCB_CCR (*(volatile uint32_t *)0xe000ed14)
#define SCB_DCCMVAC (*(volatile uint32_t *)0xe000ef68)
#define CCR_DATA_CACHE (1u << 16)

BAREPROF_COLD static void bareprof_clean_range(uint32_t start, uint32_t bytes)
{
    for (uint32_t line = start & ~(SHORTEST_LINE - 1); line < start + bytes;
         line += SHORTEST_LINE) {
#ifdef BAREPROF_CORTEX_M
        SCB_DCCMVAC = line;
#else
        __asm__ volatile("mcr p15, 0, %0, c7, c10, 1" : : "r"(line));
#endif
    }
}

BAREPROF_COLD void bareprof_cache_clean(void)
{
#ifdef BAREPROF_CORTEX_M
    if ((SCB_CCR & CCR_DATA_CACHE) == 0) {
        return;
    }
#endif
    __asm__ volatile("dsb" : : : "memory");
    bareprof_clean_range(BAREPROF_ADDRESS(&bareprof_control), sizeof bareprof_control);
    for (uint32_t id = 0; id < BAREPROF_TABLE_COUNT; id++) {
        bareprof_clean_range(bareprof_control.tables[id].address,
                             bareprof_control.tables[id].bytes);
    }
    __asm__ volatile("dsb" : : : "memory");
}

#endif
