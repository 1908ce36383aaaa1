/* Which of a capture's figures are only lower bounds. */
#ifndef ANALYSIS_LOSSES_H
#define ANALYSIS_LOSSES_H

#include "capture/capture.h"

static inline bool losses_in_calls(const struct capture_facts *facts)
{
    return facts->lost_calls > 0 || (facts->features & CAPTURE_CALLS_CUT_SHORT);
}

/* A timer that wraps while it is held off shows only the rest of the delay, which is then spread
 * evenly over its range. So a delay of an eighth of the range or more gives that away. */
static inline bool losses_in_time(const struct capture_facts *facts)
{
    return facts->timer_range_ticks > 0 &&
           facts->longest_late_ticks >= facts->timer_range_ticks / 8;
}

#endif
