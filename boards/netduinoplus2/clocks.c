/* Takes the STM32F405 from its 16 MHz internal oscillator to 168 MHz, the speed that QEMU models.
 */
#include <stdint.h>

#include "startup/startup.h"

#define RCC_CR (*(volatile uint32_t *)0x40023800u)
#define RCC_PLLCFGR (*(volatile uint32_t *)0x40023804u)
#define RCC_CFGR (*(volatile uint32_t *)0x40023808u)
#define RCC_APB1ENR (*(volatile uint32_t *)0x40023840u)
#define FLASH_ACR (*(volatile uint32_t *)0x40023c00u)

#define CR_HSE_ON (1u << 16)
#define CR_HSE_READY (1u << 17)
#define CR_PLL_ON (1u << 24)
#define CR_PLL_READY (1u << 25)
/* From the 25 MHz crystal: / 25 x 336 / 2, and / 7 for USB. Bit 29 is reserved, and set. */
#define PLLCFGR_168_MHZ (25u | 336u << 6 | 1u << 22 | 7u << 24 | 1u << 29)
#define CFGR_APB1_BY_4 (5u << 10)
#define CFGR_APB2_BY_2 (4u << 13)
#define CFGR_USE_PLL 2u
#define CFGR_USING_PLL (2u << 2)
#define ACR_5_WAITS_CACHED (5u | 7u << 8)
#define APB1ENR_TIM5 (1u << 3)

void board_init_clocks(void)
{
    if (RCC_CR == 0) {
        return; /* On a chip, some oscillator is always on. QEMU models none. */
    }
    RCC_CR |= CR_HSE_ON;
    while (!(RCC_CR & CR_HSE_READY)) {
    }
    RCC_PLLCFGR = PLLCFGR_168_MHZ;
    RCC_CR |= CR_PLL_ON;
    FLASH_ACR = ACR_5_WAITS_CACHED;
    RCC_CFGR = CFGR_APB1_BY_4 | CFGR_APB2_BY_2;
    while (!(RCC_CR & CR_PLL_READY)) {
    }
    RCC_CFGR |= CFGR_USE_PLL;
    while (!(RCC_CFGR & CFGR_USING_PLL)) {
    }
    RCC_APB1ENR |= APB1ENR_TIM5;
}
