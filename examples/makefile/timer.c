/* All that a chip with no bundled driver needs. This timer counts down, and on through zero. */
#include <bareprof_port.h>

#define TIMER0 ((volatile struct { uint32_t control, value, reload, clear; } *)0x40000000)

void bareprof_timer_start(struct bareprof_timer *timer)
{
    *timer = (struct bareprof_timer){.hz = 25000000, .longest = INT32_MAX};
    TIMER0->reload = UINT32_MAX;
    TIMER0->control = 9; /* run, and interrupt at zero */
    bareprof_irq_enable(8);
}

int32_t bareprof_timer_advance(uint32_t ticks)
{
    TIMER0->clear = 1;
    return (int32_t)(0 - (TIMER0->value += ticks));
}

void bareprof_timer_stop(void)
{
    TIMER0->control = 0;
}
