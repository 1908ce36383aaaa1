#include "cpu.h"

#define WORD_AT(address) (*(volatile uint32_t *)(address))
#define NAKED __attribute__((naked, noinline))

#if defined(__riscv)

/* The supervisor's timer, at 10 MHz, taken in machine mode. */
#define STIMECMP "0x14d"
#define STIMECMPH "0x15d"
#define MIE_SUPERVISOR_TIMER 0x20

static uint32_t period;

static void rearm(void)
{
    __asm__ volatile("csrw " STIMECMP ", %0" ::"r"(WORD_AT(0x0200bff8) + period));
}

void Interrupt5_Handler(void)
{
    on_tick();
    rearm();
}

void ticker_start(uint32_t nanoseconds)
{
    period = nanoseconds / 100;
#if __riscv_xlen == 32
    __asm__ volatile("csrw " STIMECMPH ", zero");
#endif
    rearm();
    __asm__ volatile("csrs mie, %0" ::"r"(MIE_SUPERVISOR_TIMER));
}

void ticker_stop(void)
{
    __asm__ volatile("csrc mie, %0" ::"r"(MIE_SUPERVISOR_TIMER));
}

#define MASK "csrci mstatus, 8"
#define UNMASK "csrsi mstatus, 8"
#define SUCCESSOR "addi a0, a0, 1\n ret"

#else

#define MASK "cpsid i"
#define UNMASK "cpsie i"
#define SUCCESSOR ".syntax unified\n adds r0, #1\n bx lr"

#if __ARM_ARCH_PROFILE == 'M'

#ifndef NO_TICKER
void SysTick_Handler(void)
{
    on_tick();
}
#endif

void ticker_start(uint32_t nanoseconds)
{
    WORD_AT(0xe000e014) = nanoseconds / 10 * (BOARD_CPU_HZ / 1000000) / 100;
    WORD_AT(0xe000e018) = 0;
    WORD_AT(0xe000e010) = 7;
}

void ticker_stop(void)
{
    WORD_AT(0xe000e010) = 0;
}

#elif defined(__ARM_FEATURE_IDIV)

/* These cores have the generic timer. This is its physical one, at 62.5 MHz. */
static uint32_t period;

static void rearm(void)
{
    __asm__ volatile("mcr p15, 0, %0, c14, c2, 0" ::"r"(period));
}

void Interrupt30_Handler(void)
{
    on_tick();
    rearm();
}

void ticker_start(uint32_t nanoseconds)
{
    period = nanoseconds / 16;
    rearm();
    __asm__ volatile("mcr p15, 0, %0, c14, c2, 1" ::"r"(1));
    WORD_AT(BOARD_GIC_DISTRIBUTOR + 0x100) = 1u << 30;
}

void ticker_stop(void)
{
    __asm__ volatile("mcr p15, 0, %0, c14, c2, 1" ::"r"(0));
}

#else

/* The comparator of a Cortex-A9's global timer, at 100 MHz. */
#define GLOBAL_TIMER(offset) WORD_AT(BOARD_GIC_CPU + 0x100 + (offset))

void Interrupt27_Handler(void)
{
    GLOBAL_TIMER(0x0c) = 1;
    on_tick();
}

void ticker_start(uint32_t nanoseconds)
{
    GLOBAL_TIMER(0x18) = nanoseconds / 10;
    GLOBAL_TIMER(0x10) = GLOBAL_TIMER(0x00) + nanoseconds / 10;
    GLOBAL_TIMER(0x08) = 0xf;
    WORD_AT(BOARD_GIC_DISTRIBUTOR + 0x100) = 1u << 27;
}

void ticker_stop(void)
{
    GLOBAL_TIMER(0x08) = 1;
}

#endif
#endif

void mask_interrupts(void)
{
    __asm__ volatile(MASK ::: "memory");
}

void unmask_interrupts(void)
{
    __asm__ volatile(UNMASK ::: "memory");
}

void wait_for_interrupt(void)
{
    __asm__ volatile("wfi");
}

NAKED int naked_successor(__attribute__((unused)) int number)
{
    __asm__(SUCCESSOR);
}
