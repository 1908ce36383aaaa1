/* An urgent interrupt notes how long it waited, while everything that can be long goes on: the
 * calibration, first calls, a full table, deep calls, switches, stops, starts and resets, and then
 * a host's requests. */
#include <bareprof_port.h>

#include "own.h"

#define PERIOD 797 /* ticks, and prime */

static volatile uint32_t worst;
static volatile uint32_t worst_pc; /* where that wait ended */
static volatile uint32_t least = UINT32_MAX;
static volatile uint32_t sink;

/* It reads the stack pointer, so it gets no hooks, and its wait is others' alone. */
__attribute__((naked)) void TIMER0_IRQHandler(void)
{
    __asm__("mrs r0, msp\n b note_wait");
}

__attribute__((used)) UNHOOKED void note_wait(const uint32_t *frame)
{
    uint32_t waited = PERIOD - TIMER0(4);
    TIMER0(0xc) = 1;
    /* The first call through the new table of vectors is slow, and no wait for anybody else. */
    static bool moved;
    if (moved || VECTOR_TABLE == 0) {
        worst_pc = waited > worst ? frame[6] : worst_pc;
        worst = waited > worst ? waited : worst;
        least = waited < least ? waited : least;
    }
    moved = VECTOR_TABLE != 0;
}

void SysTick_Handler(void)
{
    bareprof_region_begin("tick");
    bareprof_task_ready((void *)(0x1000 + sink % 24 * 64), "a task of a long name");
    bareprof_region_end("tick");
}

static SEPARATE void descend(uint32_t depth)
{
    if (depth > 0) {
        descend(depth - 1);
    } else if (sink % 4 == 0) {
        bareprof_stop();
        bareprof_start();
    } else if (sink % 16 == 1) {
        bareprof_reset();
    } else {
        SPIN(20000);
    }
    sink += depth == 0;
}

/* As a debug probe does. */
static UNHOOKED void act_as_host(uint32_t round)
{
    static const uint32_t modes[] = {BAREPROF_TO_RING, BAREPROF_TO_RING, BAREPROF_PAUSED,
                                     BAREPROF_TO_TABLE, BAREPROF_TO_RING};
    extern volatile struct bareprof_control bareprof_control;
    bareprof_control.ring.tail = bareprof_control.ring.head;
    if (bareprof_control.acknowledged == bareprof_control.request.serial) {
        bareprof_control.request.mode = modes[round % 5];
        bareprof_control.request.rate_hz = 7000 + round % 3 * 1000;
        bareprof_control.request.restart = round % 2;
        bareprof_control.request.serial++;
    }
}

#define REGION(name) bareprof_region_begin(name), bareprof_mark(name), bareprof_region_end(name)
#define FOUR(name) REGION(name "a"), REGION(name "b"), REGION(name "c"), REGION(name "d")
#define SIXTEEN(name) FOUR(name "a"), FOUR(name "b"), FOUR(name "c"), FOUR(name "d")

int main(void)
{
    TIMER0(8) = TIMER0(4) = PERIOD;
    TIMER0(0) = 9;
    NVIC_ENABLE = 1 << TIMER0_IRQ;
    SPIN(5000);
    bareprof_start();
    start_tick(9973);
    for (uint32_t round = 0; round < 600; round++) {
        if (round >= 100) {
            act_as_host(round);
        }
        descend(40);
        SIXTEEN("a"), SIXTEEN("b"), SIXTEEN("c"), SIXTEEN("d"), SIXTEEN("e");
        bareprof_task_wait(BAREPROF_WAIT_QUEUE, (void *)(0x2000 + round * 4), "queue");
        bareprof_task_switch((void *)(0x1000 + round % 24 * 64), "a task of a long name");
    }
    say("worst_ticks", worst - least);
    say("worst_pc", worst_pc);
    return 0;
}
