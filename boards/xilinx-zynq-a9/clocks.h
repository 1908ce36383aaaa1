/* The chip's private timer counts at half the CPU's clock, 333 MHz on most boards, and QEMU's at
 * 100 MHz. One ELF is right under both. */
#ifndef BOARD_CLOCKS_H
#define BOARD_CLOCKS_H

#include <stdint.h>

#define BOARD_SLCR(offset) (*(volatile uint32_t *)(0xf8000000u + (offset)))
#define BOARD_CRYSTAL_HZ 33333333u
#define BOARD_PLL_MULTIPLIER (BOARD_SLCR(0x100) >> 12 & 0x7fu)
#define BOARD_CPU_DIVISOR (BOARD_SLCR(0x120) >> 8 & 0x3fu)

/* Every chip has a JTAG identity. QEMU leaves it 0. */
#define BOARD_EMULATED (BOARD_SLCR(0x530) == 0)

#define BOARD_TIMER_HZ                                                                             \
    (BOARD_EMULATED ? 100000000u : BOARD_CRYSTAL_HZ * BOARD_PLL_MULTIPLIER / BOARD_CPU_DIVISOR / 2)

#endif
