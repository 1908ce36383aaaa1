/* Turns a chip's row in chips.txt into the keywords that the build leaves out. For config.h alone.
 */
#ifndef BAREPROF_CHIPS_PRESET_H
#define BAREPROF_CHIPS_PRESET_H

/* Zephyr defines the vendor's macro too, but has a vector table of its own making. The second
 * core of an STM32WL has other interrupt numbers and clock bits. */
#if defined(BAREPROF_TIMER_BASE) || defined(BAREPROF_TIMER_HANDLER) || defined(__ZEPHYR__) ||      \
    defined(CORE_CM0PLUS)
#define BAREPROF_OWN_TIMER 1
#endif

#if defined(BAREPROF_CHIP_RP2350) && defined(__riscv)
#undef BAREPROF_CHIP_RP2350
#define BAREPROF_CHIP_RP2350_RISCV 1
#endif

/* Nordic's radio stacks keep the most urgent priority, and refuse to start if it is in use. On the
 * nRF52, the SoftDevice keeps the next one too. */
#ifndef BAREPROF_TIMER_PRIORITY
#if defined(SOFTDEVICE_PRESENT) && !defined(NRF51)
#define BAREPROF_TIMER_PRIORITY 2
#elif defined(SOFTDEVICE_PRESENT) || defined(CONFIG_MPSL)
#define BAREPROF_TIMER_PRIORITY 1
#endif
#endif

#include "chips.h"

/* SIO's CPUID numbers the cores. The Pico SDK says whether the firmware can start the second. */
#if (defined(BAREPROF_CHIP_RP2040) || defined(BAREPROF_CHIP_RP2350)) &&                            \
    !defined(BAREPROF_CORE_ADDRESS)
#define BAREPROF_CORE_ADDRESS 0xd0000000
#endif
#if defined(LIB_PICO_MULTICORE) && !defined(BAREPROF_CORES)
#define BAREPROF_CORES 2
#endif

/* CMake and Make define BAREPROF_SHARED_FLAGS. In an IDE the assembler has definitions of its own,
 * and the vendor's macro is seldom among them. Nothing that assembly uses may then depend on it. */
#if defined(BAREPROF_CHIP_BY_VENDOR) && !defined(BAREPROF_SHARED_FLAGS)
#define BAREPROF_CHIP_IS_FOR_C_ALONE 1
#endif

#ifdef BAREPROF_PRESET_RAM_KIB
#include "sizes.h"
#elif defined(BAREPROF_TIMER_NAMED)
#error "A timer's name needs BAREPROF_CHIP_..., or the vendor's macro for the chip"
#endif

#if defined(BAREPROF_PRESET_TIMER) && !defined(BAREPROF_DRIVER_NAMED)
#define BAREPROF_TIMER_IS_PRESET 1

/* The cells of the timer's row. */
#define BAREPROF_CELL(pick) BAREPROF_APPLY(pick, BAREPROF_PRESET_TIMER)
#define BAREPROF_APPLY(pick, row) pick(row)
#define BAREPROF_CELL_ADDRESS(address, ...) address
#define BAREPROF_CELL_IRQ(address, irq, ...) irq
#define BAREPROF_CELL_VECTOR(address, irq, vector, ...) vector
#define BAREPROF_CELL_BITS(address, irq, vector, ...) __VA_ARGS__

/* A chip with TrustZone has each peripheral at a second address, for Secure code. */
#if (defined(BAREPROF_PRESET_STM32) || defined(BAREPROF_PRESET_OSTIMER)) &&                        \
    defined(__ARM_FEATURE_CMSE) && __ARM_FEATURE_CMSE >= 3
#define BAREPROF_SECURE_ALIAS 0x10000000
#elif (defined(BAREPROF_CHIP_NRF5340) || defined(BAREPROF_CHIP_NRF54L) ||                          \
       defined(BAREPROF_CHIP_NRF91)) &&                                                            \
    !defined(NRF_TRUSTZONE_NONSECURE)
#define BAREPROF_SECURE_ALIAS 0x10000000
#elif defined(BAREPROF_PRESET_EFR32) && defined(SL_TRUSTZONE_SECURE)
/* This sum wraps to a lower address. Without that macro, SystemInit makes timers Non-secure. */
#define BAREPROF_SECURE_ALIAS 0xf0000000
#endif

#define BAREPROF_TIMER_BASE (BAREPROF_CELL(BAREPROF_CELL_ADDRESS) + BAREPROF_SECURE_ALIAS)
#define BAREPROF_TIMER_IRQ BAREPROF_CELL(BAREPROF_CELL_IRQ)
#if !defined(BAREPROF_TIMER_HANDLER) &&                                                            \
    !(defined(BAREPROF_CHIP_IS_FOR_C_ALONE) && defined(__ASSEMBLER__))
#define BAREPROF_TIMER_HANDLER BAREPROF_CELL(BAREPROF_CELL_VECTOR)
#endif

#if defined(BAREPROF_PRESET_STM32)
#define BAREPROF_TIMER_STM32 1
#elif defined(BAREPROF_PRESET_NRF)
#define BAREPROF_TIMER_NRF 1
#define BAREPROF_PRESET_HZ 16000000
#elif defined(BAREPROF_PRESET_RP)
#define BAREPROF_TIMER_RP 1
#elif defined(BAREPROF_PRESET_SAM)
#define BAREPROF_TIMER_SAM 1
#elif defined(BAREPROF_PRESET_SAMD)
#define BAREPROF_TIMER_SAMD 1
#elif defined(BAREPROF_PRESET_EFR32)
#define BAREPROF_TIMER_EFR32 1
#elif defined(BAREPROF_PRESET_OSTIMER)
#define BAREPROF_TIMER_OSTIMER 1
#elif defined(BAREPROF_PRESET_GPT)
#define BAREPROF_TIMER_GPT 1
#elif defined(BAREPROF_CHIP_RP2350_RISCV)
#define BAREPROF_TIMER_CLINT 1
#define BAREPROF_PRESET_HZ 1000000
#define BAREPROF_TIMER_TIME (BAREPROF_TIMER_BASE + 0x1b0)
#define BAREPROF_TIMER_COMPARE (BAREPROF_TIMER_BASE + 0x1b8)
/* The Pico SDK's vectors are short jumps from RAM. */
#define BAREPROF_ENTRY_SECTION .time_critical.bareprof_timer_handler
#endif

#if defined(BAREPROF_PRESET_HZ) && !defined(BAREPROF_TIMER_HZ)
#define BAREPROF_TIMER_HZ BAREPROF_PRESET_HZ
#endif

/* An nRF51's TIMER0 is 32 bits wide, and its other two 16. */
#if defined(BAREPROF_CHIP_NRF51) && !defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_NRF_IS_NARROW 1
#endif

/* With its CMSIS library, the Pico SDK renames its vectors by these macros. */
#if defined(BAREPROF_PRESET_RP) && defined(LIB_CMSIS_CORE)
#include "cmsis/rename_exceptions.h"
#endif

#endif

#ifndef BAREPROF_SECURE_ALIAS
#define BAREPROF_SECURE_ALIAS 0
#endif

#endif
