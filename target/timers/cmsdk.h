/* The part of the CMSDK timer's driver that runs on every sample. */
#ifndef BAREPROF_TIMERS_CMSDK_H
#define BAREPROF_TIMERS_CMSDK_H

#include "driver.h"

#define CMSDK_VALUE TIMER_REGISTER(0x4)
#define CMSDK_CLEAR_INTERRUPT TIMER_REGISTER(0xc)

BAREPROF_INLINE int32_t bareprof_timer_read_inline(void)
{
    return (int32_t)(0 - CMSDK_VALUE);
}

/* The timer has no compare register, so the tick or two between the read and the write are lost. */
BAREPROF_INLINE int32_t bareprof_timer_advance_inline(uint32_t ticks)
{
    CMSDK_CLEAR_INTERRUPT = 1;
    __asm__ volatile("" : "+r"(ticks) : : "memory"); /* no other work may lengthen that gap */
    uint32_t left = CMSDK_VALUE + ticks;
    CMSDK_VALUE = left;
    return (int32_t)(0 - left);
}

#endif
