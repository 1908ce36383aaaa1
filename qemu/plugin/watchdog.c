#include "watchdog.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"

#define LOOK_NANOSECONDS 50000000
#define PATIENCE_SECONDS 0.3

static clockid_t cpu_clock = CLOCK_PROCESS_CPUTIME_ID;
static void (*on_stall)(void);
static _Atomic bool on_hold;

static double cpu_seconds(void)
{
    struct timespec used;
    clock_gettime(cpu_clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void *watch(void *unused)
{
    uint64_t seen = UINT64_MAX;
    double since = 0;
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = LOOK_NANOSECONDS}, NULL);
        uint64_t ticks = __atomic_load_n(&machine.clock.instructions, __ATOMIC_RELAXED) +
                         __atomic_load_n(&machine.slept, __ATOMIC_RELAXED);
        if (ticks != seen || on_hold) {
            seen = ticks;
            since = cpu_seconds();
        } else if (cpu_seconds() - since > PATIENCE_SECONDS && !on_hold) {
            on_stall();
        }
    }
    return unused;
}

void watchdog_start(void (*bark)(void))
{
    on_stall = bark;
#if defined(_POSIX_THREAD_CPUTIME) && _POSIX_THREAD_CPUTIME >= 0
    pthread_getcpuclockid(pthread_self(), &cpu_clock);
#endif
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) == 0) {
        pthread_detach(thread);
    }
}

void watchdog_hold(bool held)
{
    on_hold = held;
}
