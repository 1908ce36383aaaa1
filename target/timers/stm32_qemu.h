/* What lets the same ELF run on QEMU's STM32 machines. Their timer has no compare channel and no
 * prescaler worth the name: it counts nanoseconds from power-on, enabled or not, and a write to
 * AUTO_RELOAD raises the update interrupt that many ticks later. For stm32.c alone. */
#ifndef BAREPROF_TIMERS_STM32_QEMU_H
#define BAREPROF_TIMERS_STM32_QEMU_H

static bool bareprof_under_qemu;

/* For a timer that is not enabled. False, having done nothing, on a chip. */
BAREPROF_INLINE bool bareprof_qemu_start(struct bareprof_timer *timer)
{
    (void)COUNTER; /* a chip may count once more as it stops */
    uint32_t count = COUNTER;
    bareprof_under_qemu = COUNTER != count;
    if (bareprof_under_qemu) {
        (void)bareprof_cpu_hz(); /* the rate does not follow it, but a change is now seen to */
        INTERRUPT_ENABLE = ON_UPDATE;
        timer->hz = 1000000000;
        timer->longest = INT32_MAX;
    }
    return bareprof_under_qemu;
}

BAREPROF_INLINE int32_t bareprof_qemu_advance(uint32_t deadline)
{
    STATUS = 0;
    int32_t past = (int32_t)(COUNTER - deadline);
    if (past < 0) {
        AUTO_RELOAD = 0 - (uint32_t)past;
    }
    return past;
}

#endif
