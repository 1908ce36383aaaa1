/* While every CPU sleeps, QEMU moves its clock to the next deadline. Two things go wrong there.
 *
 * Before version 10, it also moves the clock whenever a timer is set that becomes the first in
 * line. A periodic device sets its timer before it raises its interrupt, so the CPU wakes a period
 * late. And the main thread may move the clock before the last instructions have been counted, so
 * that now and then a run differs.
 *
 * One more timer mends both. It is due at once as a sleep begins, which holds the clock until the
 * CPU's own thread has counted. After that it stands just behind the next deadline, so that a timer
 * which is set at that deadline is never the first. */
#include "sleep.h"

#include "base/memory.h"
#include "qemu_api.h"

static struct qemu_timer shadow;
static bool usable;
static int64_t (*observe)(int64_t now);
static int64_t set_for;

static void on_shadow(void *data)
{
    (void)data;
    int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    int64_t next = observe != NULL ? observe(now) : INT64_MAX;
    int64_t wait = qemu_clock_deadline_ns_all(QEMU_CLOCK_VIRTUAL, ~QEMU_TIMER_EXTERNAL);
    if (wait >= 0) {
        /* A timer that is still due after ours is on another list, which must get its turn. */
        next = MIN(next, MAX(now + wait, set_for + 1));
    }
    if (next != INT64_MAX) {
        set_for = next;
        timer_mod_ns(&shadow, next);
    }
}

bool sleep_start(int64_t (*observer)(int64_t now))
{
    observe = observer;
    usable = timer_init_full != NULL && timer_mod_ns != NULL && qemu_clock_get_ns != NULL &&
             qemu_clock_deadline_ns_all != NULL;
    if (usable) {
        timer_init_full(&shadow, NULL, QEMU_CLOCK_VIRTUAL, 1, 0, on_shadow, NULL);
    }
    return usable;
}

bool sleep_is_instruction(uint32_t bits)
{
    return bits == 0xbf30 || bits == 0x8003f3af || /* Thumb */
           (bits & 0x0fffffff) == 0x0320f003 ||    /* ARM */
           bits == 0x10500073;                     /* RISC-V */
}

bool sleep_is_at(const uint8_t *bytes)
{
    /* A short instruction may be the last in its memory. */
    uint32_t first = bytes[0] | (uint32_t)bytes[1] << 8;
    if (first != 0xf3af && first != 0xf003 && first != 0x0073) {
        return sleep_is_instruction(first);
    }
    return sleep_is_instruction(first | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24);
}

void sleep_prepare(void)
{
    if (usable) {
        set_for = 0;
        timer_mod_ns(&shadow, 0);
    }
}
