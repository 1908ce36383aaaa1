/* The calls that programs written for gprof already make. */
#include "cores.h"
#include "semihost/launch.h"

#ifndef BAREPROF_OFF

BAREPROF_UNTRACED void moncontrol(int mode)
{
    if (mode != 0) {
        bareprof_start();
    } else {
        bareprof_stop();
    }
}

BAREPROF_UNTRACED void monstartup(uintptr_t low_pc, uintptr_t high_pc)
{
    (void)low_pc;
    (void)high_pc;
    bareprof_start();
}

BAREPROF_UNTRACED void _mcleanup(void)
{
    if (!bareprof_core_is_left_out()) {
        bareprof_stop();
        bareprof_launch_dump();
    }
}

#endif
