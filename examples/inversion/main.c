/* A control loop that is late now and then. It shares a mutex with a less urgent logger, which
 * holds that across a flash write every so often. docs/timeline.md shows how to find out. */
#include <bareprof.h>
#include <stdlib.h>

#include "kernel.h"

#define SEPARATE __attribute__((noinline))
#define RUN_MS 1000

static struct mutex fs_mutex;
static volatile uint32_t sink;

/* Stands in for real work. */
#define WORK(turns)                                                                                \
    for (uint32_t turn = 0; turn < (turns); turn++) {                                              \
        sink += turn;                                                                              \
    }

static SEPARATE void update_motor(void)
{
    WORK(500);
}

static SEPARATE void read_settings(void)
{
    mutex_lock(&fs_mutex);
    WORK(50);
    mutex_unlock(&fs_mutex);
}

static void control(void)
{
    for (uint32_t tick = 5;; tick += 5) {
        sleep_until(tick);
        read_settings();
        bareprof_region_begin("motor");
        update_motor();
        bareprof_region_end("motor");
    }
}

static SEPARATE void format_record(void)
{
    WORK(1500);
}

static SEPARATE void flash_write(void)
{
    WORK(BOARD_CPU_HZ / 1500);
}

static void logger(void)
{
    for (uint32_t tick = 3, records = 1;; tick += 17, records++) {
        sleep_until(tick);
        format_record();
        bareprof_value("buffered", records % 8);
        if (records % 8 == 0) {
            mutex_lock(&fs_mutex);
            bareprof_mark("flush");
            flash_write();
            mutex_unlock(&fs_mutex);
        }
    }
}

/* Weak, so that firmware with a UART can flush or dump the profile here. */
__attribute__((weak)) void when_idle(void)
{
    if (kernel_ticks >= RUN_MS) {
        exit(0);
    }
    __asm__ volatile("wfi");
}

static void idle(void)
{
    for (;;) {
        when_idle();
    }
}

int main(void)
{
    static struct task tasks[] = {
        {.name = "control", .run = control},
        {.name = "logger", .run = logger},
        {.name = "idle", .run = idle},
    };
    bareprof_budget("control", 2000);
    kernel_run(tasks, 3);
}
