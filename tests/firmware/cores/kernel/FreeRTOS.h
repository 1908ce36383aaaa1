/* As much of FreeRTOS's SMP kernel as the runtime looks at. */
#include <stddef.h>
#include <stdint.h>

#include "FreeRTOSConfig.h"

typedef struct {
    void *pxDummy1;
    void *pxDummy6;
    uint8_t ucDummy7[16];
} StaticTask_t;

#ifdef __riscv
#define portGET_CORE_ID()                                                                          \
    __extension__({                                                                                \
        uint32_t hart;                                                                             \
        __asm__ volatile("csrr %0, mhartid" : "=r"(hart));                                         \
        hart;                                                                                      \
    })
#else
#define portGET_CORE_ID() (*(volatile uint32_t *)0x5001f000)
#endif
