/* A scheduler's day with no work in it: each round has a tick that wakes a task, which runs a
 * region and waits again. That is nine events. */
#include <bareprof.h>

#include "../conformance/cpu.h"

#define ROUNDS 2000

static int worker, idle, queue;
static volatile uint32_t ticks;

void on_tick(void)
{
    bareprof_task_ready(&worker, "worker");
    ticks++;
}

int main(void)
{
    bareprof_set_rate(1);
    ticker_start(TICK_NANOSECONDS);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        while (ticks == round) {
        }
        bareprof_task_switch(&worker, "worker");
        bareprof_region_begin("work");
        bareprof_mark("half");
        bareprof_region_end("work");
        bareprof_task_wait(BAREPROF_WAIT_QUEUE, &queue, "queue");
        bareprof_task_switch(&idle, "idle");
    }
    ticker_stop();
    return 0;
}
