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

#include <string.h>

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

bool sleep_is_instruction(const uint8_t *bytes)
{
    static const struct {
        const char *bytes;
        size_t size;
    } forms[] = {
        {"\x30\xbf", 2},         /* Thumb */
        {"\xaf\xf3\x03\x80", 4}, /* Thumb, wide */
        {"\x03\xf0\x20", 3},     /* ARM, with any condition */
        {"\x73\x00\x50\x10", 4}, /* RISC-V */
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        /* A short instruction may be the last in its memory. */
        if (memcmp(bytes, forms[i].bytes, 2) == 0 &&
            memcmp(bytes, forms[i].bytes, forms[i].size) == 0) {
            return true;
        }
    }
    return false;
}

void sleep_prepare(void)
{
    if (usable) {
        set_for = 0;
        timer_mod_ns(&shadow, 0);
    }
}
