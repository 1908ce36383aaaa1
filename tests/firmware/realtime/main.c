/* From reset to the first thread, and the end of the run. */
#include "kernel.h"

#define SYS_WRITE0 0x04
#define SYS_EXIT_EXTENDED 0x20
#define APPLICATION_EXIT 0x20026
#define PAINT 0xa5c3a5c3U
#define PAINTER_WORDS 12 /* left as they are, below the top of the main stack */

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[];
extern uint32_t stack_bottom[], stack_top[];

static void fill(volatile uint32_t *word, const uint32_t *end, uint32_t value)
{
    while (word < end) {
        *word++ = value;
    }
}

static uint32_t used_bytes(const uint32_t *bottom, const uint32_t *top)
{
    while (bottom < top && *bottom == PAINT) {
        bottom++;
    }
    return (uint32_t)(top - bottom) * sizeof *top;
}

static void print(const char *name, uint32_t index, uint32_t value)
{
    static char numbers[] = " 0 00000000\n";
    numbers[1] = (char)('0' + index);
    for (unsigned digit = 0; digit < 8; digit++) {
        numbers[10 - digit] = "0123456789abcdef"[value >> 4 * digit & 15];
    }
    port_semihost(SYS_WRITE0, name);
    port_semihost(SYS_WRITE0, numbers);
}

__attribute__((noreturn)) static void leave(uintptr_t status)
{
    const uintptr_t arguments[] = {APPLICATION_EXIT, status};
    for (;;) {
        port_semihost(SYS_EXIT_EXTENDED, arguments);
    }
}

void rt_finish(void)
{
    port_disable();
    bareprof_stop();
    for (unsigned job = 0; job < RT_JOBS; job++) {
        print("rt done", job, rt_jobs[job].done);
        print("rt sum", job, rt_jobs[job].sum);
    }
    print("rt ticks", 0, rt_counters.ticks);
    print("rt overruns", 0, rt_counters.overruns);
    print("rt empty_wake_ups", 0, rt_counters.empty_wake_ups);
    print("rt worst_latency", 0, rt_counters.worst_latency);
    print("rt clock_khz", 0, port_clock_khz);
    print("rt main_stack", 0, used_bytes(stack_bottom, stack_top));
    for (unsigned at = 0; at <= RT_THREADS; at++) {
        print("rt stack", at, used_bytes(rt_stacks[at], rt_stacks[at] + RT_STACK_WORDS));
    }
    _mcleanup();
    leave(0);
}

void rt_fault(uintptr_t pc)
{
    print("rt fault", 0, pc);
    bareprof_fault(pc);
    leave(1);
}

RT_APART int main(void)
{
    port_start();
    if (rt_plan.rate_hz != 0) {
        bareprof_set_rate(rt_plan.rate_hz);
    }
    bareprof_start();
    rt_start_threads();
    return 1;
}

void rt_reset(void)
{
    const uint32_t *from = data_load;
    for (volatile uint32_t *word = data_start; word < data_end; word++) {
        *word = *from++;
    }
    fill(bss_start, bss_end, 0);
    fill(stack_bottom, stack_top - PAINTER_WORDS, PAINT);
    fill(rt_stacks[0], rt_stacks[RT_THREADS] + RT_STACK_WORDS, PAINT);
    leave((uintptr_t)main());
}
