/* A short region in a loop, and a handler that now and then breaks into it. */
#include <bareprof_port.h>

#include "own.h"

#ifndef TICKS
#define TICKS 40
#define TICK_PERIOD 200000
#define HANDLER_TURNS 9000
#define REGION_TURNS 1500
#endif

static volatile uint32_t ticks;

#ifdef READS_FRAME
static volatile uint32_t strange_frames;

/* The Thumb bit is where it should be only if nothing lies on the frame. */
__attribute__((used)) void check_frame(const uint32_t *frame, uint32_t exc_return)
{
    strange_frames += (exc_return | 8) != 0xfffffff9 || (frame[7] >> 24 & 1) == 0;
    ticks++;
}

__attribute__((naked)) void SysTick_Handler(void)
{
    __asm__("mov r0, sp\n mov r1, lr\n b check_frame");
}
#else
void SysTick_Handler(void)
{
    SPIN(HANDLER_TURNS);
    ticks++;
}
#endif

#ifdef TABLE_IN_RAM
static void (*table[64])(void) __attribute__((aligned(256)));

static void late_handler(void)
{
    TIMER0(0xc) = 1;
    SPIN(HANDLER_TURNS);
}

/* As an SDK does: it moves the table before main, and checks an entry before it takes it. */
static void start_with_table_in_ram(void)
{
    void (*const volatile *flash)(void) = (void *)VECTOR_TABLE;
    for (int i = 0; i < 32; i++) {
        table[i] = flash[i];
    }
    VECTOR_TABLE = (uint32_t)table;
    bareprof_start();
    void (**live)(void) = (void *)VECTOR_TABLE;
    if (live[16 + TIMER0_IRQ] != TIMER0_IRQHandler) {
        finish(2);
    }
    table[16 + TIMER0_IRQ] = late_handler;
    TIMER0(8) = TIMER0(4) = TICK_PERIOD * 3 / 4;
    TIMER0(0) = 9;
    NVIC_ENABLE = 1 << TIMER0_IRQ;
}
#endif

int main(void)
{
#ifdef TABLE_IN_RAM
    start_with_table_in_ram();
#else
    bareprof_start();
#endif
    start_tick(TICK_PERIOD);
    while (ticks < TICKS) {
        bareprof_region_begin("control");
        SPIN(REGION_TURNS);
        bareprof_region_end("control");
    }
#ifdef READS_FRAME
    say("strange_frames", strange_frames);
#endif
    return 0;
}
