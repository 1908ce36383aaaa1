/* Firmware for Cortex-M that holds several scenarios. A test picks one by patching the ELF. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <stdbool.h>
#include <stdint.h>

/* Neither inlined, cloned nor merged, so that the binary has the calls of the source. */
#define SEPARATE __attribute__((noipa))
#define INLINE static inline __attribute__((always_inline, no_instrument_function))

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define SYSTICK_VALUE REGISTER(0xe000e018)
#define NVIC_ENABLE REGISTER(0xe000e100)
#define NVIC_DISABLE REGISTER(0xe000e180)
#define SCB_AIRCR REGISTER(0xe000ed0c)
#define SCB_SHPR3 REGISTER(0xe000ed20)

typedef void scenario_fn(void);

/* Each firmware lists its own. */
extern scenario_fn *const scenarios[];

/* These are patched. */
extern const volatile uint32_t chosen_scenario;
extern const volatile uint32_t instruction_shift; /* an instruction takes 2^shift ns */

/* Exactly 50 instructions a turn, in the caller's own code. */
INLINE void spin_turns(uint32_t turns)
{
    __asm__ volatile(".syntax unified\n"
                     "1: .rept 48\n nop\n .endr\n"
                     "subs %0, #1\n"
                     "bne 1b"
                     : "+l"(turns)
                     :
                     : "cc");
}

/* Of the CPU's own time: interrupts come on top. */
INLINE void spin_microseconds(uint32_t microseconds)
{
    spin_turns(microseconds * 20 >> instruction_shift);
}

INLINE void start_systick(uint32_t cycles)
{
    SYSTICK_RELOAD = cycles - 1;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = 7;
}

INLINE void mask_interrupts(void)
{
    __asm__ volatile("cpsid i" ::: "memory");
}

/* QEMU takes a pending interrupt at the end of a block; the barrier makes that here. */
INLINE void unmask_interrupts(void)
{
    __asm__ volatile("cpsie i\n isb" ::: "memory");
}

INLINE __attribute__((noreturn)) void reset_chip(void)
{
    SCB_AIRCR = 0x05fa0004;
    for (;;) {
        __asm__ volatile("wfi");
    }
}

#endif
