/* Start-up code, a tick and a console for two cores of mps2-an521 or of RISC-V's virt. QEMU's cores
 * share one clock, and one waits while the other runs, so core 1 ticks 0.35 ms after core 0. */
#ifndef MACHINE_H
#define MACHINE_H

#include <bareprof_port.h>

#define CORES 2
#define WORD(address) (*(volatile uint32_t *)(address))
#define STACK_WORDS 512

__attribute__((aligned(16))) uint32_t stacks[CORES][STACK_WORDS];

void serve(uint32_t core);

static inline __attribute__((always_inline)) void put_character(char character)
{
    const uintptr_t write_character = 3;
    bareprof_semihost(write_character, &character);
}

#ifdef __riscv

/* The machine timer is the profiler's, so the tick is the supervisor's, of the Sstc extension. */
#define PERIOD 10000
#define TICK_INTERRUPT 5

static volatile uint32_t ticks[CORES];

__asm__(".global _start\n.type _start, @function\n.section .text.start\n_start:\n"
        "csrr a0, mhartid\nla sp, stacks + 2048\nslli t0, a0, 11\nadd sp, sp, t0\n"
        "la t0, vectors + 1\ncsrw mtvec, t0\ncsrsi mstatus, 8\nli ra, 0\nli s0, 0\ntail serve\n"
        ".size _start, . - _start\n.balign 64\n.option push\n.option norvc\n"
        "vectors:\n.rept 5\nj vectors\n.endr\nj tick\nj vectors\nj bareprof_timer_handler\n"
        ".option pop\n.text");

__attribute__((interrupt, used, no_instrument_function)) static void tick(void)
{
    uint32_t core, deadline;
    __asm__ volatile("csrr %0, mhartid\ncsrr %1, 0x14d" : "=r"(core), "=r"(deadline));
    __asm__ volatile("csrw 0x14d, %0" : : "r"(deadline + PERIOD));
    ticks[core]++;
}

static void start_ticks(uint32_t core)
{
    uint32_t first = (WORD(0x0200bff8) / PERIOD + 2) * PERIOD + core * 3500;
    __asm__ volatile("csrs 0x31a, %0" : : "r"(1u << 31));
    __asm__ volatile("csrw 0x14d, %0\ncsrw 0x15d, zero" : : "r"(first));
    __asm__ volatile("csrs mie, %0" : : "r"(1 << TICK_INTERRUPT));
}

#else

#define SECOND_VECTORS WORD(0x50021114)
#define CORES_WAIT WORD(0x50021118)
#define TIMER(core, offset) WORD(0x50000000 + 0x1000 * (core) + (offset))
#define TIMER_IRQ(core) (3 + (core))

static volatile uint32_t ticks[CORES];

static void tick(void)
{
    uint32_t core = WORD(0x5001f000);
    TIMER(core, 0xc) = 1;
    ticks[core]++;
}

static void start_ticks(uint32_t core)
{
    TIMER(core, 0x8) = 20000 - 1;
    if (core == 1) {
        while (TIMER(0, 0x0) == 0) {
        }
        TIMER(1, 0x4) = TIMER(0, 0x4) + 7000;
    }
    TIMER(core, 0x0) = 9;
    WORD(0xe000e400 + TIMER_IRQ(core) / 4 * 4) = 0x80808080;
    WORD(0xe000e100) = 1u << TIMER_IRQ(core);
}

void SysTick_Handler(void);

static void run_core(uint32_t core)
{
#ifdef ONE_TABLE
    __attribute__((aligned(1024))) static const void *table[256] = {
        [15] = SysTick_Handler, [16 + TIMER_IRQ(0)] = tick, [16 + TIMER_IRQ(1)] = tick};
    WORD(0xe000ed08) = (uint32_t)table;
#endif
    serve(core);
}

static void start_second(void)
{
    run_core(1);
}

#define VECTORS(core, start)                                                                       \
    {                                                                                              \
        stacks[core] + STACK_WORDS, start, [15] = SysTick_Handler, [16 + TIMER_IRQ(core)] = tick   \
    }

__attribute__((aligned(1024))) static const void *const second[] = VECTORS(1, start_second);

void _start(void)
{
    SECOND_VECTORS = (uint32_t)second;
    CORES_WAIT = 0;
    run_core(0);
}

__attribute__((section(".text.start"), used)) const void *const vectors[] = VECTORS(0, _start);

#endif

static void wait_for_tick(uint32_t core, uint32_t pass)
{
    while (ticks[core] <= pass) {
        __asm__ volatile("wfi");
    }
}

#endif
