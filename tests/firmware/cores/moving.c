/* One core whose number a handler keeps changing, as a task finds it that a kernel moves. The timer
 * that counts for the profiler never fires, so this shows the calls alone. */
#include <bareprof.h>
#include <bareprof_port.h>

#define WORD(address) (*(volatile uint32_t *)(address))
#define CORE_NUMBER WORD(0x38100000) /* the build's CORE_ADDRESS */
#define CALLS 100000

void bareprof_timer_start(struct bareprof_timer *timer)
{
    timer->hz = 0;
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    return -(int32_t)ticks;
}

void bareprof_timer_stop(void)
{
}

__attribute__((no_instrument_function)) static void move(void)
{
    CORE_NUMBER ^= 1;
    WORD(0xe000e014) = 40 + (WORD(0xe000e014) + 7) % 31;
}

__attribute__((noipa)) static void leaf(void)
{
    __asm__ volatile("");
}

void _start(void)
{
    for (uint32_t core = 0; core < 2; core++) {
        CORE_NUMBER = core;
        bareprof_start();
    }
    WORD(0xe000e014) = 40;
    WORD(0xe000e010) = 7;
    for (uint32_t call = 0; call < CALLS; call++) {
        leaf();
    }
    WORD(0xe000e010) = 0;
    bareprof_stop();
    CORE_NUMBER ^= 1;
    _mcleanup();
    bareprof_semihost_exit(0);
}

__attribute__((aligned(8))) static uint32_t stack[256];
__attribute__((section(".text.start"), used))
const void *const vectors[] = {stack + 256, _start, [15] = move};
