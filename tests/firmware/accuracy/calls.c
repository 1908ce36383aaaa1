/* Calls that have tripped call-counting hooks. tests/e2e/test_calls.py has the counts. */
#include <bareprof_format.h>
#include <board.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"

static volatile uint32_t sink;

#define LEAF(name)                                                                                 \
    static SEPARATE void name(void)                                                                \
    {                                                                                              \
        sink++;                                                                                    \
    }
LEAF(leaf_a)
LEAF(leaf_b)
LEAF(leaf_c)
LEAF(leaf_d)

static SEPARATE void call_back_to_back(void)
{
    leaf_a();
    leaf_b();
    leaf_a();
    leaf_a();
}

/* Calls two bytes apart, in an order that gives pairs of arcs the same sum of addresses. */
static SEPARATE void call_through_registers(scenario_fn *one, scenario_fn *other)
{
    register scenario_fn *r4 __asm__("r4") = one;
    register scenario_fn *r5 __asm__("r5") = other;
    __asm__ volatile("blx r4\n blx r5\n blx r5\n blx r4\n blx r5"
                     :
                     : "r"(r4), "r"(r5)
                     : "r0", "r1", "r2", "r3", "ip", "lr", "cc", "memory");
}

static SEPARATE void tail_middle(void)
{
    leaf_b();
}

static SEPARATE void tail_top(void)
{
    tail_middle();
}

/* Given the chance, GCC keeps these in r8-r11, and on Thumb-1 borrows LR to save those. */
static SEPARATE void use_every_register(void)
{
    uint32_t a = sink, b = sink, c = sink, d = sink, e = sink, f = sink, g = sink, h = sink;
    leaf_c();
    sink = a, sink = b, sink = c, sink = d, sink = e, sink = f, sink = g, sink = h;
}

static SEPARATE uint32_t fibonacci(uint32_t n)
{
    if (n < 2) {
        return n;
    }
    uint32_t sum = fibonacci(n - 1) + fibonacci(n - 2);
    sink = sum;
    return sum;
}

/* The hook's first call on an arc takes another path than the later ones. */
static SEPARATE bool take_arguments(uint32_t a, uint32_t b, uint32_t c, uint32_t d, float f0,
                                    float f1, float f2, float f3, float f4, float f5, float f6,
                                    float f7, float f8, float f9, float f10, float f11, float f12,
                                    float f13, float f14, float f15)
{
    const float got[] = {f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15};
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t bits;
        memcpy(&bits, &got[i], sizeof bits);
        if (bits != a + i * 0x01010101u) {
            return false;
        }
    }
    return b == ~a && c == a * 3 && d == (a ^ 0x5a5a5a5au);
}

static SEPARATE void pass_arguments(uint32_t seed)
{
    float f[16];
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t bits = seed + i * 0x01010101u;
        memcpy(&f[i], &bits, sizeof bits);
    }
    if (!take_arguments(seed, ~seed, seed * 3, seed ^ 0x5a5a5a5au, f[0], f[1], f[2], f[3], f[4],
                        f[5], f[6], f[7], f[8], f[9], f[10], f[11], f[12], f[13], f[14], f[15])) {
        exit(3);
    }
}

static SEPARATE void loop_in_flash(void)
{
    spin_turns(200);
}

static SEPARATE BOARD_RAMFUNC void loop_in_ram(void)
{
    spin_turns(200);
    leaf_d();
}

static SEPARATE __attribute__((noreturn)) void never_return(void)
{
    run_task();
}

/* Its return address is the first byte of whatever follows it. */
static SEPARATE void end_in_a_call(void)
{
    never_return();
}

static SEPARATE void make_every_kind_of_call(void)
{
    for (uint32_t i = 0; i < 100; i++) {
        call_back_to_back();
        call_through_registers(leaf_c, leaf_d);
        call_through_registers(leaf_d, leaf_c);
        tail_top();
        use_every_register();
        pass_arguments(0x7f800001u + i * 0x9e3779b1u);
        loop_in_flash();
        loop_in_ram();
    }
    fibonacci(12);
    call_under_interrupts();
    end_in_a_call();
}

/* What a Thumb-1 prologue puts in LR is then a true return address, of another call. */
static SEPARATE void call_with_a_decoy(void)
{
    register void *r4 __asm__("r4") = __builtin_return_address(0);
    register scenario_fn *r5 __asm__("r5") = use_every_register;
    __asm__ volatile("mov r8, r4\n mov r9, r4\n mov r10, r4\n mov r11, r4\n blx r5"
                     :
                     : "r"(r4), "r"(r5)
                     : "r0", "r1", "r2", "r3", "r8", "r9", "r10", "r11", "ip", "lr", "cc",
                       "memory");
}

static SEPARATE void hide_callers(void)
{
    for (uint32_t i = 0; i < 100; i++) {
        use_every_register();
        call_with_a_decoy();
    }
}

#define FOUR(what) what what what what

static SEPARATE void call_from_256_places(void)
{
    for (uint32_t i = 0; i < 10; i++) {
        FOUR(FOUR(FOUR(leaf_a(); leaf_b(); leaf_c(); leaf_d();)))
    }
}

static SEPARATE void call_often(uint32_t times)
{
    for (uint32_t i = 0; i < times; i++) {
        leaf_a();
    }
}

/* Four thousand million calls would take minutes, so the count is moved on by 2^32 - 500. */
static SEPARATE void count_past_32_bits(void)
{
    extern volatile struct bareprof_control bareprof_control;
    call_often(77);

    struct bareprof_table table = bareprof_control.tables[BAREPROF_TABLE_ARCS];
    volatile struct bareprof_arc *slot =
        (void *)(table.address + sizeof(struct bareprof_arcs_header));
    while (slot->count != 77) {
        slot++;
    }
    slot->count -= 500;
    call_often(1000);
}

scenario_fn *const scenarios[] = {make_every_kind_of_call, hide_callers, call_from_256_places,
                                  count_past_32_bits};
