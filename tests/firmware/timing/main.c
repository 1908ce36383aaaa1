/* Work of known shapes for the timing tests. It builds with and without TIMING. */
#include <bareprof.h>
#include <setjmp.h>

#include "../conformance/cpu.h"

#define SEPARATE __attribute__((noinline))
#define FOUR_NOPS "nop\n nop\n nop\n nop\n"
#define NOPS_4 __asm__ volatile(FOUR_NOPS)
#define NOPS_20 __asm__ volatile(FOUR_NOPS FOUR_NOPS FOUR_NOPS FOUR_NOPS FOUR_NOPS)
#define NOPS_100                                                                                   \
    NOPS_20;                                                                                       \
    NOPS_20;                                                                                       \
    NOPS_20;                                                                                       \
    NOPS_20;                                                                                       \
    NOPS_20

static volatile uint32_t sink;

/* ---- Small functions ---- */

static SEPARATE uint32_t tiny(uint32_t x)
{
    sink = x;
    return (x * 5 + 3) ^ (x >> 3) ^ sink;
}

static SEPARATE uint32_t small(uint32_t x, uint32_t y)
{
    for (int i = 0; i < 4; i++) {
        x = x * 33 + (y ^ sink);
    }
    return x;
}

static SEPARATE uint32_t medium(uint32_t x)
{
    for (int i = 0; i < 8; i++) {
        x = (x << 5) + (x >> 2) + sink;
    }
    return x + tiny(x);
}

static SEPARATE void large(void)
{
    NOPS_100;
}

static SEPARATE void mix(void)
{
    for (uint32_t i = 0; i < 1000; i++) {
        sink = medium(small(tiny(i), tiny(i + 1)));
        large();
    }
}

/* ---- One slow call among many ---- */

static SEPARATE void mostly_quick(uint32_t spins)
{
    while (spins-- != 0) {
        NOPS_4;
    }
}

static SEPARATE void one_slow_call(void)
{
    for (uint32_t i = 0; i < 10000; i++) {
        mostly_quick(i == 6789 ? 500 : 1 + (sink & 0));
    }
}

/* ---- Recursion, deeper than there is room for too ---- */

static SEPARATE void recursive(uint32_t depth)
{
    NOPS_20;
    NOPS_20;
    if (depth > 0) {
        recursive(depth - 1);
    }
    sink = depth;
}

static SEPARATE void bottomless(uint32_t depth)
{
    if (depth > 0) {
        bottomless(depth - 1);
    }
    sink = depth;
}

/* ---- longjmp, from a function with a frame, one that is inlined, and one that is too deep ---- */

static jmp_buf landing;

static SEPARATE void jumper(uint32_t depth)
{
    if (depth > 0) {
        jumper(depth - 1);
    }
    if (sink != UINT32_MAX) {
        longjmp(landing, 1);
    }
    sink = depth;
}

static inline __attribute__((always_inline)) void inlined_jumper(uint32_t depth)
{
    NOPS_20;
    jumper(depth);
}

static SEPARATE void after_jump(void)
{
    volatile char larger_frame[200];
    larger_frame[0] = 1;
    NOPS_100;
    NOPS_100;
    sink = larger_frame[0];
}

static SEPARATE void catcher(void)
{
    for (volatile uint32_t i = 0; i < 100; i++) {
        sink = 0;
        if (setjmp(landing) == 0) {
            inlined_jumper(i == 0 ? 40 : 0);
        }
        after_jump();
    }
}

/* ---- The same work with and without interrupts ---- */

static volatile uint32_t ticks;

SEPARATE void on_tick(void)
{
    NOPS_100;
    ticks++;
}

#define VICTIM(name, result)                                                                       \
    static SEPARATE void name(void)                                                                \
    {                                                                                              \
        for (uint32_t i = 0; i < 1000; i++) {                                                      \
            NOPS_20;                                                                               \
        }                                                                                          \
        sink = result;                                                                             \
    }
VICTIM(left_alone, 1)
VICTIM(interrupted, 2)

/* ---- A call that outlasts 2^20 ticks, and one that spans a stop ---- */

static SEPARATE void long_call(void)
{
    for (uint32_t i = 0; i < 80000; i++) {
        NOPS_100;
    }
}

static SEPARATE void half_profiled(void)
{
    large();
    bareprof_stop();
    large();
    bareprof_start();
    large();
}

int main(void)
{
    bottomless(40);
    catcher();
    mix();
    one_slow_call();
    for (int i = 0; i < 50; i++) {
        recursive(9);
    }

    bareprof_region_begin("quiet region");
    for (int i = 0; i < 10; i++) {
        left_alone();
    }
    bareprof_region_end("quiet region");
    ticker_start(TICK_NANOSECONDS);
    bareprof_region_begin("busy region");
    for (int i = 0; i < 10; i++) {
        interrupted();
    }
    bareprof_region_end("busy region");
    ticker_stop();

    for (int i = 0; i < 100; i++) {
        bareprof_region_begin("outer region");
        NOPS_100;
        bareprof_region_begin("inner region");
        NOPS_20;
        NOPS_20;
        bareprof_region_end("inner region");
        bareprof_region_end("outer region");
    }
    long_call();
    half_profiled();
    return 0;
}
