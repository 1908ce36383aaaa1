#include "capture/counter_rate.h"

#include <math.h>

/* Each reading of the two clocks may be off by about this many of its ticks. */
#define READING_ERROR 8.0

/* Clocks run at the timer's rate or at round ones: take the plainest that fits. */
uint64_t counter_rate(uint32_t counter_ticks, uint32_t timer_ticks, uint32_t timer_hz)
{
    if (counter_ticks == 0 || timer_ticks == 0 || timer_hz == 0) {
        return 0;
    }
    double hz = (double)timer_hz * counter_ticks / timer_ticks;
    double error = hz * fmin(READING_ERROR / counter_ticks + READING_ERROR / timer_ticks, 0.01);
    if (fabs(hz - timer_hz) <= error) {
        return timer_hz;
    }
    uint64_t unit = 1000000000;
    while (unit > 1 && fabs(round(hz / (double)unit) * (double)unit - hz) > error) {
        unit /= 10;
    }
    return (uint64_t)fmin(round(hz / (double)unit) * (double)unit, 1e18);
}
