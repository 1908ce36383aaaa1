/* The calls of the timeline, in scenes whose events and times are known. SCENE names one. */
#include "own.h"

#ifndef SCENE
#define SCENE endless
#endif

#define TASK(number) ((void *)(0x1000 * (number)))

static volatile uint32_t ticks;

void SysTick_Handler(void)
{
    ticks++;
}

#define REGION(name, turns)                                                                        \
    do {                                                                                           \
        bareprof_region_begin(name);                                                               \
        SPIN(turns);                                                                               \
        bareprof_region_end(name);                                                                 \
    } while (0)

/* The ring cannot hold the run, and its longest pass is long gone by the end. */
void endless(void)
{
    bareprof_start();
    start_tick(25000);
    for (uint32_t pass = 0; pass < 5000; pass++) {
        REGION("pass", pass == 100 ? 5000 : 500);
        bareprof_value("number", -(int32_t)pass);
    }
    say("ticks", ticks);
}

/* Only the first trigger counts. */
void triggered(void)
{
    bareprof_start();
    for (int32_t pass = 0; pass < 5000; pass++) {
        REGION("pass", 500);
        bareprof_value("number", pass);
        if (pass == 3000 || pass == 4000) {
            bareprof_trigger();
        }
    }
}

/* The budget is set before the start, outlasts a reset, and is found by the name's text. */
void over_budget(void)
{
    static const char name[] = "pass";
    bareprof_timeline_budget(name, 100);
    bareprof_start();
    REGION("pass", 9000);
    bareprof_reset();
    for (int32_t pass = 0; pass < 5000; pass++) {
        bareprof_value("number", pass);
        REGION("pass", pass % 1000 == 999 ? 2000 + (uint32_t)pass : 500);
    }
}

/* Sleeps of 0.6 s, for longer than the 172 s in which a counter of 32 bits wraps. */
void long_sleeps(void)
{
    bareprof_set_rate(10);
    bareprof_start();
    start_tick(15000000);
    bareprof_region_begin("night");
    while (ticks < 300) {
        __asm__ volatile("wfi");
    }
    bareprof_region_end("night");
}

/* More names than there are slots. */
void crowded(void)
{
#define NAMES(each)                                                                                \
    each("a") each("b") each("c") each("d") each("e") each("f") each("g") each("h") each("i")      \
        each("j") each("k") each("l") each("m") each("n") each("o") each("p")
#define USE(name)                                                                                  \
    REGION(name "1", 100);                                                                         \
    REGION(name "2", 100);                                                                         \
    REGION(name "3", 100);                                                                         \
    bareprof_mark(name "4"), bareprof_mark(name "5"), bareprof_value(name "6", 7);
    bareprof_start();
    for (int round = 0; round < 3; round++) {
        NAMES(USE)
    }
}

/* A scheduler that makes only the two calls. Both tasks are inside one region at once. */
void two_calls(void)
{
    bareprof_start();
    for (int round = 0; round < 10; round++) {
        bareprof_task_ready(TASK(1), "slow");
        SPIN(1000);
        bareprof_task_switch(TASK(1), "slow");
        bareprof_region_begin("shared");
        SPIN(3000);
        bareprof_task_ready(TASK(2), "quick");
        bareprof_task_switch(TASK(2), "quick");
        REGION("shared", 2000);
        bareprof_task_switch(TASK(1), "slow");
        SPIN(4000);
        bareprof_region_end("shared");
        bareprof_task_switch(NULL, NULL);
        SPIN(20000);
    }
}

/* No pass is measured across a stop. */
void stopped(void)
{
    bareprof_start();
    REGION("whole", 1000);
    bareprof_region_begin("broken");
    bareprof_stop();
    REGION("whole", 50000);
    bareprof_start();
    bareprof_region_end("broken");
    REGION("whole", 1000);
}

int main(void)
{
    SCENE();
    return 0;
}
