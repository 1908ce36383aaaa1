/* Everything that a board and its port must get right. The test patches `scenario` to pick one. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <board.h>

#include "cpu.h"

#ifdef __clang__
#define SEPARATE __attribute__((noinline))
#else
#define SEPARATE __attribute__((noipa))
#endif

/* A Cortex-A runs both instruction sets in one program. */
#if defined(__arm__) && __ARM_ARCH_PROFILE == 'A'
#define ARM_CODE __attribute__((target("arm")))
#define THUMB_CODE __attribute__((target("thumb")))
#else
#define ARM_CODE
#define THUMB_CODE
#endif

#define SPIN(steps)                                                                                \
    for (volatile uint32_t step = 0; step < (steps); step++) {                                     \
    }

enum scenario {
    WORK,
    PREEMPTION,
    MASKED,
    IDLE,
    FAULT,
    OVERFLOW,
    LIBRARY,
    UNHEARD,
};

const volatile uint32_t scenario = WORK;
const volatile uint32_t instruction_ns = 32;
const volatile uint32_t rounds = 20;

static volatile uint32_t sink;
static volatile uint32_t ticks;
static volatile uint32_t deepest;
static int constructed;

SEPARATE ARM_CODE void light(void){SPIN(2000)}

SEPARATE THUMB_CODE void heavy(void){SPIN(10000)}

BOARD_RAMFUNC void in_ram(void){SPIN(5000)}

SEPARATE uint32_t leaf(uint32_t number)
{
    return number * 3 + sink;
}

SEPARATE uint32_t tail_caller(uint32_t number)
{
    return leaf(number + 1);
}

/* Needs more registers than Thumb-1 has low ones. */
SEPARATE uint32_t crowded(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    uint32_t e = leaf(a), f = leaf(b), g = leaf(c), h = leaf(d);
    return leaf(a + b + c + d) * e * f * g * h * a * b * c * d;
}

SEPARATE uint32_t fibonacci(uint32_t n)
{
    uint32_t value = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    sink = 0;
    return value;
}

#define SIXTEEN(each)                                                                              \
    each(0) each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8) each(9) each(10)       \
        each(11) each(12) each(13) each(14) each(15)
#define PARAMETER(n) , float f##n
#define ARGUMENT(n) , floats[n]
#define ELEMENT(n) f##n,

static float floats[16];

SEPARATE int arguments_arrive(uint32_t a, uint32_t b, uint32_t c, uint32_t d SIXTEEN(PARAMETER))
{
    const float arrived[] = {SIXTEEN(ELEMENT)};
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): every bit must be kept */
    return !memcmp(arrived, floats, sizeof floats) && b == ~a && c == a * 5 && d == a + 9;
}

SEPARATE static void work(void)
{
    static uint32_t (*volatile const pointers[])(uint32_t) = {leaf, tail_caller};
    uint32_t intact = 0;

    for (uint32_t round = 0; round < rounds; round++) {
        light();
        heavy();
        in_ram();
        for (uint32_t call = 0; call < 50; call++) {
            uint32_t word = (round * 50 + call) * 0x9e3779b1u;
            for (uint32_t i = 0; i < 16; i++) {
                uint32_t bits = (word + i * 0x01010101u) & 0xbfffffffu;
                memcpy(&floats[i], &bits, sizeof bits);
            }
            intact += arguments_arrive(word, ~word, word * 5, word + 9 SIXTEEN(ARGUMENT));
            sink = pointers[call % 2](call) + crowded(word, round, call, intact);
        }
        sink = fibonacci(10);
    }
    printf("intact %u, naked %d\n", (unsigned)intact, naked_successor(41));
}

/* The thread and the handler count on the same arc. */
SEPARATE void shared(void)
{
    leaf(0);
    sink = 0;
}

SEPARATE void handler_work(void)
{
    SPIN(ticks % 64)
}

void on_tick(void)
{
    ticks++;
    shared();
    handler_work();
}

SEPARATE static void preemption(void)
{
    ticker_start(instruction_ns * 1009);
    for (uint32_t call = 0; call < 30000; call++) {
        shared();
    }
    ticker_stop();
    SPIN(100)
    printf("ticks %u\n", (unsigned)ticks);
}

SEPARATE static void masked(void)
{
    for (uint32_t round = 0; round < rounds; round++) {
        mask_interrupts();
        heavy();
        unmask_interrupts();
        light();
        in_ram();
    }
}

SEPARATE static void idle(void)
{
    ticker_start(instruction_ns * 100000);
    while (ticks < 50) {
        wait_for_interrupt();
    }
    ticker_stop();
}

SEPARATE void crash(void)
{
    light();
    if (rounds) {
        __builtin_trap();
    }
}

SEPARATE uint32_t bottomless(uint32_t depth)
{
    volatile uint32_t ballast[16];
    ballast[0] = depth;
    deepest = depth;
    return rounds ? bottomless(depth + 1) + ballast[0] : 0;
}

SEPARATE static int library(void)
{
    char *line = calloc(1, 32);
    FILE *file = fopen("note.txt", "w");

    fprintf(file, "%d bottles", 99);
    fclose(file);
    file = fopen("note.txt", "r");
    fseek(file, -7, SEEK_END);
    fgets(line, 32, file);
    errno = 0;
    int missing = !fopen("absent", "r") && errno == ENOENT;
    fputs("to stderr\n", stderr);
    printf("%s, missing %d, constructed %d, huge %d", line, missing, constructed,
           (sink = (uintptr_t)malloc(1 << 30)) != 0);
    return 7;
}

__attribute__((constructor)) static void construct(void)
{
    constructed = (int)leaf(1);
}

int main(void)
{
    switch (scenario) {
    case WORK:
        work();
        break;
    case PREEMPTION:
        preemption();
        break;
    case MASKED:
        masked();
        break;
    case IDLE:
        idle();
        break;
    case FAULT:
        crash();
        break;
    case OVERFLOW:
        return (int)bottomless(0);
    case LIBRARY:
        return library();
    case UNHEARD:
        puts("a semihosting call, which may find no debugger");
        light();
        break;
    }
    return 0;
}
