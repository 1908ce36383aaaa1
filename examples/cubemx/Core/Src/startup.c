/* Stands in for ST's start-up file and system file. Nothing here is for the profiler: it takes one
 * of the weak handlers by its name, and reads SystemCoreClock. */
#include <stdint.h>

extern uint32_t _sidata[], _sdata[], _edata[], _sbss[], _ebss[];
extern void _estack(void);
int main(void);

/* As QEMU runs it. On a chip, SystemClock_Config sets the clock and updates this. */
uint32_t SystemCoreClock = 168000000;

void Reset_Handler(void)
{
    for (uint32_t word = 0; &_sdata[word] != _edata; word++) {
        ((volatile uint32_t *)_sdata)[word] = _sidata[word];
    }
    for (uint32_t word = 0; &_sbss[word] != _ebss; word++) {
        ((volatile uint32_t *)_sbss)[word] = 0;
    }
    main();
}

void Default_Handler(void)
{
    for (;;) {
    }
}

#define WEAK_HANDLER(name) void name(void) __attribute__((weak, alias("Default_Handler")))
WEAK_HANDLER(NMI_Handler);
WEAK_HANDLER(HardFault_Handler);
WEAK_HANDLER(SysTick_Handler);
WEAK_HANDLER(TIM2_IRQHandler);
WEAK_HANDLER(TIM3_IRQHandler);
WEAK_HANDLER(TIM4_IRQHandler);
WEAK_HANDLER(TIM5_IRQHandler);

__attribute__((section(".isr_vector"), used)) void (*const g_pfnVectors[])(void) = {
    _estack,
    Reset_Handler,
    NMI_Handler,
    HardFault_Handler,
    [15] = SysTick_Handler,
    [16 + 28] = TIM2_IRQHandler,
    [16 + 29] = TIM3_IRQHandler,
    [16 + 30] = TIM4_IRQHandler,
    [16 + 50] = TIM5_IRQHandler,
};
