/* A fibre whose stack ends just below memory that may not be read. */
#include <stdlib.h>

#include "work.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define PAGE 4096U

enum scenario {
    STALE_LINK,  /* the fibre starts with the link register of the code that switched to it */
    LURE,        /* with a return address whose frame would lie in the guard */
    READ_GUARD,  /* shows that the guard works */
    SPLIT_STACK, /* the stack lies across the edge of a region that may be read */
};

const volatile uint32_t scenario = STALE_LINK;
const volatile uint32_t guard_kind = 0;

static struct {
    uint8_t stack[PAGE];
    uint8_t guard[PAGE];
} fibre __attribute__((aligned(2 * PAGE)));
#define STACK ((uintptr_t)fibre.stack)
#define GUARD ((uintptr_t)fibre.guard)
#define SPLIT (GUARD - 256U)

#if defined(__riscv)

#define CSR_WRITE(name, value) __asm__ volatile("csrw " name ", %0" : : "r"(value))

/* Entry 0 is the board's. Entry 1 lets a part of the stack be read. */
static void protect(void)
{
    const uintptr_t locked = 0x80;
    const uintptr_t read_write = 0x03;
    const uintptr_t top_of_range = 0x08;
    const uintptr_t power_of_two = 0x18;
    uintptr_t guard = locked | (guard_kind == 0 ? power_of_two : top_of_range);
    CSR_WRITE("pmpaddr1", (SPLIT + 127U) >> 2);
    CSR_WRITE("pmpaddr2", GUARD >> 2);
    CSR_WRITE("pmpaddr3", (GUARD + (guard_kind == 0 ? PAGE / 2 - 1 : PAGE)) >> 2);
    __asm__ volatile("csrs pmpcfg0, %0"
                     :
                     : "r"((locked | power_of_two | read_write) << 8 | guard << 24));
}

#elif __ARM_ARCH_PROFILE == 'A'

/* Maps the megabyte around the guard page by page. */
static void protect(void)
{
    static uint32_t pages[256] __attribute__((aligned(1024)));
    const uint32_t small_page = 0x7e;
    uint32_t first = GUARD >> 20 << 20;
    for (uint32_t page = 0; page < 256; page++) {
        uint32_t address = first + page * PAGE;
        pages[page] = address == GUARD ? 0 : address | small_page;
    }
    uint32_t sections;
    __asm__ volatile("mrc p15, 0, %0, c2, c0, 0" : "=r"(sections));
    REGISTER((sections & ~0x3fffU) + 4 * (first >> 20)) = (uintptr_t)pages | 1U;
    __asm__ volatile("dsb\n mcr p15, 0, %0, c8, c7, 0\n isb" : : "r"(0) : "memory");
}

#else

#define MPU_CONTROL REGISTER(0xe000ed94)
#define MPU_NUMBER REGISTER(0xe000ed98)

static void set_region(uint32_t number, uint32_t base, uint32_t extent)
{
    MPU_NUMBER = number;
    REGISTER(0xe000ed9c) = base;
    REGISTER(0xe000eda0) = extent | 1U;
}

static void protect(void)
{
#if __ARM_ARCH >= 8
    set_region(0, SPLIT, GUARD + PAGE - 32U);
    set_region(5, GUARD, GUARD + PAGE - 32U); /* where two regions overlap */
#else
#define SIZE(bits) (((bits)-1U) << 1)
#define EIGHTHS_OFF(mask) ((mask) << 8)
    const uint32_t full_access = 3U << 24;
    set_region(7, SPLIT, SIZE(8U) | full_access);
    if (guard_kind == 0) {
        set_region(2, GUARD, SIZE(12U));
    } else if (guard_kind == 1) {
        set_region(2, STACK, SIZE(13U) | EIGHTHS_OFF(0x0fU));
    } else {
        set_region(1, STACK, SIZE(13U));
        set_region(2, STACK, SIZE(12U) | full_access); /* the higher region wins */
    }
#endif
    MPU_CONTROL = 5;
    MPU_NUMBER = 3; /* the sampler must leave it so */
    __asm__ volatile("dsb\n isb" : : : "memory");
}

#endif

APART void spin(uint32_t turns)
{
    count_down(turns);
}

APART void spin_lower(void)
{
    volatile uint8_t room[512];
    room[0] = 0;
    spin(1000);
    KEEP_FRAME();
}

/* The compiler cannot tell that this never returns. */
APART void fibre_main(void)
{
    for (int round = 0; round < 1500; round++) {
        if (scenario == SPLIT_STACK) {
            spin_lower();
        } else {
            spin(1000);
        }
    }
    if (scenario == READ_GUARD) {
        REGISTER(STACK) = REGISTER(GUARD);
    }
    if (scenario <= SPLIT_STACK) {
#ifdef MPU_NUMBER
        exit(MPU_NUMBER != 3);
#else
        exit(0);
#endif
    }
}

APART uintptr_t return_address(void)
{
    return (uintptr_t)__builtin_return_address(0);
}

APART uintptr_t lure(void)
{
    volatile uintptr_t address = return_address();
    return address;
}

void switch_to(uintptr_t top, void (*entry)(void));
void switch_with_link(uintptr_t top, void (*entry)(void), uintptr_t link);
#define FUNCTION(name, body)                                                                       \
    __asm__(".pushsection .text." #name ", \"ax\"\n.global " #name "\n.type " #name                \
            ", %function\n.balign 4\n" #name ":\n" body "\n.size " #name ", . - " #name            \
            "\n.popsection")
#ifdef __riscv
FUNCTION(switch_to, "mv sp, a0\n jr a1");
FUNCTION(switch_with_link, "mv sp, a0\n mv ra, a2\n jr a1");
#else
FUNCTION(switch_to, "mov sp, r0\n bx r1");
FUNCTION(switch_with_link, "mov sp, r0\n mov lr, r2\n bx r1");
#endif

int main(void)
{
    protect();
    if (scenario == LURE) {
        switch_with_link(GUARD, fibre_main, lure());
    } else {
        switch_to(GUARD, fibre_main);
    }
    return 1;
}
