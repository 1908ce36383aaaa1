/* Firmware with its own start-up code that sleeps between ticks, and sends its profile on a UART.
 * Of every 10 ms, `heavy` takes 3, `light` takes 1, and the tick's handler a half. */
#include <bareprof.h>
#include <bareprof_port.h>

#include "../accuracy/scenario.h"

#define UART_DATA REGISTER(0x40004000)
#define UART_CONTROL REGISTER(0x40004008)

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[];
extern void stack_top(void);

/* Tests patch these. A step of 0 is never. */
const volatile uint32_t instruction_shift = 5;
const volatile uint32_t rounds = 300;
const volatile uint32_t flush_step = 1;
const volatile uint32_t dump_step = 1;
const volatile uint32_t reset_step = 1;

static volatile uint32_t ticks;

static SEPARATE void heavy(void)
{
    spin_microseconds(3000);
}

static SEPARATE void light(void)
{
    spin_microseconds(1000);
}

static void on_tick(void)
{
    spin_microseconds(500);
    ticks++;
}

BAREPROF_UNTRACED static void send(void *context, const void *data, size_t size)
{
    (void)context;
    for (size_t i = 0; i < size; i++) {
        UART_DATA = ((const uint8_t *)data)[i];
    }
}

INLINE bool is_due(uint32_t round, uint32_t step)
{
    return step != 0 && round % step == 0;
}

BAREPROF_UNTRACED int main(void)
{
    UART_CONTROL = 1;
    SCB_SHPR3 = 0x80000000;
    bareprof_start();
    start_systick(250000);
    for (uint32_t round = 1; round <= rounds; round++) {
        while (ticks < round) {
            __asm__ volatile("wfi");
        }
        heavy();
        light();
        if (round == rounds) {
            bareprof_stop();
        }
        if (is_due(round, flush_step)) {
            send(NULL, "flushing\r\n", 10);
            bareprof_flush(send, NULL);
        }
        if (is_due(round, dump_step)) {
            bareprof_dump(send, NULL);
        }
        if (is_due(round, reset_step) && round != rounds) {
            bareprof_reset();
        }
    }
    _mcleanup();
    bareprof_semihost_exit(0);
    return 0;
}

BAREPROF_UNTRACED void reset(void)
{
    for (volatile uint32_t *word = data_start; word < data_end; word++) {
        *word = data_load[word - data_start];
    }
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) {
        *word = 0;
    }
    main();
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    stack_top, reset, [15] = on_tick, [16 + BAREPROF_TIMER_IRQ] = bareprof_timer_handler};
