/* For MPS2: does `amount` rounds of known work, then whatever `ending` says. Tests patch both. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <bareprof.h>
#include <bareprof_port.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define UART_DATA REGISTER(0x40004000u)
#define UART_STATE REGISTER(0x40004004u)
#define UART_CONTROL REGISTER(0x40004008u)
#define UART_DIVIDER REGISTER(0x40004010u)
#define SYSTICK_CONTROL REGISTER(0xe000e010u)
#define SYSTICK_RELOAD REGISTER(0xe000e014u)
#define NVIC_DISABLE REGISTER(0xe000e180u)
#define SCB_AIRCR REGISTER(0xe000ed0cu)

#define SEPARATE __attribute__((noipa))

enum ending {
    EXIT,
    FAIL,
    ENDLESS,
    SLEEP,
    FAULT,
    LOCK_UP,
    RESET,
    STOP,
    DEAD_TIMER,
    CLEAN_UP,
    BARE_EXIT,
    TALK,
    DUMP,
    DUMP_AGAIN,
    TIMED,
};

const volatile uint32_t ending = EXIT;
const volatile uint32_t amount = 200;

static volatile uint32_t ticks;

extern volatile struct bareprof_control bareprof_control;

void SysTick_Handler(void);

void SysTick_Handler(void)
{
    ticks++;
}

/* Many addresses, so that the samples overflow a small table, in short blocks, since QEMU
 * translates a block again for each place at which it is interrupted. */
#define STRAIGHT_CODE(blocks) __asm__ volatile(".rept " #blocks "\nnop\nnop\nnop\nb 1f\n1:\n.endr")

SEPARATE static void heavy(void)
{
    STRAIGHT_CODE(400);
}

SEPARATE static void light(void)
{
    STRAIGHT_CODE(100);
}

SEPARATE static void one_round(void)
{
    heavy();
    light();
    light();
}

SEPARATE static void work(uint32_t rounds)
{
    while (rounds-- > 0) {
        one_round();
    }
}

SEPARATE static void crash(void)
{
    __builtin_trap();
}

static void uart_write(void *context, const void *data, size_t size)
{
    (void)context;
    UART_DIVIDER = 16;
    UART_CONTROL = 1;
    for (const char *next = data; size > 0; size--) {
        while (UART_STATE & 1) {
        }
        UART_DATA = (uint8_t)*next++;
    }
}

static void dump(void)
{
    uart_write(NULL, "before the dump\r\n", 17);
#ifndef DRAINED /* under gmonpull --qemu, firmware that can dump is never drained */
    bareprof_dump(uart_write, NULL);
#endif
    uart_write(NULL, "after the dump\r\n", 16);
}

static void start_ticks(void)
{
    SYSTICK_RELOAD = BOARD_CPU_HZ / 100 - 1;
    SYSTICK_CONTROL = 7;
}

static void talk(void)
{
    char line[32] = "";
    FILE *file = fopen("answer.txt", "w");

    fputs(fgets(line, sizeof line, stdin) ? line : "no input", file);
    fclose(file);
    puts("on stdout");
    fputs("on stderr\n", stderr);
    uart_write(NULL, "on the UART\n", 12);
}

/* For `amount` seconds by SysTick. */
static void work_timed(void)
{
    unsigned long rounds = 0;

    for (start_ticks(); ticks < amount * 100; rounds++) {
        one_round();
    }
    bareprof_stop();
    printf("%lu %lu\n", rounds, (unsigned long)bareprof_control.totals.events);
}

static void go_on(void)
{
    puts("running");
    for (start_ticks();;) {
        if (ending == SLEEP) {
            __asm__ volatile("wfi");
        }
        work(ending == DUMP_AGAIN ? amount : 1);
        if (ending == DUMP_AGAIN) {
            dump();
        }
    }
}

int main(void)
{
    if (ending == DEAD_TIMER) {
        NVIC_DISABLE = UINT32_MAX;
    }
    work(ending == TIMED ? 0 : amount);
    /* At one and the same instruction, so that both give one profile. */
    if ((1u << ending) & (1u << STOP | 1u << DUMP)) {
        bareprof_stop();
    }
    switch ((enum ending)ending) {
    case EXIT:
        return 0;
    case FAIL:
        return amount == 256 ? 256 : 42;
    case LOCK_UP:
        __asm__ volatile("cpsid f");
        /* fall through */
    case FAULT:
        crash();
        break;
    case RESET:
        SCB_AIRCR = 0x05fa0004u;
        break;
    case STOP:
        puts("stopped");
        break;
    case CLEAN_UP:
        _mcleanup();
        break;
    case BARE_EXIT:
        bareprof_semihost_exit(0);
        break;
    case TALK:
        talk();
        return 0;
    case DUMP:
        dump();
        return 0;
    case TIMED:
        work_timed();
        return 0;
    case DEAD_TIMER:
        break;
    default:
        go_on();
    }
    while (ending == CLEAN_UP) {
    }
    for (;;) {
        __asm__ volatile("wfi");
    }
}
