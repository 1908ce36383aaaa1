/* The chip's timers count at 84 MHz and QEMU's at 1 GHz. One ELF is right under both. */
#ifndef BOARD_CLOCKS_H
#define BOARD_CLOCKS_H

#include <stdint.h>

#define BOARD_RCC_CR (*(volatile uint32_t *)0x40023800u)

/* On a chip, some oscillator is always on. QEMU models none. */
#define BOARD_EMULATED (BOARD_RCC_CR == 0)

#define BOARD_TIMER_HZ (BOARD_EMULATED ? 1000000000u : 84000000u)
#define BAREPROF_TIMER_STM32_QEMU BOARD_EMULATED

#endif
