/* Rounds of known work: three calls of `hot` and one of `warm`, each of the same length. Tests
 * patch the constants to choose what happens after some of them. */
#include <stdint.h>
#include <unistd.h>

#ifdef WITH_RUNTIME
#include <bareprof.h>
#endif

enum ending {
    NEVER,
    STOP,
    EXIT,
    FAULT,
    HANG_MASKED,
    FORGET,
    BLINK,
    BREAK
};

const volatile uint32_t ending = NEVER;
const volatile uint32_t rounds = 0;
const volatile uint32_t status = 3;

volatile uint32_t rounds_done;

/* Two instructions a turn, on every core. */
#ifdef __riscv
#define TURN "1: addi %0, %0, -1; bnez %0, 1b"
#else
#define TURN ".syntax unified; 1: subs %0, #1; bne 1b"
#endif
#define SPIN() __asm__ volatile(TURN : "+r"((uint32_t){400}) : : "cc")

/* A probe on a busy machine lets the table fill, and then samples of one 64-byte line merge. */
#define APART __attribute__((noipa, aligned(64)))

APART void hot(void)
{
    SPIN();
}

APART void warm(void)
{
    SPIN();
}

APART void early(void)
{
    SPIN();
}

APART void one_round(void)
{
    hot();
    hot();
    hot();
    warm();
    __asm__ volatile(""); /* no tail call, so that stacks have this frame */
}

int main(void)
{
    early();
    for (uint32_t i = 0; i < rounds; i++) {
        one_round();
    }
    rounds_done = 1;
    switch (ending) {
    case EXIT:
        write(STDOUT_FILENO, "all rounds done\n", 16);
        return (int)status;
    case FAULT:
        __builtin_trap();
#ifdef __arm__
    case BREAK:
        __asm__ volatile("failed_assertion: bkpt 1");
        break;
    case HANG_MASKED:
        __asm__ volatile("cpsid i");
        for (;;) {
        }
#endif
#ifdef WITH_RUNTIME
    case STOP:
        bareprof_stop();
        for (;;) {
            __asm__ volatile("wfi");
        }
    case FORGET:
        bareprof_reset();
        break;
    case BLINK:
        for (;;) {
            bareprof_stop();
            early();
            early();
            early();
            early();
            bareprof_start();
            one_round();
        }
#endif
    default:
        break;
    }
    for (;;) {
        one_round();
    }
}
