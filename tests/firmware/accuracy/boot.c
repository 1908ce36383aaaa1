/* Instrumented code that runs before RAM is set up. Link with --wrap=board_start. */
#include <bareprof.h>
#include <stdlib.h>

#include "scenario.h"

extern uint32_t board_stack_top[], board_heap_start[], board_ram_end[];
void __real_board_start(void);
void Reset_Handler(void);

#define GARBAGE 0xa5a5a5a5u

/* Words that no start-up code touches. QEMU's RAM is zero at power-on. */
#define BOOTS (((volatile uint32_t *)board_ram_end)[-1])
#define STRAY_WRITES (((volatile uint32_t *)board_ram_end)[-2])

static SEPARATE void set_up_clocks(void)
{
    spin_turns(1);
}

/* Beyond the variables too, for as far as a wild index might reach. */
INLINE uint32_t *end_of_garbage(void)
{
    uintptr_t end = (uintptr_t)board_heap_start + 0x40000, limit = (uintptr_t)board_ram_end - 8;
    return (uint32_t *)(end < limit ? end : limit);
}

__attribute__((no_instrument_function)) void __wrap_board_start(void)
{
    bool cold = BOOTS++ == 0;
    for (volatile uint32_t *word = board_stack_top; cold && word < end_of_garbage(); word++) {
        *word = GARBAGE;
    }
    set_up_clocks();
    set_up_clocks();
    for (volatile uint32_t *word = board_stack_top; cold && word < end_of_garbage(); word++) {
        STRAY_WRITES += *word != GARBAGE;
    }
    __real_board_start();
}

static SEPARATE void before_reset(void)
{
    spin_microseconds(50000);
}

static SEPARATE void last_boot(void)
{
    spin_microseconds(100000);
}

static void boot_once(void)
{
    last_boot();
    exit(STRAY_WRITES != 0);
}

static void reset_by_the_core(void)
{
    if (BOOTS == 1) {
        before_reset();
        reset_chip();
    }
    boot_once();
}

/* As a bootloader or a debugger does it: the timer runs on. */
static void restart_by_a_jump(void)
{
    if (BOOTS == 1) {
        before_reset();
        mask_interrupts();
        Reset_Handler();
    }
    boot_once();
}

scenario_fn *const scenarios[] = {boot_once, reset_by_the_core, restart_by_a_jump};
