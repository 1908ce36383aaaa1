/* Three fibres with a switch of their own. Their work is as 6 to 3 to 1, and each pass of it yields
 * halfway. ORDER says where their stacks lie. */
#include "own.h"

#ifndef ORDER
#define ORDER 0, 1, 2
#endif

#define FIBRES 3
#define STACK_WORDS 256
#define SAVED_WORDS 10
#define ROUNDS 300

static uint32_t stacks[FIBRES][STACK_WORDS] __attribute__((aligned(8)));
static uint32_t *saved[FIBRES + 1]; /* main's is the last */
static unsigned running = FIBRES;

__attribute__((naked, noinline)) static void swap(__attribute__((unused)) uint32_t **from,
                                                  __attribute__((unused)) uint32_t *to)
{
    __asm__("push {r3-r11, lr}\n str sp, [r0]\n mov sp, r1\n pop {r3-r11, pc}");
}

static UNHOOKED void switch_to(unsigned next)
{
    unsigned before = running;
    running = next;
#ifdef ANNOUNCE
    bareprof_task_switch(next < FIBRES ? stacks[next] : NULL, NULL);
#endif
    swap(&saved[before], saved[next]);
}

#define WORK(name, turns, next)                                                                    \
    static SEPARATE void name(void)                                                                \
    {                                                                                              \
        SPIN(turns);                                                                               \
        switch_to(next);                                                                           \
        SPIN(turns);                                                                               \
    }
WORK(large_work, 24000, 1)
WORK(medium_work, 12000, 2)
WORK(small_work, 4000, 0)

static void first(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        large_work();
    }
    switch_to(FIBRES);
}

static void second(void)
{
    for (;;) {
        medium_work();
    }
}

static void third(void)
{
    for (;;) {
        small_work();
    }
}

int main(void)
{
    static void (*const entries[])(void) = {first, second, third};
    static const unsigned order[] = {ORDER};
    for (unsigned i = 0; i < FIBRES; i++) {
        saved[i] = &stacks[order[i]][STACK_WORDS - SAVED_WORDS];
        saved[i][SAVED_WORDS - 1] = (uint32_t)entries[i];
    }
    bareprof_start();
    switch_to(0);
    return 0;
}
