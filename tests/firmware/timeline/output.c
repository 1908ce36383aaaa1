/* The ways in which examples/inversion can hand its timeline over, on an MPS2. */
#include <bareprof.h>
#include <stdlib.h>

#include "kernel.h"

#define UART(offset) (*(volatile uint32_t *)(0x40004000 + (offset)))

enum ending {
    FLUSH,        /* whenever it is idle */
    FLUSH_SELDOM, /* as a link that is too slow */
    DUMP,
    FAULT,
    GO_ON
};

/* The tests patch it in the ELF. */
const volatile uint32_t ending = GO_ON;

static void send(void *context, const void *data, size_t size)
{
    (void)context;
    UART(0x10) = 16;
    UART(0x8) = 1;
    for (const char *next = data; size-- > 0; next++) {
        UART(0) = (uint8_t)*next;
    }
}

void when_idle(void)
{
    static uint32_t flushed_at = UINT32_MAX;
    uint32_t now = kernel_ticks / (ending == FLUSH_SELDOM ? 100 : 2);
    bool flushes = ending == FLUSH || ending == FLUSH_SELDOM;
    if (kernel_ticks >= 500 && ending != GO_ON) {
        if (ending == FAULT) {
            __asm__ volatile("udf 0");
        }
        bareprof_stop();
        (flushes ? bareprof_flush : bareprof_dump)(send, NULL);
        exit(0);
    }
    if (flushes && now != flushed_at) {
        flushed_at = now;
        bareprof_flush(send, NULL);
    }
    __asm__ volatile("wfi");
}
