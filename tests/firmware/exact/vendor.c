/* Cortex-M firmware that knows nothing of bareprof: a tick, a control loop and sleep between. It
 * can also go wrong in several ways. */
#include <stdint.h>

#define APART __attribute__((noipa))
#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define AIRCR (*(volatile uint32_t *)0xe000ed0c)
#define VTOR (*(volatile uint32_t *)0xe000ed08)
#define NO_MEMORY 0x70000000u
#define SYSTICK_NUMBER 15

enum story {
    PERIODIC,
    FIXED_JOB,
    WAIT_FOR_EVENT,
    VECTORS_IN_RAM,
    WILD_JUMP,
    BAD_READ,
    LOCK_UP,
    RESET,
    TANGLE,
    STATES,
};

/* Tests patch these in the ELF. */
const volatile uint32_t story = PERIODIC;
const volatile uint32_t tick_clocks = 24000;
const volatile uint32_t last_pass = 9; /* before the story takes its turn */
const volatile uint32_t filter_steps = 1000;
const volatile uint32_t rare_steps = 100; /* in one pass of 16 */
const volatile uint32_t wild_target = NO_MEMORY + 1;

static volatile uint32_t ticks;
static volatile uint32_t sink;

APART static void spin(uint32_t steps)
{
    __asm__ volatile(".syntax unified\n1: subs %0, #1\nbne 1b" : "+l"(steps) : : "cc");
}

APART static void filter(void)
{
    spin(filter_steps);
    sink++;
}

APART static void log_state(void)
{
    __asm__ volatile("cpsid i");
    spin(ticks % 16 == 0 ? rare_steps : 1);
    __asm__ volatile("cpsie i");
}

APART static void control(void)
{
    filter();
    log_state();
    sink++;
}

void SysTick_Handler(void)
{
    ticks++;
}

APART static void tick_in_ram_table(void)
{
    ticks++;
}

static void Default_Handler(void)
{
    while (story == LOCK_UP) {
        sink = *(volatile uint32_t *)NO_MEMORY;
    }
    for (;;) {
    }
}

/* Two functions that call each other at random, so that hardly a stack comes twice. */
static uint32_t right(uint32_t seed, int depth);

APART static uint32_t left(uint32_t seed, int depth)
{
    return depth == 0 ? seed : (seed >> 31 ? left : right)(seed * 69069 + 1, depth - 1) + 1;
}

APART static uint32_t right(uint32_t seed, int depth)
{
    return depth == 0 ? seed : (seed >> 31 ? left : right)(seed * 69069 + 3, depth - 1) + 2;
}

/* Each hands over to the other by a tail call, for ever. */
static void state_off(void);

APART static void state_on(void)
{
    sink++;
    state_off();
}

APART static void state_off(void)
{
    sink--;
    state_on();
}

APART static void go_wrong(void)
{
    if (story == FIXED_JOB) {
        __asm__ volatile("movs r0, #0x18\nldr r1, =0x20026\nbkpt 0xab" : : : "r0", "r1"); /* exit */
    } else if (story == WILD_JUMP) {
        ((void (*)(void))wild_target)();
    } else if (story == BAD_READ || story == LOCK_UP) {
        sink = *(volatile uint32_t *)NO_MEMORY;
    } else if (story == RESET) {
        AIRCR = 0x05fa0004;
    } else if (story == STATES) {
        state_on();
    }
    while (story == TANGLE) {
        sink = left(sink, 200);
    }
}

int main(void)
{
    static __attribute__((aligned(256))) void (*volatile moved[16])(void);
    if (story == VECTORS_IN_RAM) {
        moved[SYSTICK_NUMBER] = tick_in_ram_table;
        VTOR = (uint32_t)moved;
    }
    SYSTICK[1] = tick_clocks - 1;
    SYSTICK[2] = 0;
    SYSTICK[0] = 7;
    for (uint32_t done = 0;; done++) {
        if (story == WAIT_FOR_EVENT) {
            while (ticks == done) {
                __asm__ volatile("wfe");
            }
        }
        while (ticks == done) {
            __asm__ volatile("wfi");
        }
        control();
        if (done == last_pass) {
            go_wrong();
        }
    }
}

void Reset_Handler(void)
{
    ticks = 0;
    main();
    sink++;
}

extern void _estack(void);

__attribute__((section(".isr_vector"), used)) void (*const g_pfnVectors[])(void) = {
    _estack, Reset_Handler, Default_Handler, Default_Handler, [SYSTICK_NUMBER] = SysTick_Handler,
};
