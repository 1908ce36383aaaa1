#include "dispatch.h"

#ifdef BAREPROF_OFF
static uint32_t bareprof_context;
#else
extern uint32_t bareprof_context;
#endif

static void (*const handlers[])(void) = {line0_handler, line1_handler, line2_handler, tick_handler};
static uint32_t depth;
static bool switch_wanted;

void rt_serve(unsigned line, uint32_t number)
{
    uint32_t interrupted = bareprof_context;
    bareprof_context = number + 1;
    depth++;
    if (rt_plan.levels[line] > 0) {
        port_enable();
    }
#if defined(BAREPROF_TIMELINE) || defined(BAREPROF_TIMING)
    bareprof_run_handler(handlers[line]);
#else
    handlers[line]();
#endif
    port_disable();
    depth--;
    bareprof_context = interrupted;
}

void rt_leave_interrupt(void)
{
    if (switch_wanted && depth == 0 && !port_is_raised()) {
        switch_wanted = false;
        rt_preempt();
    }
}

void port_reschedule(void)
{
    uint32_t state = port_mask();
    switch_wanted = true;
    rt_leave_interrupt();
    port_unmask(state);
}

void *port_new_task(uint32_t *top, void (*entry)(void))
{
    return port_new_fibre(top, entry);
}
